export type Scalar = string | number | boolean;

/** A named view of a map's values, for indexes and predicates. A list matches when any of its items does. */
export interface Field<Value, Type extends Scalar = Scalar> {
  read(value: Value): Type | readonly Type[] | undefined;
  /** Turns a predicate's literal into the field's type, or gives undefined when it cannot be one. */
  literal(written: Scalar): Type | undefined;
  /** What a literal must be, in words. */
  readonly expects: string;
}

export type Fields<Value> = Record<string, Field<Value>>;

export function textField<Value>(read: Field<Value, string>['read']): Field<Value, string> {
  return {
    read,
    literal: (written) => (typeof written === 'boolean' ? undefined : String(written)),
    expects: 'text',
  };
}

export function numberField<Value>(read: Field<Value, number>['read']): Field<Value, number> {
  return {
    read,
    literal: (written) => (typeof written === 'number' ? written : undefined),
    expects: 'a number',
  };
}

export function booleanField<Value>(read: Field<Value, boolean>['read']): Field<Value, boolean> {
  return {
    read,
    literal: (written) => (typeof written === 'boolean' ? written : undefined),
    expects: 'true or false',
  };
}

const NONE: readonly never[] = [];

export function itemsOf(reading: Scalar | readonly Scalar[] | undefined): readonly Scalar[] {
  if (reading === undefined) return NONE;
  return typeof reading === 'object' ? reading : [reading];
}
