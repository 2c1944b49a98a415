import { addTo, once, unique } from '../../base/collections.ts';
import { placeIn } from '../../base/source.ts';
import type { Link } from '../language.ts';
import { type WordSearch, wordSearch } from './code.ts';
import { bareMembers } from './member-uses.ts';
import { confirmed, importsIn, type JavaFile, type Mention, mentionsIn, readFile } from './mentions.ts';
import { linksToPlanned } from './planned.ts';
import type { Project } from './project.ts';

/** The classes of some files. No file can use one without spelling its name. */
interface Wanted {
  search: WordSearch;
  declarers: Map<string, string[]>;
}

function classesOf(project: Project, files: string[]): Wanted {
  const declarers = new Map<string, string[]>();
  for (const file of files)
    for (const { name } of project.outline(file).types)
      if (name) addTo(declarers, name.slice(name.lastIndexOf('.') + 1), file);
  return { declarers, search: wordSearch(new Set(declarers.keys())) };
}

/** The target's types that a file names, and the members that it takes from them by name or by a static import. */
function namesUsed(project: Project, user: string, target: string): string[] {
  const file = readFile(project, user);
  const { search, declarers } = classesOf(project, [target]);
  const leadsThere = ({ types }: Mention): boolean => types.some((type) => type.file === target);
  const mentions = confirmed(project, file, [
    ...mentionsIn(project, file, search.findIn(file.code)).filter(leadsThere),
  ]);
  const imports = importsIn(project, file, (name) => declarers.has(name));
  const named = [...imports, ...mentions].flatMap(({ types, member }) =>
    types.flatMap((type) => {
      if (type.file !== target || !type.name) return [];
      const isOwner = member && type === types.at(-1) && project.membersCalled(type, member).length;
      return isOwner ? [type.name, `${type.name}.${member}`] : type.name;
    }),
  );
  const bare = bareMembers(project, file, target).map(({ owner, name }) => `${owner.name}.${name}`);
  return unique([...named, ...bare]);
}

/** Few links are asked for their names, which take a parse of both files, or for the text that would fill the memory. */
function lazyLink(project: Project, user: string, target: string, { start, end }: Mention): Link {
  const names = once(() => namesUsed(project, user, target));
  const source = {
    file: user,
    get text() {
      return project.sources.textOf(user);
    },
  };
  return {
    target,
    at: placeIn(source, start, end),
    typeOnly: false,
    get names() {
      return names();
    },
  };
}

/** One link for each target: at its import, or else where it is first named. */
function linksIn(project: Project, file: JavaFile, wanted: Wanted, isTarget: (file: string) => boolean): Link[] {
  const user = file.outline.file;
  const links = new Map<string, Link>();
  const isUnlinked = (target: string): boolean => target !== user && !links.has(target);
  const newTargets = ({ types }: Mention): string[] =>
    types.map((type) => type.file).filter((one) => isUnlinked(one) && isTarget(one));
  function link(mention: Mention): void {
    for (const target of newTargets(mention)) links.set(target, lazyLink(project, user, target, mention));
  }
  const mentionsOf = (isSought: (target: string) => boolean): Iterable<Mention> =>
    mentionsIn(
      project,
      file,
      wanted.search.findIn(file.code).filter(({ name }) => wanted.declarers.get(name)?.some(isSought)),
    );

  importsIn(project, file, (name) => wanted.declarers.has(name)).forEach(link);
  // The first mention of a class nearly always settles it, and spares the parse of the other methods.
  const firsts = new Map<string, Mention>();
  for (const mention of mentionsOf((target) => isUnlinked(target) && !firsts.has(target)))
    for (const target of newTargets(mention)) firsts.getOrInsert(target, mention);
  confirmed(project, file, unique(firsts.values())).forEach(link);
  if (firsts.keys().some(isUnlinked)) {
    const others = [...mentionsOf(isUnlinked)].filter((mention) => newTargets(mention).length);
    confirmed(project, file, others).forEach(link);
  }
  return [...links.values()].sort((a, b) => a.at.start - b.at.start);
}

export function linksTo(project: Project, isTarget: (file: string) => boolean): (file: string) => Link[] {
  const { sources } = project;
  const targets = sources.files().filter(isTarget);
  targets.forEach(project.add);
  const wanted = classesOf(project, targets);
  const toPlanned = linksToPlanned(project, isTarget);

  return (user) => {
    const text = sources.read(user);
    const links = wanted.search.isIn(text) ? linksIn(project, readFile(project, user, text), wanted, isTarget) : [];
    return [...links, ...toPlanned(user, text)];
  };
}
