import { memoize, unique } from '../../base/collections.ts';
import { placeIn } from '../../base/source.ts';
import type { Link } from '../language.ts';
import type { Reader, Sources } from '../tree-sitter/reader.ts';
import { openCandidates } from './candidates.ts';
import { findMention } from './members.ts';
import { openModules } from './modules.ts';
import { readOutline } from './outline.ts';
import { openResolver } from './resolver.ts';
import { PRIVATE } from './scope.ts';
import { cases } from './test-cases.ts';
import { findUses } from './uses.ts';

const PATH_END = /(?!::|(?<=:):)[^\w$*]|$/;

function open(sources: Sources): ReturnType<Reader['open']> {
  const modules = openModules(sources);
  const resolve = openResolver(modules);
  const mayLeadTo = openCandidates(sources, modules);
  const usesOf = memoize((file: string) => findUses(file, sources, modules, resolve));

  function linksTo(isTarget: (file: string) => boolean): (file: string) => Link[] {
    const isCandidate = mayLeadTo(isTarget);
    return (file) => {
      const uses = isCandidate(file) ? [...usesOf(file)].filter(([target]) => isTarget(target)) : [];
      const source = { file, text: uses.length ? sources.read(file) : '' };
      return uses
        .sort(([, a], [, b]) => a.offset - b.offset)
        .map(([target, { names, offset, inPassing, direct }]) => ({
          target,
          direct,
          names: [...names],
          at: placeIn(source, offset, offset + source.text.slice(offset, offset + 200).search(PATH_END)),
          typeOnly: inPassing,
        }));
    };
  }

  function defines(file: string): string[] {
    const { top, items, imports, members } = modules.outlineOf(file);
    // Child modules can use what is private at the top.
    const own = items.filter(
      ({ scope, visibility, kind }) => scope === top || visibility > PRIVATE || kind === 'macro',
    );
    const passedOn = imports.filter(({ visibility }) => visibility > PRIVATE);
    return unique([...[...own, ...passedOn].map(({ name }) => name), ...members]).filter(
      (name) => !/^[*_]$|^\./.test(name),
    );
  }

  const wordsOf = memoize((file: string) => new Set(modules.tokensOf(file).words));

  function memberUseIn(user: string, file: string, name: string): number | undefined {
    const [type = '', member = ''] = name.split('.');
    // An `impl` may stand in another file than its type.
    const homes = [file, ...[...usesOf(file)].flatMap(([home, { names }]) => (names.has(type) ? home : []))];
    const uses = usesOf(user);
    const namesType = homes.some((home) => home === user || uses.get(home)?.names.has(type));
    const tokens = modules.tokensOf(user);
    const aliases = readOutline(user, tokens).imports.filter(({ segments }) => segments.at(-1) === type);
    const types = new Set(namesType ? [type, ...aliases.map((one) => one.name)] : []);
    const isMethod = modules.tokensOf(file).words.some((word, n, all) => word === member && all[n - 1] === 'fn');
    const mention = findMention(tokens, types, member, isMethod);
    if (!mention || mention.isSure || namesType) return mention?.offset;
    // A value of the type may come from a function or a field in a file that names it.
    const handsOut = (other: string): boolean =>
      homes.includes(other) ||
      (wordsOf(other).has(type) && homes.some((home) => usesOf(other).get(home)?.names.has(type)));
    return [...uses].some(([other, { inPassing }]) => !inPassing && handsOut(other)) ? mention.offset : undefined;
  }

  return { linksTo, defines, memberUseIn };
}

export const reader: Reader = { open, cases };
