import { type ReactNode, useId } from 'react';
import { useWords } from '../language.ts';
import type { Field } from './reader.ts';
import { type FieldName, WORDS } from './words.ts';

const EXAMPLE = '{"type": "defect.cleared", "defect": "F1"}';

/** A labelled control, with what is wrong with it or what it was taken to mean underneath. */
export function FormField({
  field: { name, value, required, suggestions, options, hint, problem },
  onChange,
}: {
  field: Field;
  onChange: (value: string) => void;
}): ReactNode {
  const words = useWords(WORDS);
  const id = useId();
  const blanks: Partial<Record<FieldName, string>> = { ...words.blanks, json: EXAMPLE };
  const control = {
    id,
    name,
    value,
    'aria-required': required,
    'aria-invalid': problem !== undefined,
    'aria-describedby': `${id}-note`,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  const choices = (options ?? suggestions)?.map((choice) => (
    <option key={choice.value} value={choice.value}>
      {choice.label}
    </option>
  ));
  return (
    <div className="report-field" data-name={name}>
      <label htmlFor={id}>{words.fields[name]}</label>
      {!required && !options && <small> {words.optional}</small>}
      {options ? (
        <select {...control}>{choices}</select>
      ) : name === 'json' ? (
        <textarea {...control} placeholder={blanks[name]} rows={12} spellCheck={false} />
      ) : (
        <input {...control} placeholder={blanks[name]} list={choices && `${id}-list`} autoComplete="off" />
      )}
      {suggestions && <datalist id={`${id}-list`}>{choices}</datalist>}
      <small id={`${id}-note`} className={problem && 'critical'}>
        {problem ?? hint}
      </small>
    </div>
  );
}
