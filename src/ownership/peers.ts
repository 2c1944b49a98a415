// Judges a call by who has unsaved work where. It needs no plan.

import { groupBy, unique } from '../base/collections.ts';
import { isFileGlob, type PathSet, WHOLE_TREE } from '../base/globs/glob.ts';
import { isAbsolute } from '../base/paths.ts';
import type { RepoView } from '../repo/repo.ts';
import { commandHead, type Effect, type EffectOf, effectsOf, type Target } from '../shell/effects.ts';
import { engulfs, reachedBy } from '../shell/targets.ts';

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

export interface WorkInFile {
  path: string;
  tracked: boolean;
  staged: boolean;
  /** For each change that is not committed, those who may have made it. */
  changes: Relation[][];
}

/** The caller's checkout, and who else is in it. */
export interface Surroundings {
  view: RepoView;
  /** A subagent may not throw away even the work that is loose or its lead's. */
  answersToLead: boolean;
  /** The files with unsaved work, of those that some sets hold. */
  unsaved(sets: readonly PathSet[]): WorkInFile[];
  /** The peers that have written in the checkout, and those that may have a program running. */
  writers(): Relation[];
  running(): string[];
}

export interface PeerHarm {
  kind:
    | 'discards-work'
    | 'removes-work'
    | 'rewrites-work'
    | 'takes-work'
    | 'moves-ground'
    | 'replaces-packages'
    | 'kills-processes';
  command: string;
  cwd?: string;
  /** The files with the others' work, and whose that is. No agent is named for work that is loose. */
  paths: string[];
  agents: string[];
  /** The files within the command's reach whose unsaved work is the caller's alone, and those of them that git does not know yet. */
  own: string[];
  untracked: string[];
  /** It was to commit, and not only to stage. */
  commits?: boolean;
}

const AFFECTED: Partial<Record<string, (file: WorkInFile) => boolean>> = {
  tracked: ({ tracked }) => tracked,
  untracked: ({ tracked }) => !tracked,
  staged: ({ staged }) => staged,
};

/** One way in which a command acts on unsaved work. */
interface Hazard {
  kind: PeerHarm['kind'];
  sets: PathSet[];
  affects?: string;
}

/** The files of this checkout that a target reaches. */
function setsOf(target: Target | undefined, view: RepoView): PathSet[] {
  const reached = target && reachedBy(target, view);
  if (!reached) return [];
  return reached.outside ? (engulfs(reached, view.root) ? WHOLE_TREE : []) : reached.sets;
}

const isWide = (sets: PathSet[]): boolean => sets.some(({ glob }) => !isFileGlob(glob));

/** Whether a write puts back what git has, at HEAD or in another commit. */
export const takesFromGit = ({ action, source, command }: EffectOf<'write'>): boolean =>
  action === 'restore' ||
  source === 'git' ||
  (action === 'edit' && /^git (?:checkout|restore)$/.test(commandHead(command)));

function hazardOfWrite(effect: EffectOf<'write'>, isBulk: boolean, view: RepoView): Hazard | undefined {
  const { action, affects } = effect;
  const sets = setsOf(effect.target, view);
  if (affects === 'repositories') {
    const isAround = !!effect.target && reachedBy(effect.target, view).outside;
    return { kind: 'discards-work', sets, affects: isAround ? 'all' : 'untracked' };
  }
  if (action === 'stage') return { kind: 'takes-work', sets, affects };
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

function hazardOfReach({ reach, affects, within, cwd }: EffectOf<'reach'>, view: RepoView): Hazard | undefined {
  if (affects === 'processes') return { kind: 'kills-processes', sets: [] };
  if (cwd !== undefined && isAbsolute(view.real(cwd))) return undefined;
  if (reach === 'discard') {
    const sets = within ? within.flatMap((target) => setsOf(target, view)) : WHOLE_TREE;
    return { kind: isWide(sets) ? 'discards-work' : 'removes-work', sets, affects: affects ?? 'tracked' };
  }
  if (reach === 'install') return { kind: 'replaces-packages', sets: [] };
  if (reach !== 'tree') return undefined;
  return affects === 'staged' || affects === 'tracked'
    ? { kind: 'takes-work', sets: WHOLE_TREE, affects }
    : { kind: 'moves-ground', sets: [], affects };
}

const idsOf = (relations: Relation[]): string[] => unique(relations.flatMap((one) => ('id' in one ? one.id : [])));

function harmOf(
  { kind, sets, affects }: Hazard,
  around: Surroundings,
): Pick<PeerHarm, 'paths' | 'agents' | 'own' | 'untracked'> | undefined {
  if (kind === 'kills-processes' || kind === 'moves-ground' || kind === 'replaces-packages') {
    // A new branch changes no file. It matters to another session, whose commits would land on it.
    const matters = (one: Relation): boolean => one.is === 'peer' && !(affects === 'branch' && one.sameSession);
    const agents = kind === 'kills-processes' ? around.running() : idsOf(around.writers().filter(matters));
    return agents.length ? { paths: [], agents, own: [], untracked: [] } : undefined;
  }
  const discards = kind === 'discards-work';
  const isProtected = ({ is }: Relation): boolean =>
    is === 'peer' || (discards && around.answersToLead && is !== 'own');
  // Where the caller's own program may have made a change, only a wide discard needs more proof than that.
  const othersIn = ({ changes }: WorkInFile): Relation[] =>
    changes.flatMap((makers) => (!discards && makers.some(({ is }) => is === 'own') ? [] : makers.filter(isProtected)));
  const all = sets.length ? around.unsaved(sets) : [];
  const reached = all.filter((file) => AFFECTED[affects ?? '']?.(file) ?? true);
  const harmed = reached.filter((file) => othersIn(file).length);
  // People open a new session just to commit what another has done.
  const isErrand = (): boolean =>
    all.every(({ changes }) => changes.flat().every((one) => one.is === 'loose' || ('id' in one && one.resting)));
  if (!harmed.length || (kind === 'takes-work' && isErrand())) return undefined;
  const own = (kind === 'takes-work' ? all : reached).filter(
    (file) => !othersIn(file).length && file.changes.flat().some(({ is }) => is === 'own'),
  );
  const pathsOf = (files: WorkInFile[]): string[] => files.map(({ path }) => path);
  return {
    paths: pathsOf(harmed),
    agents: idsOf(harmed.flatMap(othersIn)),
    own: pathsOf(own),
    untracked: pathsOf(own.filter(({ tracked }) => !tracked)),
  };
}

/** The first harm that a call would do to someone else's work. */
export function harmToPeers(effects: readonly Effect[], around: Surroundings): PeerHarm | undefined {
  const writes = groupBy(effectsOf(effects, 'write'), ({ command, action }) => `${action} ${command}`);
  const commits = effects.some(({ command }) => commandHead(command) === 'git commit');
  for (const effect of effects) {
    if (effect.affects === 'nothing' || (effect.kind !== 'reach' && effect.kind !== 'write')) continue;
    // A file tool's patch may have several files, and is an edit of each all the same.
    const group =
      effect.kind === 'write' && effect.command ? (writes.get(`${effect.action} ${effect.command}`) ?? []) : [];
    if (group.length && group[0] !== effect) continue;
    const each = (group.length ? group : [effect]).flatMap(
      (one) =>
        (one.kind === 'write' ? hazardOfWrite(one, group.length > 1, around.view) : hazardOfReach(one, around.view)) ??
        [],
    );
    for (const alike of groupBy(each, ({ kind }) => kind).values()) {
      const hazard = { ...(alike[0] as Hazard), sets: alike.flatMap(({ sets }) => sets) };
      const harm = harmOf(hazard, around);
      if (harm) return { kind: hazard.kind, command: effect.command, cwd: effect.cwd, commits, ...harm };
    }
  }
  return undefined;
}
