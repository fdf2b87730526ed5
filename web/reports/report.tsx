import type { ReactNode } from 'react';

export function ReportButton(): ReactNode {
  return null;
}
