import type { ReactNode } from 'react';

export function WhatIf(): ReactNode {
  return null;
}
