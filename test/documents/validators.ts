import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { expect } from 'vitest';

/** Gives the faults of a value against the schema at a path in a document. */
export function validatorOf(document: object) {
  const ajv = new Ajv2020({ strict: false, schemas: { document } });
  formats.default(ajv);
  return (value: unknown, ...path: string[]) => {
    const pointer = path.map((step) => `/${encodeURIComponent(step.replaceAll('/', '~1'))}`).join('');
    const validate = ajv.getSchema(`document#${pointer}`);
    expect(validate, path.join(' ')).toBeDefined();
    return validate(value) ? [] : validate.errors;
  };
}
