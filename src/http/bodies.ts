import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import type { User } from '../access/roles.ts';
import { Problem } from './problem.ts';
import { Quota } from './quota.ts';

const SMALL_BYTES = 2 ** 20;
export const MAX_SMALL_BODIES = 256;
export const MAX_LARGE_BODIES = 16;

/** Reads bodies, of which each user may have only so many under way. */
export class Bodies {
  readonly #small = new Quota(MAX_SMALL_BODIES, 'bodies under way');
  readonly #large = new Quota(MAX_LARGE_BODIES, 'bodies of over 1 MiB, or of unknown size, under way');

  async read(user: User, request: Request, response: Response, limit: number): Promise<Uint8Array> {
    const { 'content-length': length, 'content-encoding': compressed } = request.headers;
    // Express would first wait for all of it.
    if (Number(length) > limit) throw tooLarge(limit);
    const release = (Number(length) <= SMALL_BYTES && !compressed ? this.#small : this.#large).take(user);
    response.once('close', release);
    try {
      await promisify(express.raw({ type: () => true, limit }))(request, response);
    } catch (error) {
      throw (error as Problem).status === 413 ? tooLarge(limit) : error;
    } finally {
      release();
    }
    return request.body ?? new Uint8Array();
  }
}

function tooLarge(limit: number): Problem {
  return new Problem('too-large', `this body may be ${limit / 2 ** 20} MiB at most`);
}
