// What the judge may know of a run's trees, branches and processes just now.

import { once, unique } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { dirOf, isAbsolute, isWithin, nameOf } from '../../base/paths.ts';
import { activityIn } from '../../ledger/calls.ts';
import { isVersion, lookUp } from '../../ledger/entries.ts';
import { readOrigin } from '../../ledger/origin.ts';
import { callersOf } from '../../ledger/unsaved.ts';
import { type Adviser, adviserOnClaims } from '../../ownership/advice.ts';
import type { Present, Scope } from '../../ownership/scope.ts';
import type { Member } from '../../plan/frozen.ts';
import { checkoutsOf, realPath, requireCheckout, statOf } from '../../repo/checkout.ts';
import { stagingIn, statusOf } from '../../repo/git.ts';
import type { ChangedFile, RepoView } from '../../repo/repo.ts';
import type { Subject } from '../../shell/effects.ts';
import { atWork, type Run } from '../state/run.ts';
import { authorOf, type Caller } from './caller.ts';
import { checkoutsNamed, lastCommitter, ownPorts, peersOf, picksOwn, resolved } from './holdings.ts';
import type { ToolCall } from './recording.ts';
import type { Attendance } from './visit.ts';

/** A git process that holds a lock for longer has died, unless it is a commit whose hooks still run. */
const STALE_LOCK_MS = 10_000;
/** With more paths than this, git looks at the whole tree as quickly. */
const MOST_NAMED = 100;

/** The checkouts in which others work. A member's counts from before it is made, and for as long as it is there. */
export function checkoutsInUse(run: Run, { role, agent }: Caller, attendance: Attendance | undefined): string[] {
  const isMember = role === 'agent' || role === 'stranger';
  const members = isMember ? [...run.agents, ...run.retired] : atWork(run);
  const outsiders =
    attendance && role !== 'unplanned' && checkoutsOf(requireCheckout(run.plan.root)).length > 1
      ? peersOf(attendance)
      : [];
  const own = agent?.worktree?.dir ?? run.plan.root;
  const checkout = requireCheckout(run.plan.root);
  const clone = new Set(outsiders.length ? checkoutsOf(checkout) : []);
  // The main checkout is the user's, wherever the run is.
  const main = isMember && nameOf(checkout.commonDir) === '.git' ? [dirOf(checkout.commonDir)] : [];
  return [
    run.plan.root,
    ...main,
    ...members.flatMap(({ worktree }) => worktree?.dir ?? []),
    ...outsiders.flatMap(({ checkouts }) =>
      Object.keys(checkouts).filter(
        (root) =>
          clone.has(root) &&
          !Object.hasOwn(attendance?.self.checkouts ?? {}, root) &&
          !run.agents.some(({ worktree }) => worktree?.dir === root),
      ),
    ),
  ].filter((root) => root !== own);
}

export function presentIn(
  run: Run,
  caller: Caller,
  { effects }: ToolCall,
  view: RepoView,
  attendance: Attendance | undefined,
): Present {
  const { agent } = caller;
  const author = authorOf(caller);
  function changedBelow(paths: readonly string[]): ChangedFile[] {
    const status = statusOf(view.root, '--ignore-submodules=dirty', '--', ...paths.map((path) => `:(literal)${path}`));
    return unique(status.changed).map(stagingIn(status));
  }
  const changed = once(() => changedBelow([]));
  const uncommitted = once(() => readOrigin(run.ledger).uncommitted);
  const portsOf = ({ env, resources }: Member): string[] =>
    [
      env.PORT ?? [],
      ...resources.map(({ name, declared }) => (declared && /^port:(\d+)$/.exec(name)?.[1]) || []),
    ].flat();
  const others = [...run.agents, ...run.retired].filter(({ id }) => id !== agent?.id);

  function isFree(given: Subject, cwd: string | undefined): boolean {
    // A new name changes nothing for those on a branch, but worktrees are merged into it by its old one.
    if (given.renamed && !agent?.worktree && cwd && !isAbsolute(view.real(cwd)))
      return !run.agents.some(({ worktree }) => worktree);
    const subject = resolved(given, cwd);
    if (subject.kind === 'process') {
      const taken = others.flatMap(portsOf);
      return picksOwn(
        subject.name,
        [...(agent ? portsOf(agent) : []), ...ownPorts(effects, attendance).filter((port) => !taken.includes(port))],
        agent?.worktree?.dir,
      );
    }
    const inUse = [
      ...checkoutsInUse(run, caller, attendance),
      ...(subject.kind === 'worktree' || !agent?.worktree ? [view.root] : []),
    ];
    const isHeld =
      subject.kind === 'branch' &&
      (subject.name === run.plan.branch || others.some(({ worktree }) => worktree?.branch === subject.name));
    return !isHeld && !checkoutsNamed(subject, requireCheckout(run.plan.root)).some((root) => inUse.includes(root));
  }

  function isOwnDoing(path: string, isNew: boolean): boolean {
    const files = changed().filter((file) => isWithin(path, file.path));
    if (isNew ? !files.length || files.some(({ tracked }) => tracked) : !view.kind(path) && !files.length) return false;
    const log = lookUp(run.ledger);
    const isOwn = (file: string): boolean => {
      const versions = log
        .about(file)
        .filter(isVersion)
        .filter(({ type, unchanged }) => type === 'version' && !unchanged);
      return (
        versions.length > 0 &&
        !uncommitted().includes(file) &&
        versions.every((version) => callersOf(version).includes(author ?? ''))
      );
    };
    return !!agent?.worktree || files.every((file) => isOwn(file.path));
  }

  function mayUnlock(path: string): boolean {
    if (nameOf(path) !== 'index.lock' || realPath(path) !== `${requireCheckout(view.root).gitDir}/index.lock`)
      return false;
    if (agent?.worktree) return true;
    const isInUse =
      Date.now() - Number(statOf(path)?.mtimeMs ?? 0) < STALE_LOCK_MS ||
      activityIn(run.ledger).calls.some((call) => call.commits && call.agent !== author);
    return caller.role === 'dispatcher' && !isInUse;
  }

  return {
    changed,
    changedNear: (paths) => (paths.length > MOST_NAMED || paths.includes('') ? changed() : changedBelow(paths)),
    isFree,
    madeLastCommit: () => !!author && lastCommitter(run.ledger) === author,
    isOwnDoing,
    mayUnlock,
  };
}

/** Advises on the files of a scope that have changed. */
export function adviserIn({ view, claims, examples = claims, now }: Scope, from: string): Adviser {
  const onClaims = adviserOnClaims(examples, view, from);
  const inClaims = once(() => (examples.length ? now?.changedNear(unique(examples.map(({ glob }) => glob.base))) : []));
  return {
    ...onClaims,
    own(sets, orAny) {
      const changed = inClaims()?.filter(({ path }) => anyHolds(examples, path) && anyHolds(sets, path)) ?? [];
      return changed.length || !orAny ? changed : onClaims.own(sets).filter(({ tracked }) => tracked);
    },
  };
}
