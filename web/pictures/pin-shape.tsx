import type { ReactNode } from 'react';
import type { Severity } from '../../domain/conflict.ts';
import { SEVERITY_SHAPES } from '../severity.tsx';
import type { Pin } from './scene.ts';

const TRIAL_SIGNS = { opens: 'M-4 0h8M0-4v8', closes: 'm-4 0 3 3 5-6' };

/** A conflict, around the origin of an SVG. */
export function PinShape(props: { severity: Severity; trial?: Pin['trial']; inFocus?: boolean }): ReactNode {
  const { severity, trial, inFocus } = props;
  return (
    <g className={`pin-shape ${trial === 'closes' ? 'good' : severity}`}>
      <circle r={8.5} className={inFocus && !trial ? 'ring' : trial} />
      <path d={trial ? TRIAL_SIGNS[trial] : SEVERITY_SHAPES[severity]} className={trial && 'sign'} />
    </g>
  );
}
