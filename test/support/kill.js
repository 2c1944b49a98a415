import { BIN, ROOT } from './repo.js';

/** Runs the command, and kills it after so many of its writes. Returns whether it got that far. */
export const killedAfter = (repo, writes, args) =>
  repo.spawn(process.execPath, ['-r', `${ROOT}test/support/kill-hook.cjs`, BIN, ...args], {
    env: { KILL_AFTER: writes },
  }).signal === 'SIGKILL';
