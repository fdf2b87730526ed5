import type { Fix } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { MINUTE, type Seconds } from '../time.ts';
import type { Dirty } from './dirty.ts';

// Nearly every fix is followed by another in time. So no timer is set for each: once a minute, the units whose
// silence could start within the next are picked out.

const KEY = 'quiet units';

/** Until when that has been done. */
export function lookedAheadTo({ lookahead }: Railway): Seconds {
  return lookahead.get(KEY) ?? -Infinity;
}

export function mayFallSilent(railway: Railway, fix: Fix): boolean {
  return fix.at + railway.settings.silenceSeconds <= lookedAheadTo(railway);
}

export function lookAhead(railway: Railway, now: Seconds, units: Dirty): void {
  const { facts, lookahead, settings } = railway;
  const before = lookedAheadTo(railway);
  if (now < before || facts.positions.size === 0) return;
  lookahead.set(KEY, now + MINUTE);
  for (const fix of facts.positions.values())
    if (fix.at + settings.silenceSeconds > before && fix.at + settings.silenceSeconds <= now + MINUTE)
      units.add(fix.unit);
}
