import { type Seconds, toIso } from '../../domain/time.ts';
import { Html, html } from './html.ts';
import { chartsOf } from './page-charts.ts';
import { settled, type Totals } from './totals.ts';
import { doubtsAbout, meanTime, share, whole } from './wording.ts';

const STYLE = new Html(`
body { margin: 2rem auto; padding: 0 1rem; max-width: 78rem; font: 14px/1.45 system-ui, sans-serif; color: #1b222b; background: #fff }
h1 { margin: 0; font-size: 1.7rem }
h2 { margin: 2.2rem 0 .3rem; border-bottom: 2px solid; font-size: 1.25rem; break-after: avoid }
h2 + p { break-after: avoid }
h3 { margin: 0; font-size: 1rem }
p { margin: .3rem 0 }
.quiet, dt, thead { color: #56616f }
.doubts { margin: 1rem 0; padding: .5rem 1rem; border: 2px solid #875400; background: #faf0dc }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .6rem; margin: 1.2rem 0 }
dl div { display: grid; align-content: space-between; padding: .5rem .7rem; border: 1px solid #d9dde3 }
dd { margin: 0; font-size: 1.4rem; font-weight: 600 }
section { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(34rem, 100%), 1fr)); gap: 0 2.5rem }
figure { margin: 1rem 0 0; overflow-x: auto; break-inside: avoid }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem 0 .15rem .6rem; border-bottom: 1px solid #d9dde3; font-weight: normal; text-align: right }
thead { font-size: .75rem; vertical-align: bottom }
tbody td { white-space: nowrap }
tbody th { width: 10rem; min-width: 6rem; padding-left: 0; text-align: left; overflow-wrap: anywhere }
.bar { width: 28%; text-align: left }
.bar span { white-space: nowrap }
svg { display: block; width: 100%; height: .8rem }
.key { display: inline; width: .6rem; height: .6rem; margin-right: .25rem }
.plain { fill: #24598f } .good { fill: #2a6a48 } .fair { fill: #e3b15c } .bad { fill: #a8322b } .faint { fill: #a3b4c8 }
@media print { body { margin: 0; font-size: 11px } section { display: block } figure { overflow: visible } }
`);

const inUtc = (time: Seconds): string => toIso(time).slice(0, 16).replace('T', ' ');

function doubtsOf(totals: Totals): Html | false {
  const doubts = totals.days.flatMap((day) => doubtsAbout(day, totals).map((doubt) => [day.day, doubt]));
  const paragraphs = Array.from(
    Map.groupBy(doubts, ([, doubt]) => doubt),
    ([doubt, all]) => html`<p><strong>${all.map(([day]) => day).join(', ')}:</strong> ${doubt}</p>`,
  );
  return paragraphs.length > 0 && html`<div class="doubts" role="note">${paragraphs}</div>`;
}

function coverageOf({ days }: Totals): Html | false {
  const covered = days.flatMap(({ coverage }) => coverage ?? []);
  if (covered.length === 0) return false;
  const hours = covered.reduce((sum, each) => sum + each.hours, 0);
  const [from, to] = [covered[0].first, covered[covered.length - 1].last].map(inUtc);
  return html`<p class="quiet">The service's records run from ${from} to ${to} UTC, and touch ${whole(hours)} of about ${whole(24 * days.length)} hours.</p>`;
}

function headlineOf(totals: Totals): Html {
  const [punctuality, conflicts] = [totals.of('punctuality'), totals.of('conflicts')];
  const figures = {
    'Under 3 min late': share(punctuality.under_3_min, punctuality.arrivals),
    'Under 5 min late': share(punctuality.under_5_min, punctuality.arrivals),
    'Conflicts opened': whole(conflicts.opened),
    Resolved: whole(conflicts.resolved),
    'Mean time to resolve': meanTime(conflicts.resolve_seconds, conflicts.timed),
    Defects: whole(totals.of('defects').reported),
    'Decisions applied': whole(totals.of('decisions').applied),
    Events: whole(settled(totals.of('events'))),
  };
  return html`<dl>${Object.entries(figures).map(([name, figure]) => html`<div><dt>${name}</dt><dd>${figure}</dd></div>`)}</dl>`;
}

/** One page that needs nothing else, and may load nothing else. The same totals give the same bytes. */
export function pageOf(totals: Totals, network: string): string {
  const [first, last] = [totals.days[0].day, totals.days[totals.days.length - 1].day];
  const title = `Report on ${first === last ? first : `${first} to ${last}`}`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}, network ${network}</title>
<style>${STYLE}</style>
</head>
<body><main>
<p class="quiet">Omloop, network ${network}</p>
<h1>${title}</h1>
${coverageOf(totals)}
${doubtsOf(totals)}
${headlineOf(totals)}
${chartsOf(totals)}
</main></body>
</html>
`.markup;
}
