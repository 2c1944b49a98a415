import { unique } from '../base/collections.ts';
import {
  anyHolds,
  hasWildcard,
  holds,
  isFileGlob,
  matches,
  type PathSet,
  spellGlob,
  toGlob,
  WHOLE_TREE,
} from '../base/globs/glob.ts';
import { commonPath } from '../base/globs/intersect.ts';
import { child, isAbsolute, isWithin } from '../base/paths.ts';
import { type Effect, type EffectOf, effectsOf } from '../shell/effects.ts';
import { engulfs, filesReached, plainlyWithin, type Reached, reachedBy, sampleOf } from '../shell/targets.ts';
import { type Adviser, adviceOn, adviserOnClaims, firstAdvice } from './advice.ts';
import { isAffected } from './affected.ts';
import type { Scope } from './scope.ts';
import { COMMAND_RULES, type CommandRule, type Harm, type Violation } from './violation.ts';

/** Ignored, yet every agent in the tree depends on them. */
const SHARED_ENVIRONMENT = /^(?:.*\/)?(?:node_modules(?!\/\.(?:cache|vite))|\.?venv|\.env)(?:\/|$)/;
const hookInTheWay = (scope: Scope): string | undefined =>
  scope.worktree || scope.alone ? undefined : scope.stashingHook();

/** A harm, before any advice has been worked out. `isHopeless` says that the command's own advice would not help. */
interface Breach {
  rule: CommandRule;
  harm: Harm;
  effect: Effect;
  paths: string[];
  isHopeless?: boolean;
}

const violation = (
  rule: CommandRule,
  harm: Harm,
  effect: Effect,
  paths: string[] = [],
  isHopeless = false,
): Breach => ({ rule, harm, effect, paths, isHopeless });

/** Whether an effect on the index, or on whatever has changed, would just now meet the caller's work alone. */
function meetsOnlyOwn(sets: readonly PathSet[], { affects }: Effect, { now, claims, siblings }: Scope): boolean {
  if (!now || (affects === 'last-commit' && !now.madeLastCommit())) return false;
  const met = now.changed().filter((file) => isAffected(file, affects) && anyHolds(sets, file.path));
  const others = met.filter(({ path }) => !anyHolds(claims, path));
  return affects === 'staged' || affects === 'last-commit'
    ? !others.some(({ path }) => anyHolds(siblings, path))
    : met.length > 0 && !others.length;
}

/** Whether a path lies in a checkout where nobody else works. Such a one may lie inside another. */
function isInSpare(path: string, { view, otherCheckouts, spareCheckouts = [] }: Scope): boolean {
  const [deepest] = [view.root, ...otherCheckouts, ...spareCheckouts]
    .filter((dir) => isWithin(dir, path))
    .sort((a, b) => b.length - a.length);
  return !!deepest && deepest !== view.root && !otherCheckouts.includes(deepest);
}

function judgeReach(effect: EffectOf<'reach'>, scope: Scope): Breach | undefined {
  const { reach, why } = effect;
  const where = (): string => scope.view.real(effect.cwd ?? '');
  if (reach === 'commit') {
    const tool = isAbsolute(where()) ? undefined : hookInTheWay(scope);
    return tool ? violation('stashing-commit-hook', { kind: 'stashing-hook', tool }, effect) : undefined;
  }
  const refuse = (rule: CommandRule, harm: Harm = { kind: 'reach', reach, why }): Breach =>
    violation(rule, harm, effect);
  const isFree = (): boolean =>
    !!effect.subjects?.every((subject) => scope.now?.isFree(subject, effect.cwd)) && !!scope.now;
  if (reach === 'host') return isFree() ? undefined : refuse('host-wide-command');
  if (reach === 'database')
    return scope.ownDatabase || !scope.siblings.length ? undefined : refuse('host-wide-command');
  const dir = where();
  // Some other clone is the agent's own business.
  const checkouts = [...scope.otherCheckouts, ...(reach === 'repo' ? (scope.spareCheckouts ?? []) : [])];
  if (isAbsolute(dir) && !checkouts.some((checkout) => isWithin(checkout, dir))) return undefined;
  if (reach !== 'repo' && isAbsolute(dir) && isInSpare(dir, scope)) return undefined;
  if (reach === 'repo') return isFree() ? undefined : refuse('repo-wide-command');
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
  if (reach === 'discard') return refuse('tree-wide-command');
  const isOnIndex =
    effect.affects === 'staged' || effect.affects === 'last-commit' || (effect.commits && effect.affects === 'tracked');
  return scope.alone || (isOnIndex && meetsOnlyOwn(WHOLE_TREE, effect, scope))
    ? undefined
    : refuse('tree-wide-command');
}

/** The paths that a write reaches and that are not the agent's. */
function trespass(reached: Reached, { action, formats }: EffectOf<'write'>, scope: Scope): string[] {
  const { view, claims, siblings } = scope;
  const mayWrite = (path: string): boolean => anyHolds(claims, path);
  const isShared = (path: string): boolean => SHARED_ENVIRONMENT.test(path) && !scope.worktree && !scope.alone;
  const ignored = (path: string): boolean =>
    view.ignored(path) || (view.kind(path) !== 'file' && view.ignored(child(path, 'x')));
  // An agent may undo what its own programs did outside its claim.
  const isOwnScratch = (path: string): boolean =>
    (action === 'delete' || action === 'restore') &&
    !anyHolds(siblings, path) &&
    !!scope.now?.isOwnDoing(path, action === 'delete');
  // Ignored files need no claim, unless a sibling has one on them.
  const barred = (path: string): boolean =>
    !mayWrite(path) && (isShared(path) || anyHolds(siblings, path) || !(ignored(path) || isOwnScratch(path)));
  const planned = siblings.filter(({ glob }) => isFileGlob(glob) && reached.sets.some((set) => holds(set, glob.base)));
  const files = [...new Set([...filesReached(reached, view), ...planned.map(({ glob }) => glob.base)])];
  const existing = files.filter((path) => view.kind(path));
  if (isShared(reached.base) && !mayWrite(reached.base)) return [reached.base];
  if (reached.sets.some(({ glob }) => !isFileGlob(glob)) && existing.length)
    return files.filter((path) => !mayWrite(path) && !isOwnScratch(path));
  if (formats && reached.sets.some(({ glob }) => !isFileGlob(glob))) return [];

  // Nothing matches yet, so judge what could. Removing or staging what is not there harms only its future owner.
  const theirs = reached.sets.flatMap((set) => siblings.slice(0, 200).flatMap((claim) => commonPath(set, claim) ?? []));
  const creates = action === 'overwrite' || action === 'append' || action === 'edit';
  const possible = creates || existing.length ? [...reached.sets.map(({ glob }) => sampleOf(glob)), ...theirs] : theirs;
  const found = possible
    .slice(0, 8)
    .find((path) => barred(path) && (files.includes(path) || isShared(path) || !ignored(path)));
  // An example of a pattern is no file to speak of.
  const pattern = reached.sets.find((set) => !!found && holds(set, found))?.glob;
  return found ? [pattern && !files.includes(found) ? spellGlob(pattern) : found] : [];
}

function judgeWrite(effect: EffectOf<'write'>, scope: Scope): Breach | undefined {
  const { action, target } = effect;
  const onlyGit = action === 'restore' || action === 'stage';
  const free = (onlyGit && scope.worktree) || (action === 'stage' && scope.alone);
  if (!target)
    return free || action === 'append'
      ? undefined
      : violation('command-outside-claim', { kind: 'unknown-path' }, effect, [], true);
  const reached = reachedBy(target, scope.view);
  if (action === 'delete' && scope.now?.mayUnlock(target.path)) return undefined;
  if (reached.outside && isInSpare(reached.base, scope) && !scope.otherCheckouts.some((dir) => engulfs(reached, dir)))
    return undefined;
  if (reached.outside) {
    const checkouts = [scope.view.root, ...scope.otherCheckouts];
    const hit = checkouts.some((dir) => isWithin(dir, reached.base) || (action !== 'append' && engulfs(reached, dir)));
    const harm = { kind: 'other-checkout', does: 'writes', home: scope.view.root } as const;
    return hit ? violation('command-outside-claim', harm, effect, [reached.base], true) : undefined;
  }
  // A worktree's `.git` is a file.
  if (scope.worktree && reached.base.startsWith('.git/')) return undefined;
  if (/^\.git(?:\/|$)/.test(reached.base))
    return violation('repo-wide-command', { kind: 'git-directory' }, effect, [reached.base], true);
  if (free || (scope.worktree && (target.changedOnly || effect.formats))) return undefined;
  const isWide = reached.sets.some(({ glob }) => !isFileGlob(glob));
  if (
    action === 'stage' &&
    (isWide || effect.affects === 'staged') &&
    !plainlyWithin(reached, scope.claims) &&
    meetsOnlyOwn(reached.sets, effect, scope)
  )
    return undefined;
  if (onlyGit && reached.sets.some(({ glob, except }) => !glob.base && glob.rest === '**' && !except.length)) {
    return action === 'restore'
      ? violation('tree-wide-command', { kind: 'reach', reach: 'discard' }, effect)
      : violation('tree-wide-command', { kind: 'stages-everything' }, effect);
  }
  const paths = plainlyWithin(reached, scope.claims) ? [] : trespass(reached, effect, scope);
  return paths.length
    ? violation('command-outside-claim', { kind: 'outside-claim', action }, effect, paths)
    : undefined;
}

/** The effects less those on files that the command line makes and then removes. */
function withoutScratch(effects: readonly Effect[], { view, siblings, worktree }: Scope): readonly Effect[] {
  const pathOf = (effect: Effect): string | undefined =>
    effect.kind === 'write' && effect.target && !hasWildcard(effect.target.path) ? effect.target.path : undefined;
  const removals = effectsOf(effects, 'write')
    .filter(({ action, target }) => action === 'delete' && target)
    .slice(0, 64);
  const isScratch = (effect: Effect, n: number): boolean => {
    const path = pathOf(effect);
    if (
      !path ||
      !removals.some((removal) => effects.indexOf(removal) > n && matches(toGlob(removal.target?.path ?? ''), path))
    )
      return false;
    const real = view.real(path);
    return (
      !isAbsolute(real) &&
      !view.kind(real) &&
      (worktree || !siblings.some(({ glob }) => isFileGlob(glob) && glob.base === real))
    );
  };
  return removals.length ? effects.filter((effect, n) => !isScratch(effect, n)) : effects;
}

/** Where advice comes from, and how it is tried. Without them it is on the files that the scope claims. */
export interface Advising {
  adviser?: Adviser;
  isSafe?(command: string): boolean;
}

function adviceFor(
  { effect, isHopeless }: Breach,
  effects: readonly Effect[],
  scope: Scope,
  { adviser, isSafe }: Advising,
): Violation['advice'] {
  if (effects.some((one) => one.insteadCommits && (one === effect || one.commits)) && hookInTheWay(scope))
    return 'no-commits';
  return isHopeless
    ? undefined
    : firstAdvice(
        adviceOn(effect, effects, adviser ?? adviserOnClaims(scope.examples ?? scope.claims, scope.view)),
        isSafe,
      );
}

/** The one reason to refuse a command line, if it has any. `check` and the guard both ask here. With `false`, it gives no advice. */
export function judge(
  effects: readonly Effect[],
  scope: Scope,
  advising: Advising | false = {},
): Violation | undefined {
  const asViolation = ({ rule, harm, effect, paths }: Breach): Violation => ({
    ...harm,
    rule,
    command: effect.command,
    paths,
    inWorktree: scope.worktree,
  });
  const breaches = withoutScratch(effects, scope)
    .flatMap(
      (effect) =>
        (effect.kind === 'reach'
          ? judgeReach(effect, scope)
          : effect.kind === 'write'
            ? judgeWrite(effect, scope)
            : undefined) ?? [],
    )
    .filter((breach) => !scope.allows?.(asViolation(breach)));
  const [first] = breaches.toSorted((a, b) => COMMAND_RULES.indexOf(a.rule) - COMMAND_RULES.indexOf(b.rule));
  return (
    first && {
      ...asViolation(first),
      paths: unique(breaches.filter(({ rule }) => rule === first.rule).flatMap(({ paths }) => paths)),
      advice: advising ? adviceFor(first, effects, scope, advising) : undefined,
    }
  );
}
