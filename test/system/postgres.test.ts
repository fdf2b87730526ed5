import { afterAll, beforeAll } from 'vitest';
import { storeContract } from '../mapstore/contract.ts';
import { startPostgres, type TestPostgres } from '../servers/postgres.ts';

let postgres: TestPostgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.close());

storeContract(() => postgres.freshUrl());
