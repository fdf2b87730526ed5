import { barChart, type Chart, type Named, ranking } from './chart.ts';
import { type Html, html } from './html.ts';
import { FACETS, type Facet, RESOLVE_MINUTES } from './report.ts';
import { type Group, type Sums, settled, type Totals } from './totals.ts';
import { meanTime, share, UNKNOWN } from './wording.ts';

const titleOf = (facet: Facet | 'day'): string => `By ${facet.replace('_', ' ')}`;

const PUNCTUALITY: Omit<Chart<Sums<'punctuality'>>, 'title'> = {
  bars: [
    ['5 min late or more', 'bad', (sums) => sums.arrivals - sums.under_5_min],
    ['3 to 5', 'fair', (sums) => sums.under_5_min - sums.under_3_min],
  ],
  columns: {
    Arrivals: (sums) => sums.arrivals,
    'Under 3 min': (sums) => share(sums.under_3_min, sums.arrivals),
    'Under 5 min': (sums) => share(sums.under_5_min, sums.arrivals),
  },
};

const CONFLICTS: Omit<Chart<Sums<'conflicts'>>, 'title'> = {
  bars: [['Opened', 'plain', (sums) => sums.opened]],
  columns: {
    Opened: (sums) => sums.opened,
    Resolved: (sums) => sums.resolved,
    Overtaken: (sums) => sums.overtaken,
    'Mean to resolve': (sums) => meanTime(sums.resolve_seconds, sums.timed),
  },
};

const OUTCOMES: Omit<Chart<Sums<'events'>>, 'title'> = {
  bars: [
    ['Applied', 'plain', (sums) => sums.applied],
    ['Superseded', 'faint', (sums) => sums.superseded],
    ['Rejected', 'bad', (sums) => sums.rejected],
  ],
  columns: {
    All: settled,
    Superseded: (sums) => sums.superseded,
    Rejected: (sums) => sums.rejected,
    Waited: (sums) => sums.waited,
  },
};

const DEFECTS: Chart<Sums<'defects'>> = {
  title: 'Defects by unit type',
  bars: [['Defects', 'fair', (sums) => sums.reported]],
  columns: { Defects: (sums) => sums.reported },
};

function timeToResolve(sums: Sums<'conflicts'>): Html {
  const under = [0, ...RESOLVE_MINUTES.map((minutes) => sums[`under_${minutes}_min`]), sums.timed];
  const bands = [0, ...RESOLVE_MINUTES].map((from, index): Named<number> => {
    const to = RESOLVE_MINUTES.at(index);
    return [to ? `${from} to ${to} min` : `${from} min or more`, under[index + 1] - under[index]];
  });
  const chart: Chart<number> = {
    title: 'Time to resolve',
    bars: [['Resolved', 'good', (resolved) => resolved]],
    columns: { Resolved: (resolved) => resolved, Share: (resolved) => share(resolved, sums.timed) },
  };
  return barChart(chart, sums.timed > 0 ? bands : []);
}

/** Every day has a row, and one with no records has no figures. */
function byDay<Name extends 'punctuality' | 'conflicts' | 'events'>(
  totals: Totals,
  section: Name,
  { bars, columns }: Omit<Chart<Sums<Name>>, 'title'>,
): Html | false {
  const chart: Chart<Sums<Name> | undefined> = {
    title: titleOf('day'),
    bars: bars.map(([legend, colour, size]) => [legend, colour, (sums) => (sums ? size(sums) : 0)]),
    columns: Object.fromEntries(
      Object.entries(columns).map(([head, cell]) => [
        head,
        (sums?: Sums<Name>) => (sums ? cell(sums) : UNKNOWN),
      ]),
    ),
  };
  const rows = totals.days.map(
    ({ day, state }): Named<Sums<Name> | undefined> => [
      state === 'running' ? `${day}, so far` : day,
      state === 'empty' ? undefined : totals.of(section, day),
    ],
  );
  return rows.length > 1 && barChart(chart, rows);
}

export function chartsOf(totals: Totals): Html {
  const ranked = <Name extends 'punctuality' | 'conflicts' | 'events'>(
    section: Name,
    chart: Omit<Chart<Sums<Name>>, 'title'>,
    facets: readonly Facet[],
  ): Html[] => facets.map((facet) => ranking({ ...chart, title: titleOf(facet) }, totals.by(section, facet)));
  const decisions: Group<'decisions'>[] = totals.by('decisions', 'kind');
  return html`<h2>Punctuality</h2>
<p>Arrivals of trains with passengers, of which there was an actual. Those with the most late arrivals come first.</p>
${byDay(totals, 'punctuality', PUNCTUALITY)}
<section>${ranked('punctuality', PUNCTUALITY, ['line', 'station'])}</section>
<h2>Conflicts</h2>
<p>Each counts on the day on which it opened, and on the day on which it closed. One that is overtaken ran out of time. A rule that lacks its data opens none.</p>
${byDay(totals, 'conflicts', CONFLICTS)}
<section>${ranked('conflicts', CONFLICTS, FACETS)}${timeToResolve(totals.of('conflicts'))}</section>
<h2>Defects and decisions</h2>
<section>${ranking(DEFECTS, totals.by('defects', 'unit_type'))}${ranking({ ...OUTCOMES, title: 'Decisions by kind' }, decisions)}</section>
<h2>Events</h2>
<p>A superseded event is a repeat, or older than what was known. One that waited for its subject counts under “All” once it is settled.</p>
${byDay(totals, 'events', OUTCOMES)}
<section>${ranked('events', OUTCOMES, FACETS)}</section>`;
}
