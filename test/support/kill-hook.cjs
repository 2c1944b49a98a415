// Preloaded into the command: kills it just before its nth change to the disk or call of git.
const fs = require('node:fs');
const processes = require('node:child_process');

let left = Number(process.env.KILL_AFTER);
let depth = 0;
const isChange = (args) =>
  !Array.isArray(args[1]) || /^(?:worktree|merge|reset|clean|commit|update-ref)$/.test(args[1][0]);

for (const [module, names] of [
  [fs, ['appendFileSync', 'writeFileSync', 'renameSync', 'rmSync', 'copyFileSync']],
  [processes, ['spawnSync', 'execFile', 'spawn']],
]) {
  for (const name of names) {
    const original = module[name];
    module[name] = (...args) => {
      if (!depth && isChange(args) && left-- === 0) process.kill(process.pid, 'SIGKILL');
      depth += 1;
      try {
        return original(...args);
      } finally {
        depth -= 1;
      }
    };
  }
}
