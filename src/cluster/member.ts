import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type * as api from '../../domain/api.ts';
import type { Shared } from '../../mapstore/cluster/shared.ts';
import type { HeadRow } from '../../mapstore/head.ts';
import { type Store, StoreError } from '../../mapstore/store.ts';
import type { Fork } from '../../mapstore/terms.ts';
import type { KafkaProbe } from '../../pipelines/kafka/probe.ts';
import { type Config, storeUrl } from '../config.ts';
import { reasonsOf, type Surroundings, trafficOf } from '../health.ts';
import { inTurn } from '../in-turn.ts';
import { kafkaSettings } from '../kafka-settings.ts';
import type { Leadership } from '../leadership.ts';
import type { Input } from '../loop/input.ts';
import type { Loop } from '../loop/loop.ts';
import { InDoubt, Unavailable } from '../loop/queue.ts';
import { OPENING } from '../opening.ts';
import type { Term } from '../term.ts';
import { follow } from './follower.ts';
import { Heart } from './heart.ts';
import { type Identity, identityOf } from './identity.ts';
import { Letters } from './letters.ts';
import { type MemberState, rankOf, Succession } from './succession.ts';

const POLL_MILLISECONDS = 50;

/** How long a node may be behind the store, and how long beyond the lease without a leader, before it is stale. */
const PATIENCE_MILLISECONDS = 3000;

interface Parts {
  readonly config: Config;
  readonly loop: Loop;
  readonly store: Store;
  readonly shared: Shared;
  readonly term: Term;
  readonly around: Surroundings;
  readonly log: Logger;
}

/** One of the nodes that share a store. It follows the one that holds the lease, and takes over when that lapses. */
export class Member implements Leadership {
  readonly failed: Promise<Error>;
  /** Whether it should lead rather than the others. The spread of networks sets this. */
  isPreferred = false;
  readonly #id = randomUUID();
  readonly #parts: Parts;
  readonly #letters: Letters;
  readonly #succession = new Succession();
  readonly #step = inTurn(() => this.#attemptStep());
  #identity: Identity | undefined;
  #heart: Heart | undefined;
  #probe: KafkaProbe | undefined;
  #lease: HeadRow | undefined;
  #roll = new Map<string, MemberState>();
  #inTerm = false;
  /** In this term, the commands that were passed on have been seen to, so that no newer one overtakes them. */
  #hasReceived = false;
  /** One of which the database was seen to lose commits, as when it fails over to a standby that lagged. */
  #brokenStream: string | undefined;
  /** What the archive or Kafka has shown in this term, where no node was running to see that. */
  #loss: { readonly fork?: Fork } | undefined;
  #stopped = false;
  #failure: string | undefined;
  /** Since when it has been trying to get level with the store. */
  #behindSince: number | undefined = -Infinity;
  #fail: (error: Error) => void = () => {};

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#letters = new Letters(parts.shared.inbox, parts.loop);
    this.failed = new Promise((resolve) => {
      this.#fail = resolve;
    });
    parts.loop.on('fatal', (error) => error instanceof StoreError || this.#fail(error));
    parts.loop.on('fork', (fork) => {
      this.#loss = { fork: fork ?? this.#loss?.fork };
    });
  }

  get node(): string | undefined {
    return this.#identity?.node;
  }

  get leader(): MemberState | undefined {
    return this.#roll.get(this.#lease?.holder ?? '');
  }

  async start(url: string): Promise<void> {
    const { config, log } = this.#parts;
    this.#identity = identityOf(config, url);
    if (config.kafka.length > 0)
      this.#probe = new (await import('../../pipelines/kafka/probe.ts')).KafkaProbe(
        kafkaSettings(config),
        log,
      );
    const leaseMilliseconds = this.#leaseMilliseconds;
    this.#heart = new Heart(
      { url: storeUrl(config), network: config.network, id: this.#id, leaseMilliseconds },
      this.#fail,
    );
    await this.#heart.started;
    await this.#step();
    void this.#poll();
  }

  async submit(command: Input): Promise<void> {
    const { loop } = this.#parts;
    if (loop.isLeading && this.#hasReceived) {
      try {
        return await loop.submit(command);
      } catch (error) {
        if (error instanceof InDoubt) return this.#letters.send(command, true);
        if (loop.isLeading || !(error instanceof Unavailable)) throw error;
      }
    } else {
      const reason = this.#standby() ?? this.#failure ?? this.#leaderless();
      if (reason) throw new Unavailable(reason);
    }
    await this.#letters.send(command);
  }

  noteDelivered(address: string, command: string): void {
    const { loop } = this.#parts;
    if (loop.isLeading) loop.commands.noteDelivered(address, command);
    else if (!this.#standby()) this.#letters.sendDelivered(address, command);
  }

  async catchUp(): Promise<void> {
    if (!this.unready())
      await Promise.race([this.#step(), sleep(PATIENCE_MILLISECONDS, undefined, { ref: false })]);
  }

  unready(): string | undefined {
    const isBehind = performance.now() - (this.#behindSince ?? Infinity) > PATIENCE_MILLISECONDS;
    return this.#failure ?? (isBehind ? 'catching up with the store' : undefined);
  }

  doubt(): string | undefined {
    return this.unready() ?? this.#leaderless();
  }

  /** The leader comes first. */
  members(): api.Member[] {
    const { loop } = this.#parts;
    const newest = Math.max(loop.head.batch, this.#lease?.head.batch ?? 0);
    const all = new Map(this.#roll);
    if (this.#identity) all.set(this.#id, this.#state());
    return Array.from(all, ([id, { node, url, site, version, ready, reasons = [], batch }]): api.Member => {
      const leads = id === this.#lease?.holder;
      const behind = leads ? 0 : Math.max(0, newest - batch);
      const role = leads ? 'leader' : 'follower';
      return { node, url, site, version, role, ready: ready && reasons.length === 0, behind };
    }).sort((a, b) => b.role.localeCompare(a.role) || a.node.localeCompare(b.node));
  }

  /** Hands the lease over at once. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.#letters.close();
    await Promise.race([this.#step(), sleep(PATIENCE_MILLISECONDS, undefined, { ref: false })]);
    await Promise.all([this.#endTerm(), this.#probe?.stop()]);
    await this.#heart?.stop();
    const { lease, members } = this.#parts.shared;
    // If the store cannot be told, the lease lapses by itself.
    if (!this.#standby()) await Promise.allSettled([lease.resign(this.#id), members.leave(this.#id)]);
  }

  get #leaseMilliseconds(): number {
    return Math.round(1000 * this.#parts.config.lease);
  }

  #standby(): string | undefined {
    const { site } = this.#parts.config;
    const active = this.#lease?.site ?? site;
    return active === site
      ? undefined
      : `site ${site} is a standby for site ${active}, and only serves reads`;
  }

  #leaderless(): string | undefined {
    const vacant = this.#succession.vacantFor(performance.now());
    return vacant > PATIENCE_MILLISECONDS && !this.#parts.loop.isLeading ? 'no node leads' : undefined;
  }

  #state(): MemberState {
    const { loop, around } = this.#parts;
    return {
      ...(this.#identity as Identity),
      ready: !this.#stopped && !this.unready(),
      rank: rankOf(this.#probe?.reaches ?? true, this.isPreferred),
      batch: loop.head.batch,
      ...(this.#inTerm && {
        traffic: trafficOf(around),
        lagging: around.kafka?.lagging(),
        reasons: reasonsOf(loop, around),
      }),
    };
  }

  async #poll(): Promise<void> {
    const tell = setInterval(
      () => this.#heart?.tell(this.#standby() || !this.#lease ? undefined : this.#state()),
      100,
    );
    while (!this.#stopped) await sleep(POLL_MILLISECONDS).then(this.#step);
    clearInterval(tell);
  }

  async #attemptStep(): Promise<void> {
    if (this.#stopped || !this.#identity) return;
    const { log } = this.#parts;
    try {
      await this.#takeStep();
      if (this.#failure) log.info('the store is available again');
      this.#failure = undefined;
    } catch (error) {
      if (!(error instanceof StoreError || error instanceof Unavailable || error instanceof InDoubt))
        return this.#fail(error as Error);
      if (!this.#failure) log.error({ reason: error.message }, 'cannot follow or lead');
      this.#failure = `the store is not available: ${error.message}`;
    }
  }

  async #takeStep(): Promise<void> {
    const { config, loop, store, shared, log } = this.#parts;
    this.#behindSince ??= performance.now();
    const known = loop.head;
    let lease = await this.#survey();
    if (lease.head.stream === known.stream && lease.head.batch < known.batch)
      this.#brokenStream = known.stream;
    if (lease.head.stream === this.#brokenStream && !this.#standby()) {
      log.error(
        { from: lease.head.batch, to: known.batch },
        'the database has lost commits, so a new stream begins',
      );
      await this.#endTerm();
      await store.beginStream(lease.head, OPENING);
      return;
    }
    const loss = this.#loss;
    if (loss) {
      await this.#endTerm();
      // If this fails, the next leader finds the fork again.
      return store.beginStream(loop.head, OPENING, loss.fork);
    }
    const isOurs = lease.holder === this.#id;
    const yields = isOurs && this.#succession.mustYield(performance.now());
    if (this.#inTerm && (yields || !isOurs || !loop.isLeading)) {
      log[yields ? 'info' : 'warn'](
        { leader: this.leader?.node },
        yields ? 'handing over' : 'lost the lease',
      );
      await this.#endTerm();
    }
    if (!this.#inTerm) await follow(loop, store, shared.commits, lease.head);
    this.#behindSince = undefined;

    if (this.#stopped || this.#standby()) return;
    if (!this.#inTerm) {
      // An epoch is led once, since a commit from an earlier term may still be in doubt.
      if (isOurs) await shared.lease.resign(this.#id);
      else if (this.#succession.mayClaim(performance.now())) {
        this.#heart?.tell(this.#state());
        if (!this.#roll.has(this.#id))
          await shared.members.renew(this.#id, this.#state(), this.#leaseMilliseconds);
        await shared.lease.claim(this.#id, config.site, lease.head.epoch);
        lease = await this.#survey();
        if (lease.holder === this.#id) await this.#beginTerm(lease);
      }
    }
    if (loop.isLeading && (await this.#letters.receive())) this.#hasReceived = true;
  }

  async #survey(): Promise<HeadRow> {
    const { lease, members } = this.#parts.shared;
    const row = await lease.read();
    this.#roll = await members.present();
    this.#lease = row;
    this.#succession.note(
      this.#state(),
      this.#roll.values(),
      !this.leader && row.holder !== this.#id,
      performance.now(),
    );
    return row;
  }

  async #beginTerm({ head }: HeadRow): Promise<void> {
    const { loop, store, shared, term, log } = this.#parts;
    await follow(loop, store, shared.commits, head);
    // A node that stalled here has a successor already, and must not set its own head back.
    if (this.#stopped || loop.head.batch > head.batch) return;
    this.#inTerm = true;
    this.#hasReceived = false;
    try {
      await term.begin(head);
      log.info({ epoch: head.epoch }, 'leading');
    } catch (error) {
      await this.#endTerm();
      throw error;
    }
  }

  async #endTerm(): Promise<void> {
    if (!this.#inTerm) return;
    this.#inTerm = false;
    await this.#parts.term.end();
    this.#loss = undefined;
  }
}
