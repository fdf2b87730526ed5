import { pack, unpack } from 'msgpackr';
import { Engine } from '../../domain/engine.ts';

/** A new engine that was filled from another's durable maps, through MessagePack, and what rebuilding changed. */
export function restarted(old, { except, settings } = {}) {
  const engine = new Engine({ ...old.railway.settings, ...settings });
  engine.adopt(() => {
    for (const [index, map] of old.durable.entries()) {
      if (map.name === except) continue;
      // A store gives its rows back in an order of its own.
      for (const key of [...map.keys()].reverse()) engine.durable[index].set(key, unpack(pack(map.get(key))));
    }
  });
  return { engine, changes: engine.review().changes };
}
