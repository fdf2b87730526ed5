import type { Service } from './service.ts';
import { until } from './until.ts';

/** Waits until one of these nodes is ready in a role, and gives it. */
export async function readyAs(role: 'leader' | 'follower', nodes: Service[]): Promise<Service> {
  const reasons = new Map<Service, string>();
  return until(`a ready ${role}`, async () => {
    for (const node of nodes) {
      node.assertAlive();
      if (!node.url) continue;
      const { status, body } = await node.get('/health/ready');
      if (status === 200 && body.role === role) return node;
      reasons.set(node, `${body.role}: ${body.reasons}`);
    }
  }).catch((error) => {
    throw new Error([error.message, ...reasons.values()].join('\n'));
  });
}

/** Every entry of every map that a node serves, by map and place. */
export async function mapsOf(node: Service): Promise<Map<string, unknown>> {
  const all = new Map<string, unknown>();
  for (const map of (await node.get('/api/maps')).body.maps) {
    for (let offset = 0, more = true; more;) {
      const { entries } = (await node.get(`/api/maps/${map}?offset=${offset}`)).body;
      for (const entry of entries) all.set(`${map}/${offset++}`, entry);
      more = entries.length > 0;
    }
  }
  return all;
}
