import { compareText } from '../../domain/derived/rotations.ts';
import type { Figures, Punctuality, TypeDefects } from '../../domain/figures.ts';
import { type Seconds, toIso } from '../../domain/time.ts';
import { firstQuarter, QUARTER, type Quarters } from './quarters.ts';
import { addTally, BANDS, emptyTally, type Tally } from './tally.ts';

/** The figures of a period that ends now. `now` is 0 while the clock is not set, and `offset` is that of the times. */
export function figuresOf(quarters: Quarters, period: Seconds, now: Seconds, offset: Seconds): Figures {
  const whole = emptyTally();
  const windows = [];
  for (let start = firstQuarter(now, period); now > 0 && start <= now; start += QUARTER) {
    const tally = quarters.get(start) ?? emptyTally();
    windows.push({ start: toIso(start, offset), ...tally.counts });
    addTally(whole, tally);
  }
  const timed = whole.bands.reduce((sum, resolved) => sum + resolved);
  return {
    now: now > 0 ? toIso(now, offset) : null,
    windowSeconds: QUARTER,
    windows,
    total: whole.counts,
    lines: ranked(whole.lines).map(([line, counts]) => ({ line, ...counts })),
    stations: ranked(whole.stations).map(([station, counts]) => ({ station, ...counts })),
    timeToResolve: {
      mean: timed > 0 ? Math.round(whole.lasted / timed) : null,
      bands: BANDS.map((from, band) => ({ from, resolved: whole.bands[band] })),
    },
    unitTypes: byUnitType(whole),
  };
}

function ranked<Key extends string | null>(counts: ReadonlyMap<Key, Punctuality>): [Key, Punctuality][] {
  return [...counts].sort(
    ([first, a], [second, b]) =>
      a.under3 / a.arrivals - b.under3 / b.arrivals ||
      a.under5 / a.arrivals - b.under5 / b.arrivals ||
      b.arrivals - a.arrivals ||
      compareText(first ?? '', second ?? ''),
  );
}

function byUnitType({ defects }: Tally): TypeDefects[] {
  const spells = [...defects.values()].flat().filter(({ opened }) => opened);
  return Array.from(
    Map.groupBy(spells, ({ unitType }) => unitType),
    ([unitType, reported]) => {
      const effects = { none: 0, 'not-leading': 0, 'out-of-service': 0, immobile: 0 };
      for (const { effect } of reported) effects[effect]++;
      return { unitType, defects: reported.length, effects };
    },
  ).sort((a, b) => b.defects - a.defects || compareText(a.unitType ?? '', b.unitType ?? ''));
}
