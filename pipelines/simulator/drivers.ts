import { HOUR, MINUTE } from '../../domain/time.ts';
import { type Diagram, type Driver, type Hop, isThrough } from './day.ts';
import { hubs } from './network.ts';
import type { Station } from './stations.ts';

const LONGEST_DUTY = 8.5 * HOUR;
/** Away from the big stations, a driver is relieved only after this long. */
const LONGEST_SPELL = 3 * HOUR;
const LEAST_CHANGE = 12 * MINUTE;
const LONGEST_BREAK = 75 * MINUTE;

/** Gives each spell to the driver who has waited longest for one there and has the hours left, or to a new one. */
export function driversOf(diagrams: readonly Diagram[], idOf: (serial: number) => string): Driver[] {
  const spells = diagrams.flatMap(({ isExtra, hops }) => (isExtra ? [] : spellsOf(hops)));
  const drivers: Driver[] = [];
  const waiting = new Map<Station, Driver[]>();
  for (const spell of spells.sort((a, b) => a[0].departure - b[0].departure)) {
    const [first, last] = [spell[0], spell[spell.length - 1]];
    const breakOf = ({ hops }: Driver): number => first.departure - hops[hops.length - 1].arrival;
    const staysOn = ({ hops }: Driver): boolean => hops[hops.length - 1].diagrams[0] === first.diagrams[0];
    const here = (waiting.get(first.stage.path.from) ?? []).filter((each) => breakOf(each) <= LONGEST_BREAK);
    let driver = here.find(
      (each) =>
        (breakOf(each) >= LEAST_CHANGE || staysOn(each)) &&
        last.arrival - each.hops[0].departure <= LONGEST_DUTY,
    );
    if (!driver) {
      driver = { id: idOf(drivers.length + 1), hops: [] };
      drivers.push(driver);
    }
    driver.hops.push(...spell);
    for (const hop of spell) hop.driver = driver;
    waiting.set(
      first.stage.path.from,
      here.filter((each) => each !== driver),
    );
    waiting.set(last.stage.path.to, [...(waiting.get(last.stage.path.to) ?? []), driver]);
  }
  return drivers;
}

/** Cuts a unit's work where its driver can be relieved. */
function spellsOf(hops: readonly Hop[]): Hop[][] {
  const spells: Hop[][] = [];
  for (const [index, hop] of hops.entries()) {
    const [spell, before] = [spells.at(-1), hops[index - 1]];
    const canRelieve = (start: number): boolean =>
      hubs.has(hop.stage.path.from) || hop.departure - start > LONGEST_SPELL;
    if (spell && (isThrough(before, hop) || !canRelieve(spell[0].departure))) spell.push(hop);
    else spells.push([hop]);
  }
  return spells;
}
