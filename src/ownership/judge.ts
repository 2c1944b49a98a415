import { unique } from '../base/collections.ts';
import { anyHolds, holds, isFileGlob } from '../base/globs/glob.ts';
import { commonPath } from '../base/globs/intersect.ts';
import { child, isAbsolute, isWithin } from '../base/paths.ts';
import type { Effect, EffectOf } from '../shell/effects.ts';
import { engulfs, filesReached, plainlyWithin, type Reached, reachedBy, sampleOf } from '../shell/targets.ts';
import { adviceFrom, READ_BASELINE } from './advice.ts';
import type { Scope } from './scope.ts';
import { COMMAND_RULES, type CommandRule, type Harm, type Violation } from './violation.ts';

/** Ignored, yet every agent in the tree depends on them. */
const SHARED_ENVIRONMENT = /^(?:.*\/)?(?:node_modules(?!\/\.(?:cache|vite))|\.?venv|\.env)(?:\/|$)/;
const hookInTheWay = (scope: Scope): string | undefined =>
  scope.worktree || scope.alone ? undefined : scope.stashingHook();

/** `instead` is the advice to give, if the effect's own is not. */
function violation(
  rule: CommandRule,
  harm: Harm,
  effect: Effect,
  scope: Scope,
  paths: string[] = [],
  instead = effect.instead,
): Violation {
  const only = effect.kind === 'write' ? effect.target?.only : undefined;
  const advice = effect.insteadCommits && hookInTheWay(scope) ? 'no-commits' : adviceFrom(instead, scope, only);
  return { ...harm, rule, command: effect.command, paths, advice, inWorktree: scope.worktree };
}

function judgeReach(effect: EffectOf<'reach'>, scope: Scope): Violation | undefined {
  const { reach, why } = effect;
  const where = (): string => scope.view.real(effect.cwd ?? '');
  if (reach === 'commit') {
    const tool = isAbsolute(where()) ? undefined : hookInTheWay(scope);
    return tool ? violation('stashing-commit-hook', { kind: 'stashing-hook', tool }, effect, scope) : undefined;
  }
  const refuse = (rule: CommandRule, harm: Harm = { kind: 'reach', reach, why }): Violation =>
    violation(rule, harm, effect, scope, [], effect.instead ?? (reach === 'discard' ? READ_BASELINE : undefined));
  if (reach === 'host') return refuse('host-wide-command');
  if (reach === 'database')
    return scope.ownDatabase || !scope.siblings.length ? undefined : refuse('host-wide-command');
  const dir = where();
  // Some other clone is the agent's own business.
  if (isAbsolute(dir) && !scope.otherCheckouts.some((checkout) => isWithin(checkout, dir))) return undefined;
  if (reach === 'repo') return refuse('repo-wide-command');
  if (isAbsolute(dir))
    return refuse('repo-wide-command', { kind: 'other-checkout', does: 'runs', home: scope.view.root });
  if (reach === 'deploy')
    return scope.siblings.length
      ? refuse('deploy-during-run', scope.worktree ? { kind: 'deploys-branch' } : undefined)
      : undefined;
  if (scope.worktree) {
    const linked = reach === 'install' && isAbsolute(scope.view.real('node_modules'));
    return linked ? refuse('repo-wide-command', { kind: 'linked-dependencies' }) : undefined;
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

function judgeWrite(effect: EffectOf<'write'>, scope: Scope): Violation | undefined {
  const { action, target } = effect;
  const onlyGit = action === 'restore' || action === 'stage';
  const free = (onlyGit && scope.worktree) || (action === 'stage' && scope.alone);
  if (!target)
    return free || action === 'append'
      ? undefined
      : violation('command-outside-claim', { kind: 'unknown-path' }, effect, scope, [], []);
  const reached = reachedBy(target, scope.view);
  if (reached.outside) {
    const checkouts = [scope.view.root, ...scope.otherCheckouts];
    const hit = checkouts.some((dir) => isWithin(dir, reached.base) || (action !== 'append' && engulfs(reached, dir)));
    const harm = { kind: 'other-checkout', does: 'writes', home: scope.view.root } as const;
    return hit ? violation('command-outside-claim', harm, effect, scope, [reached.base], []) : undefined;
  }
  if (/(?:^|\/)\.git(?:\/|$)/.test(reached.base))
    return violation('repo-wide-command', { kind: 'git-directory' }, effect, scope, [reached.base], []);
  if (free || (target.changedOnly && scope.worktree)) return undefined;
  if (onlyGit && reached.sets.some(({ glob, except }) => !glob.base && glob.rest === '**' && !except.length)) {
    return action === 'restore'
      ? violation('tree-wide-command', { kind: 'reach', reach: 'discard' }, effect, scope, [], READ_BASELINE)
      : violation('tree-wide-command', { kind: 'stages-everything' }, effect, scope);
  }
  const paths = plainlyWithin(reached, scope.claims) ? [] : trespass(reached, effect, scope);
  return paths.length
    ? violation('command-outside-claim', { kind: 'outside-claim', action }, effect, scope, paths)
    : undefined;
}

/** The one reason to refuse a command line, if it has any. `check` and the guard both ask here. */
export function judge(effects: readonly Effect[], scope: Scope): Violation | undefined {
  const all = effects.flatMap((effect) => {
    if (effect.kind === 'reach') return judgeReach(effect, scope) ?? [];
    return effect.kind === 'write' ? (judgeWrite(effect, scope) ?? []) : [];
  });
  const violations = all.filter((one) => !scope.allows?.(one));
  const [first] = violations.toSorted((a, b) => COMMAND_RULES.indexOf(a.rule) - COMMAND_RULES.indexOf(b.rule));
  return (
    first && {
      ...first,
      paths: unique(violations.filter(({ rule }) => rule === first.rule).flatMap(({ paths }) => paths)),
    }
  );
}
