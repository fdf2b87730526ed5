import { type Html, html } from './html.ts';
import { whole } from './wording.ts';

export type Colour = 'plain' | 'good' | 'fair' | 'bad' | 'faint';

/** A table with a stacked bar in each row, so that every figure can also be read, copied and spoken. */
export interface Chart<Item> {
  readonly title: string;
  /** The parts of each bar. */
  readonly bars: readonly (readonly [legend: string, Colour, (item: Item) => number])[];
  readonly columns: Readonly<Record<string, (item: Item) => string | number>>;
}

export type Named<Item> = readonly [name: string | null, item: Item];

const MOST_ROWS = 12;

/** What has no name gets no bar, which would often dwarf the others. */
const sizesOf = <Item>({ bars }: Chart<Item>, [name, item]: Named<Item>): number[] =>
  bars.map(([, , size]) => (name === null ? 0 : size(item)));

const lengthOf = <Item>(chart: Chart<Item>, row: Named<Item>): number =>
  sizesOf(chart, row).reduce((sum, size) => sum + size);

/** The longest bars only, and then what has no name. */
export function ranking<Item>(chart: Chart<Item>, rows: readonly Named<Item>[]): Html {
  const ranked = rows
    .filter(([name]) => name !== null)
    .sort((a, b) => lengthOf(chart, b) - lengthOf(chart, a));
  const shown = [...ranked.slice(0, MOST_ROWS), ...rows.filter(([name]) => name === null)];
  const rest = rows.length - shown.length;
  return barChart(chart, shown, rest > 0 ? `The CSV has ${whole(rest)} more.` : '');
}

export function barChart<Item>(chart: Chart<Item>, rows: readonly Named<Item>[], note = ''): Html {
  const { title, bars, columns } = chart;
  if (rows.length === 0)
    return html`<figure><h3>${title}</h3><p class="quiet">None were recorded.</p></figure>`;
  const longest = Math.max(1, ...rows.map((each) => lengthOf(chart, each)));
  const percent = (size: number): string => `${((100 * size) / longest).toFixed(2)}%`;

  function row([name, item]: Named<Item>): Html {
    let start = 0;
    const parts = sizesOf(chart, [name, item]).map((size, index) => {
      const [x, width] = [start, size].map(percent);
      start += size;
      return size > 0 && html`<rect class="${bars[index][1]}" x="${x}" width="${width}" height="100%"/>`;
    });
    const figures = Object.values(columns).map((column) => column(item));
    const cells = figures.map((cell) => html`<td>${typeof cell === 'number' ? whole(cell) : cell}</td>`);
    return html`<tr><th scope="row">${name ?? html`<i class="quiet">none</i>`}</th>
<td class="bar"><svg aria-hidden="true">${parts}</svg></td>${cells}</tr>\n`;
  }

  const legend = bars.map(
    ([text, colour]) =>
      html`<span><svg class="key" aria-hidden="true"><rect class="${colour}" width="100%" height="100%"/></svg>${text}</span> `,
  );
  const heads = Object.keys(columns).map((head) => html`<th scope="col">${head}</th>`);
  return html`<figure><h3>${title}</h3><table>
<thead><tr><td></td><th scope="col" class="bar">${legend}</th>${heads}</tr></thead>
<tbody>${rows.map(row)}</tbody></table>${note !== '' && html`<p class="quiet">${note}</p>`}</figure>\n`;
}
