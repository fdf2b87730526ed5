import type { UserConfig } from 'vite';

export default { build: { outDir: '../dist/web', emptyOutDir: true } } satisfies UserConfig;
