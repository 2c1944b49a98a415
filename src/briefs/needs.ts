// The commands of a brief, spelt so that a harness can approve them beforehand, and all that it then has to approve.

import { unique } from '../base/collections.ts';
import { dirOf } from '../base/paths.ts';
import { shellWord } from '../base/quote.ts';
import type { Needs } from '../harnesses/harness.ts';
import { assignments } from './setting.ts';

interface Place {
  worktree?: { dir: string };
  env: Record<string, string>;
}

/** A harness approves each part of a command line by itself. Where quotes could hide the joints, it stays whole. */
const partsOf = (command: string): string[] =>
  /['"`$(\n]/.test(command) ? [command] : command.split(/(\s*(?:&&|\|\||[;|])\s*)/);

const isGit = (command: string): boolean => /^git /.test(command);

/** `cd … && git` and `export` would each need a person's approval. */
function placedParts(command: string, { worktree, env }: Place): string[] {
  const variables = Object.keys(env).length ? `${assignments(env)} ` : '';
  const withoutCd = partsOf(command).every((part, n) => n % 2 || isGit(part));
  return partsOf(command).map((part, n, all) => {
    if (n % 2 || (n && all[n - 1]?.trim() === '|') || /^(?:cd|for|if|while|export|[({])/.test(part)) return part;
    return isGit(part)
      ? worktree && withoutCd
        ? `git -C ${shellWord(worktree.dir)} ${part.slice(4)}`
        : part
      : variables + part;
  });
}

/** A command as an agent is to run it from anywhere. */
export function placed(command: string, place: Place): string {
  const text = placedParts(command, place).join('');
  return place.worktree && !text.startsWith('git -C ') ? `cd ${shellWord(place.worktree.dir)} && ${text}` : text;
}

export interface Needing {
  /** The shared tree, and the command that starts lint-briefs. Both are unknown outside a run. */
  root?: string;
  command?: string;
  gates: string[];
  /** Those whose own git an agent is told to ask for a baseline. */
  submodules?: string[];
  agents: (Place & { runs?: string[] })[];
}

const IN_ANY_TREE = [
  'git add',
  'git commit',
  'git show',
  'git status',
  'git diff',
  'git ls-files',
  'git grep',
  'grep -n',
  'xargs -0 grep',
];

export function needsOf({ root, command, gates, agents, submodules = [] }: Needing): Needs {
  const dirs = agents.flatMap(({ worktree }) => worktree?.dir ?? []);
  const simple = (parts: string[]): string[] =>
    parts.filter((_, n) => n % 2 === 0).map((part) => part.replace(/\s+\d?>&?\s*\S+/g, ''));
  const own = agents.flatMap((agent) =>
    [...(agent.runs ?? []), ...gates].flatMap((text) => [
      ...simple(partsOf(text)),
      ...simple(placedParts(text, agent)),
    ]),
  );
  const searches = root ? ['grep', 'ls-files'].map((verb) => `git -C ${shellWord(root)} ${verb}`) : [];
  return {
    commands: unique([
      ...(command ? [`${command} run`] : []),
      ...IN_ANY_TREE,
      ...searches,
      ...submodules.map((dir) => `git -C ${shellWord(dir)} show`),
      ...dirs.map((dir) => `git -C ${shellWord(dir)}`),
      ...own,
    ]).filter(Boolean),
    edits: [root ?? '.', ...dirs],
    outside: unique(dirs.map(dirOf)),
  };
}
