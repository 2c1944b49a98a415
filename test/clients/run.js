// Drives the real clients against a mock model. Usage: npm run test:clients [-- client… vitest's options…]
import { fileURLToPath } from 'node:url';
import { isolated } from './driver/isolation.js';
import { install, PACKAGES } from './driver/packages.js';

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith('-'));
const options = firstOption < 0 ? [] : args.splice(firstOption);
// A name is the start of a test file's, whose first word is the client.
const names = args.length ? args : Object.keys(PACKAGES);
const clients = new Set(names.map((name) => name.split(/[-.]/)[0]));
for (const client of clients) {
  if (Object.hasOwn(PACKAGES, client)) continue;
  console.error(`There is no client "${client}". Choose from ${Object.keys(PACKAGES).join(', ')}.`);
  process.exit(2);
}

const trial = isolated(['true'], { encoding: 'utf8' });
if (trial.status !== 0) {
  console.error(
    `SKIPPED: no real client was run. They run only in a network namespace, which needs Linux, \`unshare\` and \`ip\`, and none could be made: ${trial.error?.message ?? trial.stderr.trim()}`,
  );
  process.exit(0);
}

for (const client of clients) install(client);
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/clients/vitest.config.js'];
const { status } = isolated([process.execPath, ...vitest, ...names.map((name) => `test/clients/${name}`), ...options], {
  cwd: fileURLToPath(new URL('../..', import.meta.url)),
  stdio: 'inherit',
});
process.exit(status ?? 1);
