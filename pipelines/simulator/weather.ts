import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { localTime } from './clock.ts';
import type { Cause } from './day.ts';
import type { Random } from './random.ts';
import type { Section } from './tracks.ts';
import type { Traffic } from './traffic.ts';

/** Times of day. */
export const TREE_FALLS = 7 * HOUR + 37 * MINUTE;
export const STORM_BREAKS = 15 * HOUR + 49 * MINUTE;

const STORM_LASTS = 2 * HOUR;
const SECTIONS_FOR_EACH_STORM_BLOCKAGE = 80;
/** Shorter sections lie in towns. */
const OPEN_COUNTRY_KM = 4;
const STORM_DAMAGE = [
  'Tree on the line',
  'Overhead wire down',
  'Debris on the line',
  'Lightning struck the signals',
];

interface Damage {
  readonly id: string;
  readonly section: Section;
  readonly start: Seconds;
  readonly text: string;
  readonly cause: Cause;
}

/** A tree falls on one of the busiest sections in the morning peak, and a storm blows in the afternoon. */
export function scheduleWeather(traffic: Traffic): void {
  const { railway, day, agenda } = traffic;
  const random = railway.random('weather', day.date);
  const { sections } = railway.network;
  const busiest = [...sections]
    .filter(([{ km }]) => km >= OPEN_COUNTRY_KM)
    .sort(([, a], [, b]) => b - a)
    .map(([section]) => section);
  const busiestShare = (share: number): Section[] => busiest.slice(0, Math.ceil(busiest.length * share));

  const tree = railway.id(`tree-${day.date}`);
  scheduleBlockage(traffic, random, {
    id: tree,
    section: random.pick(busiestShare(0.08)),
    start: day.midnight + TREE_FALLS,
    text: 'Tree on the line',
    cause: { kind: 'blockage', id: tree },
  });

  const storm = { kind: 'storm', id: railway.id(`storm-${day.date}`) };
  const breaks = day.midnight + STORM_BREAKS;
  agenda.at(breaks, () => {
    traffic.storm = storm;
  });
  agenda.at(breaks + STORM_LASTS, () => {
    traffic.storm = undefined;
  });
  const count = Math.ceil(sections.size / SECTIONS_FOR_EACH_STORM_BLOCKAGE);
  for (const [index, section] of random.sample(busiestShare(0.6), count).entries()) {
    const start = breaks + index * 12 * MINUTE;
    const id = `${storm.id}/${index + 1}`;
    scheduleBlockage(traffic, random, { id, section, start, text: random.pick(STORM_DAMAGE), cause: storm });
  }
}

function scheduleBlockage(
  traffic: Traffic,
  random: Random,
  { id, section, start, text, cause }: Damage,
): void {
  const { railway, agenda } = traffic;
  const end = start + random.between(12, 18) * 5 * MINUTE;
  const lifted = end - random.between(0, 8 * MINUTE);
  const { from, to } = section;
  agenda.at(start, () => {
    agenda.tell('blockage.set', {
      blockage: id,
      from: railway.id(from.code),
      to: railway.id(to.code),
      start: localTime(start),
      end: localTime(end),
      text,
      ...(cause.id !== id && { cause }),
    });
    traffic.block({ section, end, lifted, cause });
  });
  agenda.at(lifted, () => agenda.tell('blockage.lifted', { blockage: id }));
}
