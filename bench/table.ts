import { type Comparison, ratios } from './comparison.ts';
import { percentile, summary } from './statistics.ts';

export function isMet(comparison: Comparison): boolean {
  return percentile(ratios(comparison), 0.5) >= (comparison.target ?? 0);
}

/** As Markdown. Where Omloop may be worse than its peer, the ratio is what it costs. */
export function tableOf(comparisons: readonly Comparison[]): string {
  const lines = comparisons
    .toSorted((a, b) => a.row - b.row)
    .map((comparison) => {
      const { work, peer, unit, turns, target } = comparison;
      const median = (side: 'ours' | 'peer'): string =>
        summary([
          percentile(
            turns.map((turn) => turn[side]),
            0.5,
          ),
        ]);
      const isCost = target !== undefined && target < 1;
      const ratio = summary(ratios(comparison).map((each) => (isCost ? 1 / each : each)));
      const aim =
        target &&
        `${isCost ? `at most ${summary([1 / target])}` : target}: ${isMet(comparison) ? 'met' : '**missed**'}`;
      return [
        work,
        `${median('ours')} ${unit}`,
        peer,
        median('peer'),
        isCost ? `costs ${ratio}` : ratio,
        aim ?? '',
      ];
    });
  const head = ['Work', 'Omloop', 'Peer', 'Its figure', 'Times better', 'Target'];
  return [head, head.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
