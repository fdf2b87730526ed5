import { type Response, Router } from 'express';
import { Problem } from './problem.ts';

/** Serves the API's own descriptions, so mount it at the root. Each is loaded and built when first asked for. */
export function documentRoutes(): Router {
  const built = new Map<string, string>();

  function send(response: Response, name: string, build: () => object): void {
    response.type('json').send(built.getOrInsertComputed(name, () => JSON.stringify(build())));
  }

  return Router()
    .get('/api/openapi.json', async (_, response) => {
      send(response, 'openapi', (await import('../documents/openapi.ts')).openApi);
    })
    .get('/api/asyncapi.json', async (_, response) => {
      send(response, 'asyncapi', (await import('../documents/asyncapi.ts')).asyncApi);
    })
    .get('/api/schemas/:file', async ({ params: { file } }, response) => {
      const { jsonSchema, SCHEMA_FILES } = await import('../documents/json-schemas.ts');
      const name = SCHEMA_FILES.get(file);
      if (!name) {
        throw new Problem(
          'not-found',
          `there is no such schema; the schemas are ${[...SCHEMA_FILES.keys()].join(', ')}`,
        );
      }
      send(response, file, () => jsonSchema(name));
    });
}
