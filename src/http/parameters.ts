import { LANGUAGES, type Language } from '../../domain/language.ts';
import { Problem } from './problem.ts';

/** The query string of a request. */
export class Parameters {
  readonly #values: URLSearchParams;

  constructor(url = '') {
    const start = url.indexOf('?');
    this.#values = new URLSearchParams(start < 0 ? '' : url.slice(start));
  }

  text(name: string): string | undefined {
    return this.#values.get(name)?.trim() || undefined;
  }

  all(name: string): string[] {
    return this.#values.getAll(name).filter(Boolean);
  }

  count(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined || /^\d{1,15}$/.test(text)) return text === undefined ? undefined : Number(text);
    throw new Problem('invalid-request', `${name} must be a whole number`);
  }

  language(): Language {
    const language = LANGUAGES.find((each) => each === (this.text('lang') ?? 'en'));
    if (!language) throw new Problem('invalid-request', `lang must be one of ${LANGUAGES.join(', ')}`);
    return language;
  }

  client(): string | undefined {
    const client = this.text('client');
    if (client && client.length > 256)
      throw new Problem('invalid-request', 'client may have 256 characters at most');
    return client;
  }
}
