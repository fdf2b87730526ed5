import { Refusal } from '../../domain/refusal.ts';
import type { Arrival } from '../../domain/round.ts';
import type { Content, Fault } from '../event-files.ts';
import { readInfoPlus } from './messages.ts';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from './xml.ts';

/** Matches after the end of a root, which may be an empty list of positions. */
const END =
  /<\/(?:[\w.-]{1,64}:)?(?:PutReisInformatieBoodschapIn|ArrayOfTreinLocation)\s*>|<ArrayOfTreinLocation[^<>]*\/>/g;

/** Reads a file of one InfoPlus message, or of many in a row. */
export class MessageReader {
  readonly #file: string;
  readonly #decoder: InstanceType<typeof TextDecoder>;
  #unfinished = '';
  #count = 0;

  constructor(file: string, encoding: string) {
    this.#file = file;
    this.#decoder = new TextDecoder(encoding);
  }

  read(chunk: Buffer): Content {
    const text = this.#unfinished + this.#decoder.decode(chunk, { stream: true });
    const messages: string[] = [];
    let start = 0;
    END.lastIndex = Math.max(0, this.#unfinished.length - 1000);
    while (END.test(text)) {
      messages.push(text.slice(start, END.lastIndex));
      start = END.lastIndex;
    }
    this.#unfinished = text.slice(start);
    if (this.#unfinished.length > MAX_MESSAGE_BYTES) throw new Refusal(TOO_LARGE);
    return this.#parse(messages);
  }

  end(): Content {
    const rest = this.#unfinished + this.#decoder.decode();
    // A comment may follow a message, and some editors end a file with a control character.
    return this.#parse(this.#count > 0 && !/<[^!]/.test(rest) ? [] : [rest]);
  }

  #parse(messages: readonly string[]): Content {
    const origin = { file: this.#file };
    const arrivals: Arrival[] = [];
    const faults: Fault[] = [];
    for (const text of messages) {
      this.#count++;
      try {
        if (text.includes('\uFFFD')) throw new Refusal('the text is not UTF-8; save the file as UTF-8');
        for (const event of readInfoPlus(text)) arrivals.push({ event, origin });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        faults.push({ origin, reason: `message ${this.#count}: ${error.message}` });
      }
    }
    return { arrivals, faults };
  }
}
