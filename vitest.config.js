import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The tests wait on real processes, so a busy machine must not fail them.
  test: {
    include: ['test/**/*.test.js'],
    maxWorkers: '100%',
    exclude: ['test/clients/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    globalSetup: 'test/support/setup.js',
  },
});
