import { type ReactNode, useDeferredValue, useState } from 'react';
import { stationName } from '../incidents/titles.ts';
import { useWords } from '../language.ts';
import { byNumber } from '../pictures/rows.ts';
import { whereabouts } from '../pictures/whereabouts.ts';
import { plain } from '../reports/lookups.ts';
import { WORDS as REPORT_WORDS } from '../reports/words.ts';
import { Sheet, SheetTable, useSnapshot, useWhen } from './sheet.tsx';
import { WORDS } from './words.ts';

/** Fixed, so that the columns stand still while the units move. */
const WIDTHS = ['8%', '8%', '37%', '32%', '15%'];

function byUnit<Value extends { unit: string }>(values: Iterable<Value>): Map<string, Value[]> {
  return Map.groupBy(values, ({ unit }) => unit);
}

/** What a controller works from on paper when the screens are gone. */
export function UnitSheet(): ReactNode {
  const live = useSnapshot();
  const words = useWords(WORDS);
  const { effects } = useWords(REPORT_WORDS);
  const when = useWhen(live.now);
  const [typed, setTyped] = useState('');
  const filter = plain(useDeferredValue(typed));
  const defects = byUnit(live.defects.values());
  const visits = byUnit([...live.appointments.values()].sort((a, b) => a.start - b.start));
  const name = (station: string): string => stationName(live, station);

  function rowOf(unit: string): [string, ...string[]] {
    const { station, towards, running, since, next } = whereabouts(live, unit, live.now);
    const place =
      station && (towards ? words.between(name(station), name(towards)) : words.at(name(station)));
    const manner = running ? words.as(running.trip.number) : since && words.since(when(since));
    const visit = visits.get(unit)?.find(({ end }) => end > live.now);
    const work = [
      next && `${when(next.start)} · ${words.from(next.trip.number, name(next.from))}`,
      visit && `${when(visit.start)} · ${words.workshop(name(visit.station))}`,
    ];
    const faults = defects.get(unit)?.map(({ effect, text }) => effects[effect] + (text ? `: ${text}` : ''));
    return [
      unit,
      unit,
      live.units.get(unit)?.unitType ?? '',
      [place ?? words.unknown, manner].filter(Boolean).join(', '),
      work.filter(Boolean).join('\n'),
      faults?.join('\n') ?? '',
    ];
  }

  const rows = [...live.units.keys()]
    .sort(byNumber)
    .map(rowOf)
    .filter((row) => filter === '' || plain(row.join(' ')).includes(filter));
  const search = (
    <input
      type="search"
      aria-label={words.filter}
      placeholder={words.filter}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
  return (
    <Sheet title={words.units} live={live} tools={search}>
      {filter && <p>{words.filtered(typed.trim())}</p>}
      <SheetTable headings={words.fleet} rows={rows} widths={WIDTHS} />
    </Sheet>
  );
}
