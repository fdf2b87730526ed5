import { expect, test } from 'vitest';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import { validatorOf } from '../documents/validators.ts';
import { running } from '../service/running.ts';
import { figuresOf } from './ask.ts';
import { comparable, plainCount } from './plain-count.ts';

const seconds = (time: string) => Date.parse(time) / 1000;

test('the figures of a simulated day are those of a plain count, while it runs and after a restart', async () => {
  const simulation = simulate({ seed: 3, scale: 0.05 });
  const parts = Map.groupBy(simulation.live(), ({ at }) => Math.floor(seconds(at) / 180)).values();
  const service = await running({ archive: 'off' });
  const stream = await service.listen();
  const heard = [];

  async function expectCounted(hours: number) {
    const figures = await figuresOf(service, `hours=${hours}`);
    const now = heard.at(-1).time;
    const from = Math.floor(now / 900) * 900 + 900 - 3600 * hours;
    expect([figures.now, figures.windows[0].start].map(seconds)).toEqual([now, from]);
    expect(comparable(figures)).toEqual(plainCount(heard, from, now));
    return figures;
  }

  for (const events of [[...simulation.plan()], ...parts]) {
    expect((await service.post('/api/events', events)).status).toBe(202);
    await stream.heard();
    const changes = stream.messages.splice(0).filter(({ change }) => change);
    heard.push({ time: seconds(events.at(-1).at), events, changes });
    if (heard.length % 37 === 0) await expectCounted(3);
  }
  const figures = await expectCounted(24);
  const { arrivals, under3, under5, resolved, overtaken } = figures.total;
  expect(Math.min(under3, under5 - under3, arrivals - under5, resolved, overtaken)).toBeGreaterThan(0);
  expect(figures.unitTypes.length).toBeGreaterThan(0);
  for (const rows of [figures.lines, figures.stations]) {
    const shares = rows.map((row) => row.under3 / row.arrivals);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  }
  const faults = validatorOf(await service.get('/api/openapi.json'));
  const schema = [
    'paths',
    '/api/figures',
    'get',
    'responses',
    '200',
    'content',
    'application/json',
    'schema',
  ];
  expect(faults(figures, ...schema)).toEqual([]);

  await service.stop();
  expect(await figuresOf(await running({ data: service.data, archive: 'off' }))).toEqual(figures);
});
