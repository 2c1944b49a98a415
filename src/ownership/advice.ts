// A safe way to the same end, built from the refused command, the caller's own files and the caller's directory.

import { posix } from 'node:path';
import { once, unique, uniqueBy } from '../base/collections.ts';
import { anyHolds, type PathSet, WHOLE_TREE } from '../base/globs/glob.ts';
import { ancestors, child, isAbsolute } from '../base/paths.ts';
import { code, shellWord } from '../base/quote.ts';
import type { ChangedFile, RepoView } from '../repo/repo.ts';
import { type Effect, effectsOf } from '../shell/effects.ts';
import { filesReached, reachedBy } from '../shell/targets.ts';
import { isAffected } from './affected.ts';

export interface Advice {
  text: string;
  /** The command in that text, which the caller can run as it stands. */
  run?: string;
}

export interface Adviser {
  view: RepoView;
  /** The caller's directory. */
  from: string;
  /** Its own files among some: those that it has changed, or with `orAny`, failing that, those that it may change. */
  own(sets: readonly PathSet[], orAny?: boolean): ChangedFile[];
  /** Files to show as an example where it has none. */
  others?(): ChangedFile[];
}

const READ_BASELINE = 'Read earlier content with `git show HEAD:{file}`.';
const undoWith = (command: string): string[] => [`Undo only your own edits: \`${command}\`.`, READ_BASELINE];

const MOST_FILES = 40;

const SELECTIONS: Record<string, (file: ChangedFile) => boolean> = {
  files: () => true,
  new: ({ tracked }) => !tracked,
  tracked: ({ tracked }) => tracked,
  staged: ({ staged }) => staged,
  unstaged: ({ unstaged }) => unstaged,
  modified: ({ tracked, unstaged }) => tracked && unstaged,
};

function setsReached(effect: Effect, view: RepoView): PathSet[] {
  const targets = effect.kind === 'write' ? [effect.target ?? []].flat() : effect.kind === 'reach' ? effect.within : [];
  return (
    targets?.map((target) => reachedBy(target, view)).flatMap(({ sets, outside }) => (outside ? [] : sets)) ??
    WHOLE_TREE
  );
}

/** The caller's own files among those that an effect, and the rest of its command, would have acted on. */
function filesMeant(effect: Effect, effects: readonly Effect[], { view, own }: Adviser): ChangedFile[] {
  const isEdit = effect.kind === 'write' && effect.action === 'edit';
  const reachedByOne = (one: Effect): ChangedFile[] =>
    own(setsReached(one, view), isEdit).filter((file) => isAffected(file, one.affects));
  const stagings = effectsOf(effects, 'write').filter(
    ({ action, affects }) => action === 'stage' && affects !== 'staged',
  );
  const parts = effects.filter((one) => one.command === effect.command && one.kind === effect.kind);
  const files = uniqueBy(
    [...(effect.commits ? stagings : []), ...parts].slice(0, 256).flatMap(reachedByOne),
    ({ path }) => path,
  );
  if (isEdit) return files.filter(({ path, tracked }) => !tracked || view.kind(path));
  return files.length || !effect.commits ? files : own(WHOLE_TREE);
}

/** `{Cargo.toml:edition=2021}` is a setting from the nearest such file, or else the default. */
function settingNear(path: string, file: string, key: string, view: RepoView): string | undefined {
  const pattern = new RegExp(`^${key}\\s*=\\s*"(\\w+)"`, 'm');
  return ancestors(path)
    .toSorted((a, b) => b.length - a.length)
    .map((dir) => pattern.exec(view.read(child(dir, file)) ?? '')?.[1])
    .find(Boolean);
}

/** Undefined if the caller has nothing to put in one of its blanks. */
function fill(
  template: string,
  effect: Effect,
  files: ChangedFile[],
  { view, from, own, others }: Adviser,
): Advice | undefined {
  const isGit = /`git /.test(template);
  const here = view.real(from);
  // Git can run anywhere in its tree. Another program needs the directory that it was given.
  const wanted = isGit ? (isAbsolute(here) ? '' : here) : view.real(effect.cwd ?? from);
  const base = isAbsolute(wanted) ? '' : wanted;
  const typed = (path: string): string => shellWord(posix.relative(`/${base}`, `/${path}`).replace(/^-/, './-') || '.');
  const there = shellWord(isAbsolute(here) ? child(view.root, base) : posix.relative(`/${here}`, `/${base}`));
  let [isComplete, isCut] = [true, false];
  function blank(name: string): string | undefined {
    const [, file, key = '', otherwise] = /^(.+):(\w+)=(.*)$/.exec(name) ?? [];
    if (file) return settingNear(files[0]?.path ?? '', file, key, view) ?? otherwise;
    if (name === 'command' || name === 'flags') return effect.narrowed?.[name];
    if (name === 'file') {
      const isCommitted = ({ tracked, staged }: ChangedFile): boolean => tracked && !staged;
      const committed = ([...files, ...own(WHOLE_TREE, true)].find(isCommitted) ?? others?.().find(isCommitted))?.path;
      return shellWord(committed ?? (view.kind('README.md') ? 'README.md' : (view.filesUnder('')[0] ?? 'README.md')));
    }
    if (!Object.hasOwn(SELECTIONS, name)) return `{${name}}`;
    const chosen = files.filter(SELECTIONS[name] as (file: ChangedFile) => boolean);
    isCut ||= chosen.length > MOST_FILES;
    return (
      chosen
        .slice(0, MOST_FILES)
        .map(({ path }) => typed(path))
        .join(' ') || undefined
    );
  }
  let run: string | undefined;
  const text = template.replace(/`([^`]+)`/g, (span, command: string) => {
    const isPlaced = base === here || !/\{(?!upstream)/.test(command);
    const placed = isPlaced
      ? command
      : isGit
        ? command.replace(/(?<=^|&& )git /g, () => `git -C ${there} `)
        : `cd ${there} && ${command}`;
    const filled = placed.replace(/( ?)\{([\w.:=]+)\}/g, (_, space: string, name: string) => {
      const value = blank(name);
      isComplete &&= value !== undefined;
      return value ? space + value : '';
    });
    if (filled.includes(' ')) run ??= filled;
    return filled === command ? span : code(filled);
  });
  return isComplete ? { text: isCut ? `${text} Do the same for your other files.` : text, run } : undefined;
}

function templatesFor(effect: Effect): string[] {
  if (effect.instead) return [effect.instead].flat();
  if (effect.kind === 'reach')
    return effect.reach === 'discard' ? undoWith('git restore --staged --worktree -- {tracked}') : [];
  return effect.kind === 'write' && effect.action === 'restore' ? undoWith('git restore -- {modified}') : [];
}

/** The ways that the table knows around one effect of a command line, the best first. */
export function* adviceOn(refused: Effect, effects: readonly Effect[], adviser: Adviser): Generator<Advice> {
  // Whoever stages in order to commit needs the commit.
  const isStaging = refused.kind === 'write' && refused.action === 'stage' && refused.affects !== 'staged';
  const effect = (isStaging && effects.slice(effects.indexOf(refused)).find(({ commits }) => commits)) || refused;
  const files = once(() => filesMeant(effect, effects, adviser));
  for (const template of unique([effect, refused]).flatMap(templatesFor)) {
    const advice = fill(template, effect, template.includes('{') ? files() : [], adviser);
    if (advice) yield advice;
  }
}

/** The first advice that `isSafe`, so that following it is never refused in turn. */
export function firstAdvice(
  candidates: Iterable<Advice>,
  isSafe: (command: string) => boolean = () => true,
): Advice | undefined {
  for (const advice of candidates) if (!advice.run || isSafe(advice.run)) return advice;
  return undefined;
}

/** An adviser before any work is done, when the files of some claims stand for those that will have changed. */
export const adviserOnClaims = (claims: readonly PathSet[], view: RepoView, from = view.root): Adviser => ({
  view,
  from,
  own: (sets) =>
    unique(claims.slice(0, 20).flatMap((set) => filesReached({ sets: [set] }, view)))
      .filter((path) => anyHolds(sets, path))
      .map((path) => ({ path, tracked: !!view.kind(path), staged: false, unstaged: true })),
});
