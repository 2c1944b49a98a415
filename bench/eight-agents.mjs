import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { git } from './support.mjs';

/** Writes a manifest into a fresh checkout, in which eight agents own five sources each. */
export async function planEightAgents(cwd) {
  // Git reads every file that is as new as the index, until a later status has refreshed that.
  await setTimeout(1100);
  git(cwd, 'status');
  const files = git(cwd, 'ls-files', '-z').split('\0').slice(0, -1);
  const sources = files.filter((file) => /src\/[\w/-]+\.ts$/.test(file));
  const agents = Array.from({ length: 8 }, (_, n) => ({
    id: `a${n}`,
    task: 'Fix the error handling.',
    owns: sources.slice(n * 5, n * 5 + 5),
    allow: [{ rule: 'shared-test', reason: 'Only timed.' }],
  }));
  writeFileSync(join(cwd, 'dispatch.json'), JSON.stringify({ agents }));
  return { files, sources, agents };
}
