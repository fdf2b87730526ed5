import type { UserConfig } from 'vite';

// One file on purpose: a part that was loaded late would be missing just when the service is down.
export default {
  // A network's page is served under its own path.
  base: './',
  build: { outDir: '../dist/web', emptyOutDir: true, chunkSizeWarningLimit: 900 },
} satisfies UserConfig;
