import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client, HazelcastJsonValue, Predicates } from 'hazelcast-client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../scratch.ts';
import { type HazelcastMember, hazelcastMembers, indexesOn, runWithHazelcast } from '../servers/hazelcast.ts';
import { eventually, numbers } from '../servers/witness.ts';
import { running, runningShuttle } from '../service/running.ts';
import { at, DATE, delay } from '../service/shuttle.ts';

// The tests share one cluster, and run in order: it starts with no member, and ends with two.
let members: HazelcastMember[];
beforeAll(async () => {
  members = await hazelcastMembers(3);
});
afterAll(() => Promise.all(members.map((member) => member.kill())));

const MAPS = ['units', 'trips', 'duties', 'conflicts'];
const json = (value) => new HazelcastJsonValue(JSON.stringify(value));
const sorted = (values) => Array.from(values, (value) => JSON.stringify(value)).sort();
const event = (type, fields) => ({ type, at: at('07:56'), ...fields });
const mirroring = (topicPrefix) => ({
  hazelcast: members.map(({ address }) => address).join(),
  hazelcastCluster: 'omloop',
  topicPrefix,
});
const statusOf = async (service) => (await service.get('/health/ready')).outlets[0];
const caughtUp = async (service) => expect(await statusOf(service)).toEqual({ name: 'hazelcast', lag: 0 });

/** An operator's application. */
async function reader(prefix: string, member = members[0]) {
  const client = await Client.newHazelcastClient({
    clusterName: 'omloop',
    network: { clusterMembers: [member.address], smartRouting: false },
    properties: { 'hazelcast.logging.level': 'OFF' },
  });
  onTestFinished(() => client.shutdown());
  const map = (name) => client.getMap<unknown, object>(`${prefix}.${name}`);
  const cursor = async () => (await map('mirror')).get('cursor');
  async function compareWith(service) {
    for (const name of MAPS) {
      const { entries } = await service.get(`/api/maps/${name}?limit=10000`);
      expect(sorted(await (await map(name)).values())).toEqual(sorted(entries));
    }
    expect(await cursor()).toMatchObject({ complete: true });
  }
  const agreesWith = (service) =>
    eventually(async () => {
      await caughtUp(service);
      await compareWith(service);
    });
  return { client, map, cursor, compareWith, agreesWith };
}

test('it detects while Hazelcast is down, says so once, and fills the cluster when it comes', async () => {
  const abandoned = await running(mirroring('abandoned'));
  await abandoned.stop();
  const service = await runningShuttle(mirroring('late'));
  await service.command([delay(10)]);
  expect(await service.conflicts()).toHaveLength(1);
  await eventually(async () =>
    expect(await statusOf(service)).toMatchObject({ lag: 6, error: expect.stringContaining('ECONNREFUSED') }),
  );
  await service.ready();

  await members[0].start();

  const { client, agreesWith } = await reader('late');
  await agreesWith(service);
  expect(service.logged.filter((line) => /"level":[45]0.*Hazelcast/.test(line))).toHaveLength(1);
  const names = (await client.getDistributedObjects()).map((object) => object.getName());
  expect(names.sort()).toEqual([...MAPS, 'mirror'].map((name) => `late.${name}`).sort());
});

test('each commit is in the maps by the time that the lag is 0', async () => {
  const service = await runningShuttle(mirroring('live'));
  const { map, cursor, compareWith, agreesWith } = await reader('live');
  await agreesWith(service);
  const trip = { trip: '3023', date: DATE };
  for (const change of [
    delay(10),
    event('trip.replatformed', { ...trip, call: 0, platform: '5b' }),
    event('duty.assigned', { duty: 'A1', date: DATE, unit: '9548' }),
    event('unit-type.set', { unitType: 'ICM4', carriages: 4, seats: 299 }),
    event('trip.cancelled', trip),
    event('trip.removed', trip),
    event('unit.removed', { unit: '9547' }),
  ]) {
    expect(await service.command([change])).toMatchObject({ status: 'applied' });
    await eventually(() => caughtUp(service));
    await compareWith(service);
  }
  expect(await (await map('trips')).keySet()).toEqual([`${DATE}/3020`]);
  const { stream } = await service.get('/api/conflicts');
  expect(await cursor()).toMatchObject({ stream, batch: expect.any(Number) });
});

test("the manual's Java program runs", async () => {
  const service = await runningShuttle(mirroring('omloop'));
  await service.command([delay(10)]);
  await (await reader('omloop')).agreesWith(service);
  const manual = await readFile(new URL('../../docs/hazelcast.md', import.meta.url), 'utf8');
  const program = join(scratchFolder(), 'LongUnits.java');
  await writeFile(program, /```java\n(.*?)```/s.exec(manual)[1]);

  const stdout = await runWithHazelcast(program, members[0].address, 'omloop');

  expect(stdout).toMatch(/"complete":true.*\n\[9547]\n.*"late-turnaround"/);
});

test('an idle mirror repairs a cleared map, a destroyed one, and stray writes', async () => {
  const service = await runningShuttle(mirroring('idle'));
  const { map, agreesWith } = await reader('idle');
  await agreesWith(service);
  for (const harm of [
    async () => (await map('trips')).clear(),
    async () => (await map('units')).destroy(),
    async () => (await map('conflicts')).set(7, json({ id: 'stray' })),
    async () => (await map('units')).set('9547', json({ unit: '9547', carriages: 1 })),
  ]) {
    await harm();
    await agreesWith(service);
  }
});

test('a new leader repairs what the last left or writes late, and yields to a later one', async () => {
  const first = await runningShuttle(mirroring('terms'));
  const { map, cursor, agreesWith } = await reader('terms');
  await agreesWith(first);
  await first.stop();
  const left = await cursor();
  const unmirrored = await running({ data: first.data });
  await unmirrored.command([event('unit.removed', { unit: '9548' }), delay(10)]);
  await unmirrored.stop();

  const second = await running({ ...mirroring('terms'), data: first.data });
  await agreesWith(second);

  await (await map('units')).set('9548', json({ unit: '9548' }));
  await (await map('mirror')).set('cursor', json(left));
  await agreesWith(second);
  expect((await cursor()).epoch).toBeGreaterThan(left.epoch);

  await eventually(async () => {
    await (await map('mirror')).set('cursor', json({ ...left, epoch: 99 }));
    expect((await statusOf(second)).error).toContain('a later leader');
  });
  await second.command([event('unit.set', { unit: '1' })]);
  await second.stop();
  expect(await (await map('units')).keySet()).toEqual(['9547']);
});

test('a frozen cluster holds nothing up, and a restarted one is rebuilt with its indexes', async () => {
  const [service, other] = [await runningShuttle(mirroring('restart')), await running(mirroring('other'))];
  const before = await reader('restart');
  await before.agreesWith(service);
  await before.client.shutdown();

  members[0].signal('SIGSTOP');
  await service.command([delay(10)]);
  expect(await service.conflicts()).toHaveLength(1);
  await other.stop();
  await members[0].kill();
  await members[0].start();

  await (await reader('restart')).agreesWith(service);
  const indexes = await indexesOn(
    members[0],
    MAPS.map((name) => `restart.${name}`),
  );
  expect(indexes).toHaveLength(16);
  expect(indexes).toContain('restart.units_sorted_carriages');
});

test("after the loss of one of three members, Hazelcast's predicate gives the same units as ours", async () => {
  const service = await running(mirroring('fleet'));
  const units = (from) =>
    numbers(600, from).map((unit) => event('unit.set', { unit, unitType: `T${Number(unit) % 7}` }));
  const types = numbers(7).map((n) =>
    event('unit-type.set', { unitType: `T${n}`, carriages: 1 + Number(n) }),
  );
  await service.command([...types, ...units(0)]);
  await Promise.all([members[1].start(), members[2].start()]);
  const { client, map, agreesWith } = await reader('fleet', members[1]);
  await eventually(() => expect(client.getCluster().getMembers()).toHaveLength(3));
  await agreesWith(service);

  // The mirror is connected to the first, which was the only one.
  await Promise.all([service.command(units(500)), members[0].kill()]);
  await service.command([event('unit-type.set', { unitType: 'T0', carriages: 6 })]);

  await eventually(() => expect(client.getCluster().getMembers()).toHaveLength(2));
  await agreesWith(service);
  const where = "carriages > 3 AND unitType != 'T5'";
  const ours = await service.get(`/api/maps/units?limit=10000&where=${encodeURIComponent(where)}`);
  const theirs = await (await map('units')).valuesWithPredicate(Predicates.sql(where));
  expect(ours.total).toBe(629);
  expect(sorted(theirs)).toEqual(sorted(ours.entries));
});
