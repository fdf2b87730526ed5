import { type Field, type Fields, itemsOf, type Scalar } from './fields.ts';
import { type Comparison, type Predicate, QueryError } from './predicate.ts';

/** Gives each field its declared spelling, and each literal its field's type. */
export function bind<Value>(predicate: Predicate, fields: Fields<Value>): Predicate {
  if ('parts' in predicate)
    return { op: predicate.op, parts: predicate.parts.map((part) => bind(part, fields)) };
  if ('part' in predicate) return { ...predicate, part: bind(predicate.part, fields) };
  const field = Object.hasOwn(fields, predicate.field)
    ? predicate.field
    : declaredName(predicate.field, fields);
  if (!('value' in predicate)) return { ...predicate, field };
  const value = fields[field].literal(predicate.value);
  if (value === undefined) {
    throw new QueryError(`${field} takes ${fields[field].expects}, not ${JSON.stringify(predicate.value)}`);
  }
  return { op: predicate.op, field, value };
}

function declaredName<Value>(written: string, fields: Fields<Value>): string {
  const names = Object.keys(fields);
  const field = names.find((name) => name.toLowerCase() === written.toLowerCase());
  if (!field) throw new QueryError(`there is no field ${written}; the fields are ${names.join(', ')}`);
  return field;
}

/** As in SQL, a comparison with a missing field is neither true nor false. */
type Matcher<Value> = (value: Value) => boolean | undefined;

/** Compiles a bound predicate. */
export function matcher<Value>(predicate: Predicate, fields: Fields<Value>): Matcher<Value> {
  switch (predicate.op) {
    case 'and':
    case 'or': {
      const parts = predicate.parts.map((part) => matcher(part, fields));
      const decisive = predicate.op === 'or';
      return (value) => {
        let result: boolean | undefined = !decisive;
        for (const part of parts) {
          const answer = part(value);
          if (answer === decisive) return decisive;
          if (answer === undefined) result = undefined;
        }
        return result;
      };
    }
    case 'not': {
      const part = matcher(predicate.part, fields);
      return (value) => {
        const answer = part(value);
        return answer === undefined ? undefined : !answer;
      };
    }
    case 'null':
      return (value) => itemsOf(fields[predicate.field].read(value)).length === 0;
    case 'like':
      return anyItem(fields[predicate.field], like(predicate.pattern));
    default:
      return anyItem(fields[predicate.field], COMPARE[predicate.op](predicate.value));
  }
}

const COMPARE: Record<Comparison, (literal: Scalar) => (item: Scalar) => boolean> = {
  '=': (literal) => (item) => item === literal,
  '<': (literal) => (item) => item < literal,
  '<=': (literal) => (item) => item <= literal,
  '>': (literal) => (item) => item > literal,
  '>=': (literal) => (item) => item >= literal,
};

function anyItem<Value>(field: Field<Value>, test: (item: Scalar) => boolean): Matcher<Value> {
  return (value) => {
    const reading = field.read(value);
    if (reading === undefined) return undefined;
    return typeof reading === 'object' ? reading.some(test) : test(reading);
  };
}

/** Finds the parts between the `%`s one after another, since one expression for all could backtrack for ever. */
function like(pattern: string): (item: Scalar) => boolean {
  const escaped = pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('_', '.');
  const parts = `^${escaped}$`.split('%').map((part) => new RegExp(part, 'gsu'));
  return (item) => {
    let position = 0;
    return parts.every((part) => {
      part.lastIndex = position;
      const found = part.test(String(item));
      position = part.lastIndex;
      return found;
    });
  };
}
