import { spawnSync } from 'node:child_process';
import { networkInterfaces, tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { CACHE } from './packages.js';

/** Runs a program with an emptied environment, in a new network namespace that has only loopback. */
export function isolated(argv, options) {
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin`;
  const flags = process.getuid?.() === 0 ? '-n' : '-rn';
  return spawnSync('unshare', [flags, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...argv], {
    ...options,
    env: { PATH, TMPDIR: tmpdir(), CLIENTS: CACHE, CLIENTS_ISOLATED: '1', NO_COLOR: '1' },
  });
}

export function requireIsolation() {
  if (!process.env.CLIENTS_ISOLATED || Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('A real client may only run with no network. Use `npm run test:clients`.');
}
