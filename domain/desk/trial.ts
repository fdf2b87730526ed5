import { effectOf, inPublishedOrder } from '../effect.ts';
import type { Engine } from '../engine.ts';
import type { Event } from '../events/schemas.ts';
import { datedKey } from '../facts/calls.ts';
import type { Seconds } from '../time.ts';
import { basisOf, decide, isGuarded } from './basis.ts';
import type { Trial } from './types.ts';

/** Says what events would do, and changes nothing. Those without an id get one that starts with `name`. */
export function tryEvents(engine: Engine, events: readonly Event[], wall: Seconds, name: string): Trial {
  const named = events.map((event, index) => ({ ...event, id: event.id ?? `${name}-${index + 1}` }));
  const arrivals = named.map((event) => ({ event }));
  const proposal = engine.grid.propose(() =>
    events.some(isGuarded) ? decide(engine, arrivals, wall) : engine.submit(arrivals, wall),
  );
  const basis = basisOf(engine, proposal);
  const guarded = withVersions(engine, named);
  const changesWork = basis.rotations.length + basis.departures.length + (basis.crews?.length ?? 0) > 0;
  if (changesWork || events.some(({ type }) => type === 'trip.replatformed' || type === 'unit.set'))
    guarded[0] = { ...guarded[0], basis };
  return { ...effectOf(inPublishedOrder(proposal.result)), events: guarded };
}

/** The first decision on each duty says which version it saw. Later ones apply only together with it. */
function withVersions({ railway }: Engine, events: readonly Event[]): Event[] {
  const named = new Set<string>();
  return events.map((event) => {
    if (event.type === 'duty.set') named.add(datedKey(event.date, event.duty));
    if (event.type !== 'duties.swapped' && event.type !== 'duty.assigned' && event.type !== 'duty.cut')
      return event;
    const versions = (event.type === 'duties.swapped' ? event.duties : [event.duty]).flatMap((id) => {
      const key = datedKey(event.date, id);
      const duty = named.has(key) ? undefined : railway.facts.duties.get(key);
      named.add(key);
      return duty ? [[id, duty.version] as const] : [];
    });
    return { ...event, versions: event.versions ?? Object.fromEntries(versions) };
  });
}
