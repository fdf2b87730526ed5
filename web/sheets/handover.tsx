import type { ReactNode } from 'react';

export function Handover(): ReactNode {
  return null;
}
