import { anyHolds, holds, isFileGlob, type PathSet } from '../base/globs/glob.ts';
import { commonPath } from '../base/globs/intersect.ts';
import { child, isAbsolute, isWithin } from '../base/paths.ts';
import { code, shellWord } from '../base/quote.ts';
import { clip, list } from '../base/words.ts';
import type { RepoView } from '../repo/repo.ts';
import type { Effect, EffectOf } from '../shell/effects.ts';
import { engulfs, filesReached, plainlyWithin, type Reached, reachedBy, sampleOf } from '../shell/targets.ts';

/** In the order in which they take precedence. */
const RULES = [
  'tree-wide-command',
  'repo-wide-command',
  'host-wide-command',
  'command-outside-claim',
  'deploy-during-run',
  'stashing-commit-hook',
] as const;
export type CommandRule = (typeof RULES)[number];

/** Who runs a command, and beside whom. */
export interface Scope {
  /** The tree that the agent works in. */
  view: RepoView;
  claims: readonly PathSet[];
  /** The claims of the writers that run beside it. */
  siblings: readonly PathSet[];
  worktree: boolean;
  /** Nobody else works in its tree meanwhile. */
  alone: boolean;
  /** Directories that hold the clone's other checkouts. */
  otherCheckouts: readonly string[];
  /** It has a database to itself. */
  ownDatabase?: boolean;
  /** The tool, if any, that hides uncommitted work while a commit's hooks run. */
  stashingHook(): string | undefined;
  /** The files to name in a replacement. Default: its claims. */
  examples?: readonly PathSet[];
  /** Refusals that do not count. */
  allows?(refusal: Refusal): boolean;
}

export interface Refusal {
  rule: CommandRule;
  /** The offending simple command. */
  command: string;
  /** The harm, as a phrase that follows the command. */
  why: string;
  instead: string;
  paths: string[];
  /** It reaches into another checkout of the clone. */
  otherCheckout?: boolean;
}

/** Ignored, yet every agent in the tree depends on them. */
const SHARED_ENVIRONMENT = /^(?:.*\/)?(?:node_modules(?!\/\.(?:cache|vite))|\.?venv|\.env)(?:\/|$)/;
/** Ends the reason for a write that is not the agent's to make. A run words it by who the caller is. */
export const OUTSIDE_CLAIM = ', outside the agent’s claim';

const REPORT_IT = 'Leave it, and report what is needed to the dispatcher.';
const READ_BASELINE =
  'Read earlier content with `git show HEAD:{file}`; undo only your own edits, with `git restore -- {files}`.';
const DEFAULT_WHY = {
  tree: 'changes the whole tree, index or HEAD under the other agents',
  discard: 'discards every uncommitted change in the tree',
  install: 'replaces the dependencies that the other agents are running on',
  repo: 'changes what every worktree of the clone shares',
  host: 'reaches the other agents’ processes or containers',
  database: 'wipes a database that the other agents may be using',
  deploy: 'ships the working tree while other agents are writing to it',
};
const DEFAULT_INSTEAD = {
  tree: 'Leave it to the dispatcher, or give this agent `isolation: worktree`.',
  discard: READ_BASELINE,
  install: 'Install before the others start, in an agent that they all come `after`, or use `isolation: worktree`.',
  repo: 'Leave it to the dispatcher, before or after the run.',
  host: 'Stop only what you started, by its id: `kill "$pid"`.',
  database: 'Give this agent a database of its own and name it in `uses`, or leave the reset to the dispatcher.',
  deploy: 'Deploy after every agent has finished, from a clean checkout of a named commit.',
};

const LEAVE_COMMITS = 'Leave commits to the dispatcher, or give this agent `isolation: worktree`.';

const hookInTheWay = (scope: Scope): string | undefined =>
  scope.worktree || scope.alone ? undefined : scope.stashingHook();

const MOST_EXAMPLES = 3;

/** Fills in the agent's own files; with none to name, drops the advice that needs them. */
function advise(template: string, scope: Scope, only?: string[]): string {
  if (template.includes('`git commit') && hookInTheWay(scope)) return LEAVE_COMMITS;
  if (!template.includes('{file'))
    return scope.worktree ? template.replace(/,? or [^,.]*`isolation: worktree`/, '') : template;
  const own = (scope.examples ?? scope.claims)
    .slice(0, 20)
    .flatMap((set) => filesReached({ sets: [set] }, scope.view))
    .filter((file) => !only || only.some((extension) => file.endsWith(`.${extension}`)))
    .slice(0, MOST_EXAMPLES + 1)
    .map((file) => shellWord(file.startsWith('-') ? `./${file}` : file));
  const rest = own.length > MOST_EXAMPLES && template.includes('{files}') ? ' Name your other files likewise.' : '';
  if (own.length)
    return (
      template
        .replaceAll('{files}', () => own.slice(0, MOST_EXAMPLES).join(' '))
        .replaceAll('{file}', () => own[0] as string) + rest
    );
  const general = template
    .replaceAll('{file}', () =>
      scope.view.kind('README.md') ? 'README.md' : shellWord(scope.view.filesUnder('')[0] ?? 'README.md'),
    )
    .split(/(?<=[.;]) /)
    .filter((part) => !part.includes('{files}'));
  return general.join(' ').replace(/;$/, '.') || REPORT_IT;
}

function refusal(rule: CommandRule, effect: Effect, why: string, instead: string, paths: string[] = []): Refusal {
  return { rule, command: effect.command, why, instead, paths };
}

function judgeReach(effect: EffectOf<'reach'>, scope: Scope): Refusal | undefined {
  const { reach } = effect;
  if (reach === 'commit') {
    const hook = isAbsolute(scope.view.real(effect.cwd ?? '')) ? undefined : hookInTheWay(scope);
    const why = `starts ${hook}, and that hides or resets the other agents’ uncommitted work`;
    return hook ? refusal('stashing-commit-hook', effect, why, LEAVE_COMMITS) : undefined;
  }
  const refuse = (rule: CommandRule, why = effect.why ?? DEFAULT_WHY[reach]): Refusal =>
    refusal(rule, effect, why, advise(effect.instead ?? DEFAULT_INSTEAD[reach], scope));
  if (reach === 'host') return refuse('host-wide-command');
  if (reach === 'database')
    return scope.ownDatabase || !scope.siblings.length ? undefined : refuse('host-wide-command');

  const where = scope.view.real(effect.cwd ?? '');
  if (isAbsolute(where)) {
    // Some other clone is the agent's own business.
    if (!scope.otherCheckouts.some((dir) => isWithin(dir, where))) return undefined;
    if (reach === 'repo') return refuse('repo-wide-command');
    return { ...refuse('repo-wide-command', 'runs in a checkout that is not this agent’s'), otherCheckout: true };
  }
  if (reach === 'repo') return refuse('repo-wide-command');
  if (reach === 'deploy')
    return scope.siblings.length
      ? refuse(
          'deploy-during-run',
          scope.worktree ? 'ships one agent’s branch while others are still at work' : undefined,
        )
      : undefined;
  if (scope.worktree) {
    const linked = reach === 'install' && isAbsolute(scope.view.real('node_modules'));
    return linked ? refuse('repo-wide-command', 'installs through a link into another tree’s node_modules') : undefined;
  }
  return scope.alone && reach !== 'discard' ? undefined : refuse('tree-wide-command');
}

/** The paths that a write reaches and that are not the agent's. */
function trespass(reached: Reached, { action }: EffectOf<'write'>, scope: Scope): string[] {
  const { view, claims, siblings } = scope;
  const mayWrite = (path: string): boolean => anyHolds(claims, path);
  const isShared = (path: string): boolean => SHARED_ENVIRONMENT.test(path) && !scope.worktree && !scope.alone;
  const ignored = (path: string): boolean =>
    view.ignored(path) || (view.kind(path) !== 'file' && view.ignored(child(path, 'x')));
  // Ignored files need no claim, unless a sibling has one on them.
  const barred = (path: string): boolean =>
    !mayWrite(path) && (isShared(path) || anyHolds(siblings, path) || !ignored(path));
  const planned = siblings.filter(({ glob }) => isFileGlob(glob) && reached.sets.some((set) => holds(set, glob.base)));
  const files = [...new Set([...filesReached(reached, view), ...planned.map(({ glob }) => glob.base)])];
  const existing = files.filter((path) => view.kind(path));
  if (isShared(reached.base) && !mayWrite(reached.base)) return [reached.base];
  if (reached.sets.some(({ glob }) => !isFileGlob(glob)) && existing.length)
    return files.filter((path) => !mayWrite(path));

  // Nothing matches yet, so judge what could. Removing or staging what is not there harms only its future owner.
  const theirs = reached.sets.flatMap((set) => siblings.slice(0, 200).flatMap((claim) => commonPath(set, claim) ?? []));
  const creates = action === 'overwrite' || action === 'append' || action === 'edit';
  const possible = creates || existing.length ? [...reached.sets.map(({ glob }) => sampleOf(glob)), ...theirs] : theirs;
  return possible
    .slice(0, 8)
    .filter((path) => barred(path) && (files.includes(path) || isShared(path) || !ignored(path)))
    .slice(0, 1);
}

function judgeWrite(effect: EffectOf<'write'>, scope: Scope): Refusal | undefined {
  const { action, target } = effect;
  const onlyGit = action === 'restore' || action === 'stage';
  const free = (onlyGit && scope.worktree) || (action === 'stage' && scope.alone);
  const outside = (why: string, paths: string[], instead = REPORT_IT): Refusal =>
    refusal('command-outside-claim', effect, why, advise(instead, scope, target?.only), paths);
  if (!target) {
    const why = 'writes to a path that cannot be worked out before it runs';
    return free || action === 'append'
      ? undefined
      : outside(why, [], 'Spell the path out, or set the variable in the same command.');
  }
  const reached = reachedBy(target, scope.view);
  if (reached.outside) {
    const checkouts = [scope.view.root, ...scope.otherCheckouts];
    const hit = checkouts.some((dir) => isWithin(dir, reached.base) || (action !== 'append' && engulfs(reached, dir)));
    if (!hit) return undefined;
    const instead = `Work only inside ${code(scope.view.root)}.`;
    return {
      ...outside('writes into a checkout that is not this agent’s', [reached.base], instead),
      otherCheckout: true,
    };
  }
  if (/(?:^|\/)\.git(?:\/|$)/.test(reached.base)) {
    return refusal(
      'repo-wide-command',
      effect,
      'writes into git’s own directory',
      'If git reports a lock, wait and try again. Otherwise report it to the dispatcher.',
      [reached.base],
    );
  }
  if (free || (target.changedOnly && scope.worktree)) return undefined;
  if (onlyGit && reached.sets.some(({ glob, except }) => !glob.base && glob.rest === '**' && !except.length)) {
    const [why, instead] =
      action === 'restore'
        ? [DEFAULT_WHY.discard, READ_BASELINE]
        : ['takes in every agent’s changes', effect.instead ?? REPORT_IT];
    return refusal('tree-wide-command', effect, why, advise(instead, scope));
  }
  const paths = plainlyWithin(reached, scope.claims) ? [] : trespass(reached, effect, scope);
  if (!paths.length) return undefined;
  const verb = {
    edit: 'rewrites',
    overwrite: 'writes',
    append: 'writes',
    delete: 'removes',
    restore: 'discards the changes in',
    stage: 'stages',
  }[action];
  const why = `${verb} ${list(paths.map((path) => code(clip(path, 120))))}${OUTSIDE_CLAIM}`;
  const scratch =
    action === 'overwrite' || action === 'append'
      ? 'Put scratch output outside the repository, under /tmp. If the task needs this file, it must be claimed.'
      : undefined;
  return outside(why, paths, effect.instead ?? scratch);
}

/** The one reason to refuse a command line, if it has any. Lint and guard both ask here. */
export function judge(effects: readonly Effect[], scope: Scope): Refusal | undefined {
  const all = effects.flatMap((effect) => {
    if (effect.kind === 'reach') return judgeReach(effect, scope) ?? [];
    return effect.kind === 'write' ? (judgeWrite(effect, scope) ?? []) : [];
  });
  const refusals = all.filter((one) => !scope.allows?.(one));
  const [first] = refusals.toSorted((a, b) => RULES.indexOf(a.rule) - RULES.indexOf(b.rule));
  if (!first) return undefined;
  return {
    ...first,
    paths: [...new Set(refusals.filter(({ rule }) => rule === first.rule).flatMap(({ paths }) => paths))],
  };
}
