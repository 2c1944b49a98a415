// Judges a call by who has unsaved work where. It needs no plan.

import { once, unique } from '../base/collections.ts';
import { anyHolds, isFileGlob, type PathSet, WHOLE_TREE } from '../base/globs/glob.ts';
import { isAbsolute } from '../base/paths.ts';
import type { ChangedFile, RepoView } from '../repo/repo.ts';
import { type Effect, type EffectOf, effectsOf, type Subject, type Target } from '../shell/effects.ts';
import { engulfs, reachedBy } from '../shell/targets.ts';
import { type Advice, type Adviser, adviceOn, firstAdvice } from './advice.ts';
import { isAffected } from './affected.ts';
import type { Advising } from './judge.ts';

/** How the maker of a change stands to the caller. Work that is `loose` is a person's, or that of a session that has gone. */
export type Relation =
  | { is: 'own' | 'loose' }
  | {
      is: 'peer' | 'lead';
      id: string;
      sameSession: boolean;
      /** Both are main threads, and it seems to be waiting for the user. */
      resting?: boolean;
    };

export interface WorkInFile extends ChangedFile {
  /** For each change that is not committed, those who may have made it. */
  changes: Relation[][];
}

/** The caller's checkout, and who else is in it. */
export interface Surroundings {
  view: RepoView;
  /** A subagent may not throw away even the work that is loose or its lead's. */
  answersToLead: boolean;
  /** The caller may edit the files only in part, so to format even one is to rewrite it. */
  inPartOnly?: boolean;
  /** The files with unsaved work, of those that some sets hold. */
  unsaved(sets: readonly PathSet[]): WorkInFile[];
  /** Those who have written in the checkout, and who made its last commit. */
  writers(): Relation[];
  lastCommitter(): Relation | undefined;
  /** The peers whose branch, worktree or process it is, or may be. */
  holdersOf(subject: Subject, cwd: string | undefined): string[];
}

export interface PeerHarm {
  kind:
    | 'discards-work'
    | 'removes-work'
    | 'rewrites-work'
    | 'takes-work'
    | 'moves-ground'
    | 'replaces-packages'
    | 'unstages-work'
    | 'rewrites-commit'
    | 'kills-processes'
    | 'touches-branch'
    | 'touches-worktree';
  command: string;
  /** The files with the others' work, and whose that is. No agent is named for work that is loose. */
  paths: string[];
  agents: string[];
  advice?: Advice;
}

/** One way in which a command acts on unsaved work. */
interface Hazard {
  kind: PeerHarm['kind'];
  sets: PathSet[];
  affects?: string;
  subjects?: Subject[];
  cwd?: string;
}

/** The files of this checkout that a target reaches. */
function setsOf(target: Target | undefined, view: RepoView): PathSet[] {
  const reached = target && reachedBy(target, view);
  if (!reached) return [];
  return reached.outside ? (engulfs(reached, view.root) ? WHOLE_TREE : []) : reached.sets;
}

const isWide = (sets: PathSet[]): boolean => sets.some(({ glob }) => !isFileGlob(glob));

/** Whether a write puts back what git has, at HEAD or in another commit. */
export const takesFromGit = ({ action, source }: EffectOf<'write'>): boolean =>
  action === 'restore' || source === 'git';

function hazardOfWrite(effect: EffectOf<'write'>, isBulk: boolean, view: RepoView): Hazard | undefined {
  const { action, affects } = effect;
  const sets = setsOf(effect.target, view);
  if (affects === 'repositories') {
    const isAround = !!effect.target && reachedBy(effect.target, view).outside;
    return { kind: 'discards-work', sets, affects: isAround ? 'all' : 'untracked' };
  }
  if (action === 'stage') return { kind: affects === 'staged' ? 'unstages-work' : 'takes-work', sets, affects };
  if (action === 'delete' || takesFromGit(effect))
    return {
      kind: isWide(sets) ? 'discards-work' : 'removes-work',
      sets,
      affects: affects ?? (action === 'restore' ? 'tracked' : undefined),
    };
  // A write to one file is an edit, which the caller is told of, or a whole write, which needs a fresh read.
  return action !== 'append' && (isWide(sets) || (isBulk && action === 'edit'))
    ? { kind: 'rewrites-work', sets }
    : undefined;
}

function hazardOfReach(
  { reach, affects, within, cwd, subjects, commits }: EffectOf<'reach'>,
  view: RepoView,
): Hazard | undefined {
  if (subjects?.[0]?.kind === 'process') return { kind: 'kills-processes', sets: [], subjects };
  if (cwd !== undefined && isAbsolute(view.real(cwd))) return undefined;
  if (reach === 'repo' && subjects?.[0])
    return { kind: subjects[0].kind === 'branch' ? 'touches-branch' : 'touches-worktree', sets: [], subjects, cwd };
  if (reach === 'discard') {
    const sets = within ? within.flatMap((target) => setsOf(target, view)) : WHOLE_TREE;
    return { kind: isWide(sets) ? 'discards-work' : 'removes-work', sets, affects: affects ?? 'tracked' };
  }
  if (reach === 'install') return { kind: 'replaces-packages', sets: [] };
  if (reach !== 'tree') return undefined;
  const onIndex = commits ? 'takes-work' : affects === 'tracked' ? 'rewrites-work' : 'unstages-work';
  return affects === 'staged' || affects === 'tracked' || affects === 'last-commit'
    ? { kind: onIndex, sets: WHOLE_TREE, affects }
    : { kind: 'moves-ground', sets: [], affects };
}

const idsOf = (relations: Relation[]): string[] => unique(relations.flatMap((one) => ('id' in one ? one.id : [])));

function harmOf(
  { kind, sets, affects, subjects, cwd }: Hazard,
  around: Surroundings,
): Omit<PeerHarm, 'command'> | undefined {
  const committer = affects === 'last-commit' ? around.lastCommitter() : undefined;
  if (committer?.is === 'peer') return { kind: 'rewrites-commit', paths: [], agents: [committer.id] };
  if (subjects || kind === 'moves-ground' || kind === 'replaces-packages') {
    // A new branch changes no file. It matters to another session, whose commits would land on it.
    const matters = (one: Relation): boolean => one.is === 'peer' && !(affects === 'branch' && one.sameSession);
    const agents = subjects
      ? unique(subjects.flatMap((subject) => around.holdersOf(subject, cwd)))
      : idsOf(around.writers().filter(matters));
    return agents.length ? { kind, paths: [], agents } : undefined;
  }
  const discards = kind === 'discards-work';
  const isProtected = ({ is }: Relation): boolean =>
    is === 'peer' || (discards && around.answersToLead && is !== 'own');
  // Where the caller's own program may have made a change, only a wide discard needs more proof than that.
  const othersIn = ({ changes }: WorkInFile): Relation[] =>
    changes.flatMap((makers) => (!discards && makers.some(({ is }) => is === 'own') ? [] : makers.filter(isProtected)));
  const all = sets.length ? around.unsaved(sets) : [];
  const reached = all.filter((file) => isAffected(file, affects));
  const harmed = reached.filter((file) => othersIn(file).length);
  // People open a new session just to commit what another has done.
  const isErrand = (): boolean =>
    all.every(({ changes }) => changes.flat().every((one) => one.is === 'loose' || ('id' in one && one.resting)));
  if (!harmed.length || (kind === 'takes-work' && isErrand())) return undefined;
  return { kind, paths: harmed.map(({ path }) => path), agents: idsOf(harmed.flatMap(othersIn)) };
}

/** The files whose unsaved work is the caller's, and no other agent's. */
export function ownWorkIn(around: Surroundings): Adviser['own'] {
  const isOwn = ({ changes }: WorkInFile): boolean =>
    changes.flat().some(({ is }) => is === 'own') &&
    changes.every((makers) => makers.some(({ is }) => is === 'own') || makers.every(({ is }) => is === 'loose'));
  const all = once(() => around.unsaved(WHOLE_TREE).filter(isOwn));
  return (sets) => all().filter(({ path }) => anyHolds(sets, path));
}

/** The first harm that a call would do to someone else's work. */
export function harmToPeers(
  effects: readonly Effect[],
  around: Surroundings,
  advising?: Required<Advising>,
): PeerHarm | undefined {
  const writes = Map.groupBy(effectsOf(effects, 'write'), ({ command, action }) => `${action} ${command}`);

  for (const effect of effects) {
    if (effect.affects === 'nothing' || (effect.kind !== 'reach' && effect.kind !== 'write')) continue;
    // A file tool's patch may have several files, and is an edit of each all the same.
    const group =
      effect.kind === 'write' && effect.command ? (writes.get(`${effect.action} ${effect.command}`) ?? []) : [];
    if (group.length && group[0] !== effect) continue;
    const each = (group.length ? group : [effect]).flatMap(
      (one) =>
        (one.kind === 'write'
          ? hazardOfWrite(one, group.length > 1 || !!(around.inPartOnly && one.formats), around.view)
          : hazardOfReach(one, around.view)) ?? [],
    );
    for (const alike of Map.groupBy(each, ({ kind }) => kind).values()) {
      const hazard = { ...(alike[0] as Hazard), sets: alike.flatMap(({ sets }) => sets) };
      const harm = harmOf(hazard, around);
      if (!harm) continue;
      const candidates =
        advising && (harm.paths.length || effect.commits) ? adviceOn(effect, effects, advising.adviser) : [];
      return { ...harm, command: effect.command, advice: firstAdvice(candidates, advising?.isSafe) };
    }
  }
  return undefined;
}
