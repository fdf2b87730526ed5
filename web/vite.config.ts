import type { UserConfig } from 'vite';

// One file on purpose: a part that was loaded late would be missing just when the service is down.
export default {
  build: { outDir: '../dist/web', emptyOutDir: true, chunkSizeWarningLimit: 800 },
} satisfies UserConfig;
