import type { Phrase } from '../language.ts';
import type { Words } from '../rules/words.ts';
import type { Step } from './score.ts';

/** Beyond this, trains are counted rather than named. */
const MOST_NAMED = 4;

export function sentenceOf(say: Words, clause: Phrase | string): string {
  const text = say.text(clause);
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/** `Swap duties at Utrecht Centraal (3023, 3025); accept the delay (7 trains). 2 of 12 conflicts remain.` */
export function summaryOf(say: Words, steps: readonly Step[], remaining: number, asked: number): string {
  const clauses = [...new Set(steps.map(({ move }) => move))].map((move) => {
    const options = steps.flatMap((step) => (step.move === move ? step.option : []));
    const [station, ...others] = new Set(options.map((option) => say.station(option.station)));
    const trains = [...new Set(options.flatMap((option) => option.trains.map((trip) => say.train(trip))))];
    const where = others.length > 0 ? '' : say.text({ en: ` at ${station}`, nl: ` in ${station}` });
    const which =
      trains.length > MOST_NAMED
        ? say.text({ en: `${trains.length} trains`, nl: `${trains.length} treinen` })
        : trains.join(', ');
    return `${say.text(move.title)}${where}${which && ` (${which})`}`;
  });
  const summary = sentenceOf(say, clauses.join('; '));
  return remaining > 0 ? `${summary} ${sentenceOf(say, remainder(steps, remaining, asked))}` : summary;
}

function remainder(steps: readonly Step[], remaining: number, asked: number): Phrase {
  if (asked > 1) {
    return {
      en: `${remaining} of ${asked} conflicts ${remaining === 1 ? 'remains' : 'remain'}`,
      nl: `${remaining} van de ${asked} conflicten ${remaining === 1 ? 'blijft' : 'blijven'} open`,
    };
  }
  return steps.some(({ eased }) => eased)
    ? { en: 'the conflict stays until the train is in', nl: 'het conflict blijft tot de trein binnen is' }
    : { en: 'the conflict stays, but is smaller', nl: 'het conflict blijft, maar wordt kleiner' };
}
