import { type Cause, type Conflict, type Severity, sameCause } from '../conflict.ts';
import { compareText } from '../derived/rotations.ts';
import { SEVERITY_RANK } from '../desk/incidents.ts';
import { type Figures, sumOf } from './figures.ts';
import type { Move, Option } from './move.ts';
import type { Shift } from './trials.ts';

/** Everything is weighed in points. */
const HARM: Readonly<Record<Severity, number>> = { minor: 40, major: 200, critical: 1000 };
const PRICES: Figures = { cancelledKm: 4, emptyKm: 1, delayMinutes: 2, acceptedMinutes: 1 };
const PRICE_OF_A_MOVE = 2;
/** What counts of a conflict that was not asked about but has the same cause, and of one that now ends with the hop under way. */
const BY_THE_WAY = 0.25;
const EASED = 0.25;

/** With one of these a train cannot run at all, so no fix may open one. */
const IMPOSSIBLE: ReadonlySet<string> = new Set([
  'double-booking',
  'location-break',
  'uncovered-leg',
  'unfit-unit',
  'blocked-route',
  'cannot-couple',
  'crew-missing',
]);

/** A move that has been tried. */
export interface Step {
  readonly move: Move;
  readonly option: Option;
  readonly shifts: readonly Shift[];
  readonly figures: Figures;
  /** The conflict that it was for, if that stays open only for a hop that has left. */
  readonly eased?: string;
}

/** The conflicts to be fixed. */
export interface Asked {
  readonly ids: ReadonlySet<string>;
  readonly cause: Cause;
}

export interface Score {
  /** Lower is better. */
  readonly cost: number;
  /** The harm that it opens or worsens. */
  readonly broken: number;
  /** The harm that it takes away from the conflicts that were asked about. */
  readonly solved: number;
  /** What it opens, worsens, or leaves of what was asked about and has touched; the most pressing first. */
  readonly looseEnds: readonly Conflict[];
  /** It helps, every train can run, and it opens nothing worse than it closes. */
  readonly sound: boolean;
}

/** A shortfall adds up to half, in whatever it is measured. Whole 1024ths add up alike in any order. */
function harmOf(conflict: Conflict | undefined): number {
  const shortfall = conflict?.shortfall ?? 0;
  const harm = conflict ? HARM[conflict.severity] * (1 + shortfall / (2 * shortfall + 1200)) : 0;
  return Math.round(harm * 1024) / 1024;
}

/** The net shift of each conflict, by its id. */
export function netShifts(steps: readonly Pick<Step, 'shifts'>[]): Map<string, Shift> {
  const net = new Map<string, Shift>();
  for (const { before, after } of steps.flatMap(({ shifts }) => shifts)) {
    const id = (before ?? after)?.id;
    if (id !== undefined) net.set(id, { before: net.has(id) ? net.get(id)?.before : before, after });
  }
  return net;
}

/** A train's conflict gets a new id with a new duty. That neither solves nor breaks anything. */
function withSuccessors(shifts: readonly Shift[]): Shift[] {
  const opened = shifts.flatMap(({ before, after }) => (!before && after) || []);
  const kept = shifts.flatMap(({ before, after }): Shift | [] => {
    if (!before || after) return before ? { before, after } : [];
    const index = opened.findIndex(
      ({ kind, date, trips }) =>
        kind === before.kind && date === before.date && trips.at(-1) === before.trips.at(-1),
    );
    return { before, after: index < 0 ? undefined : opened.splice(index, 1)[0] };
  });
  return [...kept, ...opened.map((after) => ({ before: undefined, after }))];
}

function opensWorse(shifts: readonly Shift[]): boolean {
  const rank = (conflict?: Conflict): number => (conflict ? SEVERITY_RANK[conflict.severity] : 0);
  const closed = shifts.reduce((most, { before, after }) => Math.max(most, after ? 0 : rank(before)), 0);
  return shifts.some(({ before, after }) => rank(after) > Math.max(rank(before), closed));
}

export function scoreOf(
  steps: readonly Step[],
  { ids, cause }: Asked,
  shifts: readonly Shift[] = [...netShifts(steps).values()],
): Score {
  const eased = new Set(steps.map((step) => step.eased));
  const [impossible, worse, left]: Conflict[][] = [[], [], []];
  let [broken, solved, besides] = [0, 0, 0];
  for (const { before, after } of withSuccessors(shifts)) {
    const isEased = before !== undefined && eased.has(before.id);
    const gain = harmOf(before) - harmOf(after) * (isEased ? EASED : 1);
    const isAsked = before !== undefined && ids.has(before.id);
    if (gain < 0) broken -= gain;
    else if (isAsked) solved += gain;
    else if (sameCause(before?.cause, cause)) besides += gain;
    if (after && gain < 0) (!before && IMPOSSIBLE.has(after.kind) ? impossible : worse).push(after);
    else if (after && isAsked && !isEased) left.push(after);
  }
  const figures = sumOf(steps.map((step) => step.figures));
  const price = (Object.keys(PRICES) as (keyof Figures)[]).reduce(
    (sum, name) => sum + PRICES[name] * figures[name],
    PRICE_OF_A_MOVE * steps.length,
  );
  return {
    cost: broken + price - solved - BY_THE_WAY * besides,
    broken,
    solved,
    looseEnds: [impossible, left, worse].flatMap((each) => each.sort(byDueTime)),
    sound: impossible.length === 0 && solved > 0 && broken < solved + besides && !opensWorse(shifts),
  };
}

export const byDueTime = (a: Conflict, b: Conflict): number =>
  Date.parse(a.dueAt) - Date.parse(b.dueAt) || compareText(a.id, b.id);

/** Cheapest first, but a last resort comes after each fix that solves as much and breaks no more without one. */
export function ranked<Each extends { readonly steps: readonly Step[]; readonly score: Score }>(
  fixes: readonly Each[],
): Each[] {
  const isLastResort = ({ steps }: Each): boolean => steps.some(({ move }) => move.lastResort);
  const waiting = fixes.toSorted((a, b) => a.score.cost - b.score.cost);
  const yields = (fix: Each): boolean =>
    isLastResort(fix) &&
    waiting.some(
      (other) =>
        !isLastResort(other) &&
        other.score.solved >= fix.score.solved &&
        other.score.broken <= fix.score.broken,
    );
  return fixes.map(
    () =>
      waiting.splice(
        waiting.findIndex((fix) => !yields(fix)),
        1,
      )[0],
  );
}
