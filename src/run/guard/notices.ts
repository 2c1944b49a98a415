// What an agent is told beside a call that passes.

import { posix } from 'node:path';
import { type KindsOf, wordWith } from '../../base/kinds.ts';
import { child, isWithin } from '../../base/paths.ts';
import { code, shellWord } from '../../base/quote.ts';
import { codeList } from '../../base/words.ts';
import { realPath } from '../../repo/checkout.ts';
import { type Of, type Verb, verbsOf } from '../outcomes/verb.ts';

const NOTICES = {
  greeting: (_: object) =>
    'Other agents work in this tree too. Read earlier content with `git show HEAD:<path>`. Never use `git stash`, `git reset`, `git checkout -- .` or `git clean`: they take everyone’s work. Stage, commit and format only your own files, by name. Other changes in `git status` are someone else’s: leave them. If a check fails on a file that is not yours, report that; do not fix it.',
  'peer-in-file': (o: { path: string; agents: string[] }) =>
    `${codeList(o.agents)} ${o.agents.length > 1 ? 'have' : 'has'} unsaved changes in ${code(o.path)} too. Keep to small edits there, leave those lines, and do not restore or rewrite the file.`,
  // `typed` are the same paths as seen from the caller's directory.
  'work-lost': (o: { paths: string[]; typed: string[]; sure: boolean }, verb: Verb) =>
    `Your changes to ${codeList(o.paths, 6)} are gone from the working tree${o.sure ? '' : ', though that may have been meant'}. To put them back, run ${verb(`recover ${o.typed.slice(0, 20).map(shellWord).join(' ')}`)}.`,
  'files-wanted': (o: Of<{ by: string; paths: string[]; typed: string[] }>, verb: Verb) =>
    `${code(o.by)} needs ${codeList(o.paths, 6)}, which you hold. As soon as you have finished there, run ${verb(`release ${o.agent} ${o.typed.map(shellWord).join(' ')}`)}.`,
  'files-free': (o: Of<{ paths: string[]; typed: string[] }>, verb: Verb) =>
    `Nobody holds ${codeList(o.paths, 6)} any longer. If you still need that, run ${verb(`grant ${o.agent} ${o.typed.map(shellWord).join(' ')}`)}.`,
  'turn-not-ended': (o: Of, verb: Verb) =>
    `You have not ended your turn, and others may be waiting for it. If your work is complete, run ${verb(`done ${o.agent} --changed <path> … --note "<what the dispatcher should know>"`)}. If it is not, or you cannot run that, say so in your report.`,
};
export type Notice = KindsOf<typeof NOTICES>;

export const wordNotice = (notice: Notice, command: string): string => wordWith(NOTICES, notice, verbsOf(command));

/** A path of a checkout as a caller can type it. */
export function typedFrom(cwd: string | undefined, root: string, path: string): string {
  const here = cwd === undefined ? undefined : realPath(cwd);
  const typed = here && isWithin(root, here) ? posix.relative(here, child(root, path)) : child(root, path);
  return typed.startsWith('-') ? `./${typed}` : typed;
}
