import type { Archive } from '../../pipelines/archive/archive.ts';
import type { Config } from '../config.ts';

export async function reportDaily(_config: Config, _archive: Archive, _today: string): Promise<void> {}
