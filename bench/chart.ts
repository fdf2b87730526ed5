import { type Comparison, ratios } from './comparison.ts';
import { percentile, summary } from './statistics.ts';
import { isMet } from './table.ts';

const [WIDTH, LABELS, ROW, TOP] = [960, 470, 38, 46];
const TICKS = [0.03, 0.1, 0.3, 1, 3, 10, 30, 100];

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** Each ratio against another product, with its range and its target, on a logarithmic scale. */
export function chartOf(comparisons: readonly Comparison[]): string {
  const shown = comparisons
    .filter(({ peer }) => !/^(omloop|the limit|the rate)/i.test(peer))
    .toSorted((a, b) => a.row - b.row);
  const [least, most] = [TICKS[0], TICKS[TICKS.length - 1]];
  const x = (ratio: number): number => {
    const share = Math.log(Math.min(most, Math.max(least, ratio)) / least) / Math.log(most / least);
    return Math.round(LABELS + share * (WIDTH - LABELS - 110));
  };
  const height = TOP + ROW * shown.length + 10;
  const axis = TICKS.flatMap((tick) => [
    `<path d="M${x(tick)} ${TOP - 4}V${height - 8}" stroke="${tick === 1 ? '#56616f' : '#e2e5ea'}"/>`,
    `<text x="${x(tick)}" y="${TOP - 9}" text-anchor="middle" fill="#56616f">${tick}</text>`,
  ]);
  const rows = shown.flatMap((comparison, index) => {
    const { work, peer, target } = comparison;
    const [low, median, high] = [0, 0.5, 1].map((share) => percentile(ratios(comparison), share));
    const y = TOP + ROW * index + ROW / 2;
    const [left, right] = [x(1), x(median)].sort((a, b) => a - b);
    return [
      `<text x="12" y="${y - 2}">${escaped(work)}</text>`,
      `<text x="12" y="${y + 12}" fill="#56616f">${escaped(peer)}</text>`,
      `<rect x="${left}" y="${y - 8}" width="${right - left}" height="16" fill="${isMet(comparison) ? '#5b8fc4' : '#d9b36c'}"/>`,
      `<path d="M${x(low)} ${y}H${x(high)}" stroke="#1b222b"/>`,
      target ? `<path d="M${x(target)} ${y - 12}v24" stroke="#a8322b" stroke-width="2"/>` : '',
      `<text x="${WIDTH - 100}" y="${y + 4}">${summary([median])}${isMet(comparison) ? '' : ' missed'}</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12" fill="#1b222b">`,
    '<title>How many times better Omloop is than each peer</title>',
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    `<text x="12" y="18" font-weight="bold">Times better than the peer, with the range; the upright mark is the target</text>`,
    ...axis,
    ...rows.filter(Boolean),
    '</svg>\n',
  ].join('\n');
}
