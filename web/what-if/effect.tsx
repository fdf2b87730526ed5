import type { ReactNode } from 'react';
import type { Effect } from '../../domain/api.ts';

export function EffectList(_: { effect: Pick<Effect, 'opened' | 'updated' | 'closed'> }): ReactNode {
  return null;
}
