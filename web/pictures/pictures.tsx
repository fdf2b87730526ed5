import type { ReactNode } from 'react';

export function Pictures(): ReactNode {
  return <div className="pictures" />;
}
