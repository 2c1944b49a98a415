// Times making and removing eight worktrees, beside the bare git commands.
// Usage: node bench/worktrees.mjs <repository>. It is cloned first.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, BIN, git, report, scratch } from './support.mjs';

const cwd = join(scratch, 'clone');
git(scratch, 'clone', '-q', '--shared', process.argv[2], cwd);
const agents = Array.from({ length: 8 }, (_, n) => ({ id: `a${n}`, task: 'Write the page.', owns: `notes/${n}.md` }));
writeFileSync(join(cwd, 'dispatch.json'), JSON.stringify({ isolation: 'worktree', agents }));

const script = (lines) => ({ cwd, accept: [0], command: ['sh', '-ec', lines.join('\n')] });
const medians = alternate(
  {
    'git worktree add, remove; git branch -d': script([
      ...agents.map(({ id }) => `git worktree add -q -b ${id} ../bare/${id}`),
      ...agents.map(({ id }) => `git worktree remove ../bare/${id}; git branch -q -d ${id}`),
    ]),
    'run start; run end': script([`node ${BIN} run start`, `node ${BIN} run end | grep -q 'Removed 8 worktrees'`]),
  },
  7,
);
report(`${git(cwd, 'ls-files').split('\n').length - 1} files`, medians, Object.keys(medians)[0]);
