import type { Stretch } from '../derived/types.ts';
import { eachClash } from './clashes.ts';
import type { SubjectRule } from './rule.ts';

/** Opposing trains are forecast on a single-track section at once. They can cross at either end of it. */
export const singleTrackClash: SubjectRule = {
  kind: 'single-track-clash',
  about: 'clash',
  lacks: ({ paths }) =>
    paths.some(({ stretches }) => stretches.some(({ singleTrack }) => singleTrack === undefined))
      ? {
          en: 'a section that does not say whether it is single track',
          nl: 'een baanvak waarvan niet bekend is of het enkelspoor is',
        }
      : undefined,
  check: eachClash('section', (first, second, overlap) => {
    const { from, to } = first.use.stretch as Stretch;
    return {
      severity: 'major',
      station: to,
      explain: {
        en: (say) =>
          `${say.train(first.run.trip)} is on the single track from ${say.station(from)} to ${say.station(to)} until ` +
          `${say.time(first.end)}, and ${say.train(second.run.trip)} enters it the other way at ${say.time(second.start)}: ` +
          `${say.duration(overlap)} at once.`,
        nl: (say) =>
          `Trein ${say.train(first.run.trip)} rijdt tot ${say.time(first.end)} op het enkelspoor van ${say.station(from)} naar ` +
          `${say.station(to)}, en tegentrein ${say.train(second.run.trip)} komt er om ${say.time(second.start)} op: ` +
          `${say.duration(overlap)} tegelijk.`,
      },
    };
  }),
};
