import { onTestFinished } from 'vitest';
import { callback } from '../../src/pipelines.ts';

/** A source of these batches, of which a list is short for its records. Its position is the number given. */
export const given = (batches, finite = false) => ({
  name: 'given',
  finite,
  async *read({ position = 0 }) {
    for (let index = position; index < batches.length; index++) {
      const batch = Array.isArray(batches[index]) ? { records: batches[index] } : batches[index];
      yield { origin: (at) => `${index}:${at}`, ...batch, position: index + 1 };
    }
  },
});

/** Runs a flow until it ends or is stopped, and collects what comes of it. */
export function start(flow, options = {}) {
  const [batches, output, faults] = [[], [], []];
  const stopping = new AbortController();
  const sink = callback((records) => {
    batches.push(records);
    for (const record of records) output.push(record);
  });
  const ended = flow
    .to(sink)
    .run({ signal: stopping.signal, onFault: (fault) => faults.push(fault), ...options })
    .then((summary) => ({ summary, batches, output, faults }));
  const stop = () => {
    stopping.abort();
    return ended;
  };
  onTestFinished(() =>
    stop().then(
      () => {},
      () => {},
    ),
  );
  return { output, faults, ended, stop };
}

export const ran = (flow, options = {}) => start(flow, options).ended;

/** The last value for each key. */
export const latest = (totals) => Object.fromEntries(totals.map(({ key, value }) => [key, value]));
