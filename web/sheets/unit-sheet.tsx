import type { ReactNode } from 'react';

export function UnitSheet(): ReactNode {
  return null;
}
