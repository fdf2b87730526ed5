import type { ReactNode } from 'react';

export function Outcomes(): ReactNode {
  return null;
}
