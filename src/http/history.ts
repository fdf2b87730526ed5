import { Router } from 'express';
import type { PastParts } from './past.ts';

export function historyRoutes(_parts: PastParts): Router {
  return Router();
}
