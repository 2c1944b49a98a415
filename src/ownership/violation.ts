import { code } from '../base/quote.ts';
import { clip, codeList } from '../base/words.ts';
import type { Reach, WriteAction } from '../shell/effects.ts';
import type { Advice } from './advice.ts';
/** In the order in which they take precedence. */
export const COMMAND_RULES = [
  'tree-wide-command',
  'repo-wide-command',
  'host-wide-command',
  'command-outside-claim',
  'deploy-during-run',
  'stashing-commit-hook',
] as const;
export type CommandRule = (typeof COMMAND_RULES)[number];

/** What a command would do to the others. */
export type Harm =
  // `why` is the table's own account of it, if it has one.
  | { kind: 'reach'; reach: Exclude<Reach, 'commit'>; why?: string }
  | { kind: 'stashing-hook'; tool: string }
  | { kind: 'other-checkout'; does: 'runs' | 'writes'; home: string }
  | { kind: 'outside-claim'; action: WriteAction }
  | { kind: 'deploys-branch' | 'linked-dependencies' | 'unknown-path' | 'git-directory' | 'stages-everything' };

export type Violation = Harm & {
  rule: CommandRule;
  /** The offending simple command. */
  command: string;
  paths: string[];
  /** Or else `no-commits`, where the table's advice is to commit and a hook would make that harmful too. */
  advice?: Advice | 'no-commits';
  /** The caller has a worktree of its own. */
  inWorktree: boolean;
};

const REACHES = {
  tree: 'changes the whole tree, index or HEAD under the other agents',
  discard: 'discards every uncommitted change in the tree',
  install: 'replaces the dependencies that the other agents are running on',
  repo: 'changes what every worktree of the clone shares',
  host: 'reaches the other agents’ processes or containers',
  database: 'wipes a database that the other agents may be using',
  deploy: 'ships the working tree while other agents are writing to it',
};
const WRITES = {
  edit: 'rewrites',
  overwrite: 'writes',
  append: 'writes',
  delete: 'removes',
  restore: 'discards the changes in',
  stage: 'stages',
};

/** The harm, as a phrase that follows the command. `claim` names the claim that a write is outside of. */
export function describeHarm(violation: Violation, claim?: string): string {
  switch (violation.kind) {
    case 'reach':
      return violation.why ?? REACHES[violation.reach];
    case 'stashing-hook':
      return `starts ${violation.tool}, and that hides or resets the other agents’ uncommitted work`;
    case 'other-checkout':
      return `${violation.does === 'runs' ? 'runs in' : 'writes into'} a checkout that is not this agent’s`;
    case 'outside-claim':
      return `${WRITES[violation.action]} ${codeList(violation.paths.map((path) => clip(path, 120)))}${claim ? `, outside ${claim}` : ''}`;
    case 'deploys-branch':
      return 'ships one agent’s branch while others are still at work';
    case 'linked-dependencies':
      return 'installs through a link into another tree’s node_modules';
    case 'unknown-path':
      return 'writes to a path that cannot be worked out before it runs';
    case 'git-directory':
      return 'writes into git’s own directory';
    case 'stages-everything':
      return 'takes in every agent’s changes';
  }
}

const REPORT_IT = 'Leave it, and report what is needed to the dispatcher.';
const DEPLOY_LATER = 'Deploy after every agent has finished, from a clean checkout of a named commit.';

/** What to do instead. */
export function describeAdvice(violation: Violation): string {
  const { advice, kind, inWorktree } = violation;
  const orIsolate = (verb: string): string => (inWorktree ? '' : `, or ${verb} \`isolation: worktree\``);
  if (advice === 'no-commits' || kind === 'stashing-hook')
    return `Leave commits to the dispatcher${orIsolate('give this agent')}.`;
  if (advice) return advice.text;
  const byReach = {
    tree: `Leave it to the dispatcher${orIsolate('give this agent')}.`,
    discard: REPORT_IT,
    install: `Install before the others start, in an agent that they all come \`after\`${orIsolate('use')}.`,
    repo: 'Leave it to the dispatcher, before or after the run.',
    host: 'Stop only what you started, by its id: `kill "$pid"`.',
    database: 'Give this agent a database of its own and name it in `uses`, or leave the reset to the dispatcher.',
    deploy: DEPLOY_LATER,
  };
  switch (kind) {
    case 'reach':
      return byReach[violation.reach];
    case 'deploys-branch':
      return DEPLOY_LATER;
    case 'linked-dependencies':
      return byReach.install;
    case 'other-checkout':
      return `Work only inside ${code(violation.home)}.`;
    case 'unknown-path':
      return 'Spell the path out, or set the variable in the same command.';
    case 'git-directory':
      return 'Leave it, and report it to the dispatcher, who can clear a stale lock.';
    case 'outside-claim':
      return violation.action === 'overwrite' || violation.action === 'append'
        ? 'Put scratch output outside the repository, under /tmp. If the task needs this file, it must be claimed.'
        : REPORT_IT;
    case 'stages-everything':
      return REPORT_IT;
  }
}
