import { useMemo } from 'react';
import type { Language } from '../../domain/language.ts';
import { usePreferences } from '../state/view.ts';

export interface Numbers {
  count(value: number): string;
  /** Rounded down, so that only a full score reads 100%. */
  share(part: number, whole: number): string;
}

export function numbersIn(language: Language): Numbers {
  const counts = new Intl.NumberFormat(language);
  const shares = new Intl.NumberFormat(language, { style: 'percent', minimumFractionDigits: 1 });
  return {
    count: counts.format,
    share: (part, whole) => (whole > 0 ? shares.format(Math.floor((1000 * part) / whole) / 1000) : '–'),
  };
}

export function useNumbers(): Numbers {
  const language = usePreferences((preferences) => preferences.language);
  return useMemo(() => numbersIn(language), [language]);
}

/** The least round number that holds a count, and has a whole half. */
export function roundAbove(count: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, count)));
  const steps = power === 1 ? [2, 4, 6, 8, 10] : [1, 2, 3, 4, 5, 6, 8, 10];
  return power * (steps.find((step) => step * power >= count) as number);
}
