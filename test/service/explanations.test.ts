import { expect, test } from 'vitest';
import { runningShuttle } from './running.ts';
import { delay } from './shuttle.ts';

test('an open conflict shows its working in a known language', async () => {
  const { command, conflicts, get, request } = await runningShuttle();
  await command(delay(10));
  const [{ id, message }] = await conflicts();
  const path = `/api/conflicts/${id}/explanation`;

  expect(await get(path)).toMatchObject({ language: 'en', message });
  expect(await get(`${path}?lang=nl`)).toMatchObject({
    language: 'nl',
    message: expect.stringContaining('keertijd'),
    reports: [{ text: expect.stringContaining('10 min vertraging') }],
  });
  expect((await request(`${path}?lang=fr`)).status).toBe(400);

  await command(delay(0));
  expect((await request(path)).status).toBe(404);
});
