import { defineConfig } from 'vitest/config';
import ordinary from '../../vitest.config.js';

export default defineConfig({
  test: { ...ordinary.test, include: ['test/clients/*.test.js'], exclude: [], fileParallelism: false },
});
