import type { ReactNode } from 'react';
import type { Severity } from '../domain/conflict.ts';
import { useWords } from './language.ts';

const SEVERITY_NAMES = {
  en: { critical: 'critical', major: 'major', minor: 'minor' },
  nl: { critical: 'kritiek', major: 'ernstig', minor: 'licht' },
};

/** A square, a triangle and a dot, each 10 wide around the origin. */
export const SEVERITY_SHAPES: Readonly<Record<Severity, string>> = {
  critical: 'M-4.5-4.5h9v9h-9z',
  major: 'M0-5 5 4.5H-5z',
  minor: 'M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0',
};

/** With `named`, the word follows the shape. */
export function SeverityMark({ severity, named }: { severity: Severity; named?: boolean }): ReactNode {
  const name = useWords(SEVERITY_NAMES)[severity];
  return (
    <span className={`severity ${severity}`}>
      <svg viewBox="-5 -5 10 10" role="img" aria-label={name} aria-hidden={named}>
        <path d={SEVERITY_SHAPES[severity]} />
      </svg>
      {named && ` ${name}`}
    </span>
  );
}
