import type { Status } from '../../domain/api.ts';
import { Refusal } from '../../domain/refusal.ts';
import { baseOf } from '../networks/paths.ts';
import { addressOf, ask } from './client.ts';
import { faultsOf, type Sighting, statusText } from './status-text.ts';
import type { Flags } from './terminal.ts';

const TIMEOUT_MILLISECONDS = 10_000;

export async function status(flags: Flags): Promise<void> {
  const sightings = await survey(addressOf(flags).replace(/\/+$/, ''));
  const well = sightings.flatMap(faultsOf).length === 0;
  process.stdout.write(
    flags.json ? `${JSON.stringify({ well, networks: sightings })}\n` : statusText(sightings),
  );
  if (!well) process.exitCode = sightings.some((each) => each.status) ? 1 : 2;
}

/** All the networks, unless the address names one. */
async function survey(address: string): Promise<Sighting[]> {
  const root = await look(address);
  // Only a network that lets the caller in tells the names of the others.
  const names = root.status ? root.status.networks : process.env.OMLOOP_NETWORKS?.match(/[^\s,]+/g);
  if (!names || /\/networks\/[^/]+$/.test(address)) {
    if (!root.status) throw new Refusal(root.error);
    return [root];
  }
  return Promise.all(
    names.map((name) =>
      name === root.network ? root : look(address + baseOf(encodeURIComponent(name.toLowerCase())), name),
    ),
  );
}

async function look(address: string, network?: string): Promise<Sighting> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MILLISECONDS);
    const status = await ask<Status>(address, '/api/status', { signal });
    if (!Array.isArray(status.reasons)) throw new Refusal('something answered, and not as Omloop does');
    return { network: status.network, status };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { network, error: error.message };
  }
}
