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

const lengthOf = <Item>({ bars }: Chart<Item>, item: Item): number =>
  bars.reduce((sum, [, , size]) => sum + size(item), 0);

/** The longest bars only. */
export function ranking<Item>(chart: Chart<Item>, rows: readonly Named<Item>[]): Html {
  const ranked = rows.toSorted(([, a], [, b]) => lengthOf(chart, b) - lengthOf(chart, a));
  const rest = rows.length - MOST_ROWS;
  return barChart(chart, ranked.slice(0, MOST_ROWS), rest > 0 ? `The CSV has ${whole(rest)} more.` : '');
}

export function barChart<Item>(chart: Chart<Item>, rows: readonly Named<Item>[], note = ''): Html {
  const { title, bars, columns } = chart;
  if (rows.length === 0)
    return html`<figure><h3>${title}</h3><p class="quiet">None were recorded.</p></figure>`;
  const longest = Math.max(1, ...rows.map(([, item]) => lengthOf(chart, item)));
  const percent = (size: number): string => `${((100 * size) / longest).toFixed(2)}%`;

  function row([name, item]: Named<Item>): Html {
    let start = 0;
    const parts = bars.map(([, colour, sizeOf]) => {
      const size = sizeOf(item);
      start += size;
      return (
        size > 0 &&
        html`<rect class="${colour}" x="${percent(start - size)}" width="${percent(size)}" height="100%"/>`
      );
    });
    const cells = Object.values(columns).map((cell) => cell(item));
    return html`<tr><th scope="row">${name ?? html`<i class="quiet">none</i>`}</th><td class="bar"><svg aria-hidden="true">${parts}</svg></td>${cells.map(
      (cell) => html`<td>${typeof cell === 'number' ? whole(cell) : cell}</td>`,
    )}</tr>\n`;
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
