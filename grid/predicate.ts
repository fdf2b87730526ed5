import type { Field, Scalar } from './fields.ts';

export type Comparison = '=' | '<' | '<=' | '>' | '>=';

/** The one form to which both SQL text and the builder compile. */
export type Predicate =
  | { readonly op: 'and' | 'or'; readonly parts: readonly Predicate[] }
  | { readonly op: 'not'; readonly part: Predicate }
  | { readonly op: Comparison; readonly field: string; readonly value: Scalar }
  | { readonly op: 'like'; readonly field: string; readonly pattern: string }
  | { readonly op: 'null'; readonly field: string };

/** A predicate that cannot be understood, or does not fit the map. */
export class QueryError extends Error {
  override readonly name = 'QueryError';
}

function join(op: 'and' | 'or', parts: readonly Predicate[]): Predicate {
  return { op, parts: parts.flatMap((part) => (part.op === op ? part.parts : [part])) };
}

export const and = (...parts: Predicate[]): Predicate => join('and', parts);
export const or = (...parts: Predicate[]): Predicate => join('or', parts);
export const not = (part: Predicate): Predicate => ({ op: 'not', part });

/** Builds predicates on one field. */
export class Column<Type extends Scalar = Scalar> {
  readonly #field: string;

  constructor(field: string) {
    this.#field = field;
  }

  is(op: Comparison, value: Type): Predicate {
    return { op, field: this.#field, value };
  }

  in(values: readonly Type[]): Predicate {
    return or(...values.map((value) => this.is('=', value)));
  }

  between(low: Type, high: Type): Predicate {
    return and(this.is('>=', low), this.is('<=', high));
  }

  /** In the pattern, `%` stands for any text and `_` for any one character. */
  like(pattern: string): Predicate {
    return { op: 'like', field: this.#field, pattern };
  }

  isNull(): Predicate {
    return { op: 'null', field: this.#field };
  }
}

export type Columns<Shape> = {
  readonly [Name in keyof Shape]: Shape[Name] extends Field<never, infer Type> ? Column<Type> : never;
};
