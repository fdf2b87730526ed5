import { SaxesParser } from 'saxes';
import { Refusal } from '../../domain/refusal.ts';

/** The longest journeys take 200 kB, and the positions of a whole fleet about 500 kB. */
export const MAX_MESSAGE_BYTES = 8 * 2 ** 20;
export const TOO_LARGE = `an InfoPlus message may be ${MAX_MESSAGE_BYTES / 2 ** 20} MiB at most, also unzipped`;
const MAX_DEPTH = 32;
const MAX_ELEMENTS = 200_000;

const NONE: readonly Element[] = [];

/** An element by its local name, since prefixes and namespaces differ between versions. */
export class Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  children: Element[] | undefined;
  content = '';

  constructor(name: string, attributes: Record<string, string>) {
    this.name = name.slice(name.indexOf(':') + 1);
    this.attributes = attributes;
  }

  /** With a `status`, only those that have that InfoStatus. */
  all(name: string, status?: 'gepland' | 'actueel'): Element[] {
    return (this.children ?? NONE).filter(
      (child) =>
        child.name === name &&
        (!status || (child.attributes.InfoStatus ?? child.attributes.infoStatus)?.toLowerCase() === status),
    );
  }

  one(name: string): Element | undefined {
    return this.children?.find((child) => child.name === name);
  }

  text(name: string, status?: 'gepland' | 'actueel'): string | undefined {
    return (status ? this.all(name, status)[0] : this.one(name))?.content.trim() || undefined;
  }

  require(name: string): Element {
    return this.one(name) ?? this.lacks(name);
  }

  requireText(name: string, status?: 'gepland' | 'actueel'): string {
    return this.text(name, status) ?? this.lacks(status ? `${name} (${status})` : name);
  }

  lacks(name: string): never {
    throw new Refusal(`${this.name} has no ${name}`);
  }
}

/** Gives the root. A DOCTYPE is refused, so no entity is ever declared, expanded or fetched. */
export function parseXml(text: string): Element {
  if (text.length > MAX_MESSAGE_BYTES) throw new Refusal(TOO_LARGE);
  const parser = new SaxesParser();
  const document = new Element('the message', {});
  const open = [document];
  let current = document;
  let elements = 0;
  const addText = (content: string): void => {
    if (!current.children) current.content += content;
  };
  parser.on('error', ({ message }) => {
    throw new Refusal(`not valid XML: ${message.slice(0, 200)}`);
  });
  parser.on('doctype', () => {
    throw new Refusal('XML with a DOCTYPE is not read');
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) throw new Refusal(`XML may be ${MAX_DEPTH} levels deep at most`);
    if (++elements > MAX_ELEMENTS) throw new Refusal(`XML may have ${MAX_ELEMENTS} elements at most`);
    const element = new Element(name, attributes);
    if (current.children) current.children.push(element);
    else current.children = [element];
    open.push(element);
    current = element;
  });
  parser.on('closetag', () => {
    open.pop();
    current = open[open.length - 1];
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.write(text).close();
  return document.children?.[0] ?? document.lacks('element');
}
