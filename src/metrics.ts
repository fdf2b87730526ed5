import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Health } from '../domain/api.ts';
import { kindsOf } from '../domain/rules/index.ts';
import { isLive } from './feeds/feed.ts';
import { healthOf, type Surroundings } from './health.ts';
import type { Commit, Loop } from './loop/loop.ts';

const LATENCIES = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

/** While Kafka is down, only this many batches are followed to their publication. */
const MAX_UNPUBLISHED = 10_000;

type Reading = readonly [labels: Record<string, string>, value: number];

/** A node passes a scrape on if it lacks the network, so each series says whose it is. */
class SignedRegistry extends Registry {
  signature: () => object = () => ({});

  override metrics(): Promise<string> {
    this.setDefaultLabels(this.signature());
    return super.metrics();
  }
}

export class Metrics {
  readonly registry = new SignedRegistry();
  readonly #events = this.#counter('events_total', 'Events, by what became of them', ['type', 'status']);
  readonly #commits = this.#counter('commits_total', 'Batches that the store took or failed to', ['result']);
  readonly #changes = this.#counter('changes_total', 'Changes to conflicts', ['change']);
  readonly #deadLetters = this.#counter('dead_letters_total', 'Inputs that were rejected', []);
  readonly #commitSeconds = this.#histogram('commit_seconds', 'The time to apply and store a batch', []);
  readonly #publication = this.#histogram(
    'event_to_publication_seconds',
    "From the receipt of a batch's first event to the publication of its changes",
    ['sink'],
  );
  readonly #unpublished: { readonly seq: number; readonly received: number }[] = [];
  readonly #health: () => Health;
  #epoch = 0;

  constructor(loop: Loop, around: Surroundings) {
    const { engine } = loop;
    const plain = (value: number | undefined): Reading[] => (value === undefined ? [] : [[{}, value]]);
    const health = (): Health => healthOf(loop, around);
    const feeds = (): Health['feeds'] => health().feeds;
    this.#health = health;
    this.registry.signature = () => ({
      ...(around.deployment && { network: around.deployment.network }),
      ...(around.member?.node && { member: around.member.node }),
    });
    collectDefaultMetrics({ register: this.registry });
    this.#commits.inc({ result: 'failed' }, 0);
    loop.on('setback', () => this.#commits.inc({ result: 'failed' }));
    loop.on('commit', (commit) => this.#count(commit, around.kafka !== undefined));

    this.#gauge('ready', 'Whether the service is ready', [], () => plain(Number(health().ready)));
    this.#gauge('leader', 'Whether this node leads', [], () => plain(Number(health().role === 'leader')));
    this.#gauge('stale', 'Whether its answers may lack the newest events', [], () =>
      plain(Number(loop.stale !== undefined)),
    );
    this.#gauge('commits_behind', 'Commits that this node has yet to adopt', [], () => {
      const { node, members } = health();
      return plain(members?.find((member) => member.node === node)?.behind);
    });
    this.#leadersGauge('members', 'The nodes that serve this network', ['role', 'ready'], () =>
      headcount(health()),
    );
    this.#leadersGauge('outlet_lag', 'Entries or commits that an outlet has yet to write', ['outlet'], () =>
      (health().outlets ?? []).map(({ name, lag }) => [{ outlet: name }, lag]),
    );
    this.#leadersGauge('outlet_failing', 'Whether an outlet has an error', ['outlet'], () =>
      (health().outlets ?? []).map(({ name, error }) => [{ outlet: name }, Number(error !== undefined)]),
    );
    this.#leadersGauge('open_conflicts', 'Open conflicts', ['kind'], () =>
      kindsOf(engine.rules).map((kind) => [{ kind }, engine.conflicts.open.hash('kind').keys(kind).size]),
    );
    this.#leadersGauge('waiting_events', 'Events that wait for a trip, a duty or a plan', [], () =>
      plain(engine.intake.waiting.size),
    );
    this.#leadersGauge('input_lag_records', 'Kafka records not yet stored; NaN while unknown', [], () =>
      plain(health().lag ?? Number.NaN),
    );
    this.#leadersGauge(
      'input_lost_records',
      'Kafka records that retention removed before they were read',
      [],
      () => plain(around.kafka?.source.status().lost),
    );
    this.#leadersGauge(
      'input_rewinds',
      'Times that a Kafka partition was read again from its start',
      [],
      () => plain(around.kafka?.source.status().rewinds),
    );
    this.#leadersGauge('outbox_lag_records', 'Changes not yet published to Kafka', [], () =>
      plain(around.kafka && loop.head.written.conflicts - loop.head.published.conflicts),
    );
    this.#leadersGauge(
      'feed_age_seconds',
      "The age of each feed's newest data; +Inf until there is some",
      ['feed'],
      () =>
        feeds()
          .filter(isLive)
          .map(({ name, age }) => [{ feed: name }, age ?? Infinity]),
    );
    this.#leadersGauge('feed_failing', 'Whether a feed has an error', ['feed'], () =>
      feeds().map(({ name, error }) => [{ feed: name }, Number(error !== undefined)]),
    );
  }

  /** Kafka has every change up to this one. */
  published(seq: number): void {
    while (this.#unpublished.length > 0 && this.#unpublished[0].seq <= seq) {
      this.#observe('kafka', this.#unpublished[0].received);
      this.#unpublished.shift();
    }
  }

  #count({ draft, batch, inputs, seconds }: Commit, toKafka: boolean): void {
    // What an earlier term left unpublished, another leader has published since.
    if (batch.head.epoch !== this.#epoch) this.#unpublished.length = 0;
    this.#epoch = batch.head.epoch;
    this.#commits.inc({ result: 'stored' });
    this.#commitSeconds.observe(seconds);
    this.#deadLetters.inc(draft.deadLetters.length);
    for (const { change } of draft.changes) this.#changes.inc({ change });

    const counts = new Map<string, Record<string, number>>();
    for (const { arrival, status } of draft.outcomes) {
      const byStatus = counts.get(arrival.event.type) ?? {};
      byStatus[status] = (byStatus[status] ?? 0) + 1;
      counts.set(arrival.event.type, byStatus);
    }
    for (const [type, byStatus] of counts) {
      for (const [status, count] of Object.entries(byStatus)) this.#events.inc({ type, status }, count);
    }

    if (draft.changes.length === 0 || inputs.length === 0) return;
    const received = inputs[0].receivedMilliseconds;
    this.#observe('websocket', received);
    if (toKafka && this.#unpublished.length < MAX_UNPUBLISHED) {
      this.#unpublished.push({ seq: batch.head.written.conflicts, received });
    }
  }

  #observe(sink: string, received: number): void {
    this.#publication.observe({ sink }, (performance.now() - received) / 1000);
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `omloop_${name}`, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, labelNames: string[]): Histogram {
    return new Histogram({
      name: `omloop_${name}`,
      help,
      labelNames,
      buckets: LATENCIES,
      registers: [this.registry],
    });
  }

  /** What is true of the network comes from its leader alone, so that it is counted, and alarms, once. */
  #leadersGauge(name: string, help: string, labelNames: string[], read: () => readonly Reading[]): void {
    this.#gauge(name, help, labelNames, () => (this.#health().role === 'leader' ? read() : undefined));
  }

  /** With no readings, a gauge without labels is 0. With `undefined`, it is absent. */
  #gauge(name: string, help: string, labelNames: string[], read: () => readonly Reading[] | undefined): void {
    new Gauge({
      name: `omloop_${name}`,
      help,
      labelNames,
      registers: [this.registry],
      collect() {
        const readings = read();
        this.reset();
        if (!readings) this.remove({});
        for (const [labels, value] of readings ?? []) this.set(labels, value);
      },
    });
  }
}

/** A node with a store of its own is its only member. */
function headcount(health: Health): Reading[] {
  const members: readonly Pick<Health, 'role' | 'ready'>[] = health.members ?? [health];
  return ['leader', 'follower'].flatMap((role) =>
    [true, false].map(
      (ready): Reading => [
        { role, ready: String(ready) },
        members.filter((member) => member.role === role && member.ready === ready).length,
      ],
    ),
  );
}
