import type { Grid } from '../../grid/grid.ts';
import type { GridMap } from '../../grid/map.ts';
import type { ConflictChange } from '../conflict.ts';
import type { ConflictMaps } from '../conflict-maps.ts';
import type { DeskEvent } from '../events/desk.ts';
import type { Applied } from '../facts/subjects.ts';
import { Refusal } from '../refusal.ts';
import { DAY, HOUR, MINUTE, type Seconds, toSeconds } from '../time.ts';
import { incidentOf, SEVERITY_RANK } from './incidents.ts';
import type { Mark, Signed } from './types.ts';

const MAX_NOTES = 200;
const LONGEST_SHELF = 7 * DAY;

/** A conflict that opens again within this time is the one that was acknowledged. */
const SAME_OCCURRENCE = 10 * MINUTE;

/** Marks outlive their subject by a shift, and are gone before tomorrow's train of that number is late. */
const AFTERLIFE = 12 * HOUR;

interface Kept extends Mark {
  /** When its conflict, or a conflict of its incident, last closed. */
  readonly closedAt?: Seconds;
}

const UNMARKED: Kept = { notes: [] };

/** What controllers have done about conflicts and incidents. No rule reads it. */
export class Marks {
  readonly conflicts: GridMap<Kept>;
  readonly incidents: GridMap<Kept>;
  readonly #maps: ConflictMaps;

  constructor(grid: Grid, maps: ConflictMaps) {
    this.conflicts = grid.map<Kept>('conflictMarks')();
    this.incidents = grid.map<Kept>('incidentMarks')();
    this.#maps = maps;
  }

  apply(event: DeskEvent, at: Seconds): Applied {
    const [map, key] =
      'conflict' in event ? [this.conflicts, event.conflict] : [this.incidents, event.incident];
    const old = map.get(key) ?? UNMARKED;
    const signed: Signed = { at, by: event.by ?? undefined };
    const change = 'conflict' in event ? this.#onConflict(event, signed) : this.#onIncident(event, signed);
    const text = 'note' in event ? event.note?.trim() : undefined;
    if (!change && !text) return false;
    if (text && old.notes.length >= MAX_NOTES) throw new Refusal(`note: there are ${MAX_NOTES} already`);
    const notes = text ? [...old.notes, { ...signed, text }] : old.notes;
    map.set(key, { ...old, ...change, notes, closedAt: change ? old.closedAt : at });
    return true;
  }

  /** Voids what was said of a milder conflict, or of an earlier one with this id. */
  follow(changes: readonly ConflictChange[], now: Seconds): void {
    if (this.conflicts.size + this.incidents.size === 0) return;
    for (const { change, conflict } of changes) {
      const mark = this.conflicts.get(conflict.id);
      if (change === 'closed') {
        const incident = incidentOf(conflict.cause);
        const whole = this.incidents.get(incident);
        if (whole) this.incidents.set(incident, { ...whole, closedAt: now });
        if (mark) this.conflicts.set(conflict.id, { ...mark, closedAt: now });
      } else if (mark) {
        const isNew = change === 'opened' && (mark.closedAt ?? now) + SAME_OCCURRENCE < now;
        const [acknowledged, shelved] = (['acknowledged', 'shelved'] as const).map((name) => {
          const said = mark[name];
          return said && (isNew || SEVERITY_RANK[conflict.severity] > SEVERITY_RANK[said.severity]);
        });
        if (!acknowledged && !shelved) continue;
        this.conflicts.set(conflict.id, {
          ...mark,
          ...(acknowledged && { acknowledged: undefined }),
          ...(shelved && { shelved: undefined }),
        });
      }
    }
  }

  /** Drops the marks of what has long been closed. */
  forget(now: Seconds): void {
    const { open } = this.#maps;
    const sweep = (map: GridMap<Kept>, isOpen: (key: string) => boolean): void => {
      for (const key of map.keys()) {
        const { closedAt = map.get(key)?.owner?.at ?? -Infinity } = map.get(key) as Kept;
        if (!isOpen(key) && closedAt + AFTERLIFE < now) map.delete(key);
      }
    };
    sweep(this.conflicts, (id) => open.get(id) !== undefined);
    const incidents = new Set(open.values().map(({ conflict }) => incidentOf(conflict.cause)));
    sweep(this.incidents, (id) => incidents.has(id));
  }

  #onConflict(event: Extract<DeskEvent, { conflict: string }>, signed: Signed): Partial<Mark> | undefined {
    const conflict = this.#maps.open.get(event.conflict)?.conflict;
    if (!conflict && !this.#maps.closed.get(event.conflict))
      throw new Refusal(`conflict ${event.conflict} is not known`);
    if (!conflict || event.type === 'conflict.annotated') return undefined;
    if (event.type === 'conflict.unshelved') return { shelved: undefined };

    const { severity } = conflict;
    if (SEVERITY_RANK[severity] > SEVERITY_RANK[event.severity ?? severity])
      throw new Refusal(`the conflict has become ${severity} since it was seen`);
    if (event.type === 'conflict.acknowledged') return { acknowledged: { ...signed, severity } };
    const until = toSeconds(event.until);
    if (until <= signed.at || until > signed.at + LONGEST_SHELF)
      throw new Refusal('until must lie ahead, by 7 days at most');
    return { shelved: { ...signed, severity, until } };
  }

  #onIncident(event: Extract<DeskEvent, { incident: string }>, signed: Signed): Partial<Mark> | undefined {
    if (event.type === 'incident.annotated') return undefined;
    return { owner: event.type === 'incident.taken' ? signed : undefined };
  }
}
