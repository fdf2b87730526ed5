import type { Status } from '../../domain/api.ts';
import { count, printable, table } from './terminal.ts';

/** What one network answered, or why it did not. It has no name in a service without `--networks`. */
export type Sighting = { readonly network?: string } & (
  | { readonly status: Status; readonly error?: undefined }
  | { readonly status?: undefined; readonly error: string }
);

/** All that is not well. */
export function faultsOf({ network, status, error }: Sighting): string[] {
  const faults = status ? faultsIn(status) : [error];
  return faults.map((fault) => (network ? `${network}: ${fault}` : fault));
}

function faultsIn({ node, members, reasons, stale, feeds, outlets = [] }: Status): string[] {
  const isLed = members?.some(({ role }) => role === 'leader') ?? true;
  const unready = members?.filter((member) => !member.ready && member.node !== node) ?? [];
  return [
    ...(isLed ? [] : ['no node leads']),
    ...reasons.map((reason) => `${node ?? 'the service'} is not ready: ${reason}`),
    ...unready.map((member) => `${member.node} is not ready`),
    ...(stale ? ['the newest events are not in its answers'] : []),
    ...[...feeds, ...outlets].flatMap(({ name, error }) => (error ? `${name} fails: ${error}` : [])),
  ];
}

export function statusText(sightings: readonly Sighting[]): string {
  const rows = (rowsOf: (status: Status | undefined) => string[][]): string[][] =>
    sightings.flatMap(({ network = '', status }) => rowsOf(status).map((row) => [network, ...row]));
  const faults = sightings.flatMap(faultsOf).map((fault) => `${printable(fault)}\n`);
  return [
    filledTable(['Network', 'Node', 'Role', 'State', 'Behind', 'Site', 'Version', 'URL'], rows(nodeRows)),
    filledTable(['Network', 'Traffic', 'Lag', 'Newest data', 'State'], rows(trafficRows)),
    ...sightings
      .filter(isAlone)
      .map(({ network }) => `${network ? `${network}: ` : ''}No follower is there to take over.\n`),
    faults.join('') || 'All is well.\n',
  ]
    .filter(Boolean)
    .join('\n');
}

/** It is no fault, since one node may be all that is meant to run. */
function isAlone({ status }: Sighting): boolean {
  return status?.members?.length === 1 && status.role === 'leader';
}

function nodeRows(status: Status | undefined): string[][] {
  if (!status) return [['', '', 'unknown']];
  const state = (ready: boolean): string => (ready ? 'ready' : 'not ready');
  if (!status.members) return [['single', status.role, state(status.ready)]];
  return status.members.map(({ node, role, ready, behind, site, version, url }) => [
    node,
    role,
    state(ready && (node !== status.node || status.ready)),
    role === 'leader' ? '' : count(behind, 'commit'),
    site,
    version,
    url,
  ]);
}

function trafficRows(status: Status | undefined): string[][] {
  if (!status) return [];
  const { lag, feeds, outlets = [] } = status;
  const state = (error: string | undefined): string => (error ? 'failing' : 'working');
  return [
    ['input', lag === null ? 'unknown' : count(lag, 'record')],
    ...feeds.map(({ name, age, error }) => [
      `feed ${name}`,
      '',
      age === null ? '-' : `${age} s ago`,
      state(error),
    ]),
    ...outlets.map(({ name, lag, error }) => [`outlet ${name}`, lag.toLocaleString('en'), '', state(error)]),
  ];
}

/** Leaves out the columns that are empty. */
function filledTable(head: readonly string[], rows: readonly string[][]): string {
  const columns = [...head.keys()].filter((column) => rows.some((row) => row[column]));
  const filled = (row: readonly string[]): string[] => columns.map((column) => row[column] ?? '');
  return rows.length > 0 ? table(filled(head), rows.map(filled)) : '';
}
