import { Router } from 'express';
import type { PastParts } from './past.ts';

export function figureRoutes(_parts: PastParts): Router {
  return Router();
}
