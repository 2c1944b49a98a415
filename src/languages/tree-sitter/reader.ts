// What the languages on tree-sitter have in common. Each adds only how its files define and use names.

import { memoize, once } from '../../base/collections.ts';
import { type Place, placeIn } from '../../base/source.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Imports, Language, TestCase } from '../language.ts';
import { type SourceFiles, sourceFiles } from '../source-files.ts';
import { lastName, spelledFrom } from '../symbol-names.ts';
import type { Node, Parse } from './grammar.ts';

/** A repository, as one language's reader sees it. */
export interface Sources extends SourceFiles {
  repo: Repo;
  /** The files of this language, sorted. */
  files(): string[];
  /** Whether a file that is not there is one that an agent is about to create. */
  planned(path: string): boolean;
  parse: Parse;
}

export interface Reader {
  open(sources: Sources): Pick<Imports, 'linksTo' | 'defines'> & {
    /** The offset at which `user` may use a member of a type of `file`, written `Type.member`. Spelling it is no use. */
    memberUseIn(user: string, file: string, name: string): number | undefined;
  };
  /** The test cases of a file, each as its name and the node of its body. */
  cases(root: Node): { title: string; body: Node | null }[];
}

/** The parts of a language that need its parser. Neither the grammar nor the reader loads before one is called. */
export function onTreeSitter(
  grammar: string,
  extension: string,
  load: () => Promise<{ reader: Reader }>,
): Pick<Language, 'extensions' | 'imports' | 'testCases'> {
  const loaded = once(() => Promise.all([load(), import('./grammar.ts').then((one) => one.loadGrammar(grammar))]));
  const isOurs = (path: string): boolean => path.endsWith(`.${extension}`);

  async function imports(repo: Repo, planned: (path: string) => boolean): Promise<Imports> {
    const [{ reader }, parse] = await loaded();
    const sources = { ...sourceFiles(repo), repo, planned, parse, files: once(() => repo.files.filter(isOurs)) };
    const { linksTo, defines, memberUseIn } = reader.open(sources);
    const linksToFile = memoize((target: string) => linksTo((file) => file === target));

    /** A member may be named without its type. */
    function meantBy(file: string, name: string): string[] {
      const defined = defines(file);
      return defined.includes(name) ? [name] : defined.filter((one) => one.endsWith(`.${name}`));
    }

    function usesOf(file: string, name: string): (user: string) => Place | undefined {
      const meant = meantBy(file, name);
      return (user) => {
        if (!meant.length) return undefined;
        const source = { file: user, text: sources.read(user) };
        for (const member of meant.filter((one) => one.includes('.') && source.text.includes(lastName(one)))) {
          const offset = memberUseIn(user, file, member);
          if (offset !== undefined) return spelledFrom(source, name, offset) ?? placeIn(source, offset);
        }
        const link = linksToFile(file)(user).find(({ names }) => names.some((one) => meant.includes(one)));
        return link && (spelledFrom(source, name, link.at.start) ?? link.at);
      };
    }
    return {
      linksTo,
      defines,
      importedAmong(file, targets) {
        const wanted = new Set(targets);
        const found = new Set(linksTo((one) => wanted.has(one))(file).map(({ target }) => target));
        return targets.find((target) => found.has(target));
      },
      async referencesTo(file, name) {
        if (!meantBy(file, name).length) return undefined;
        const useIn = usesOf(file, name);
        const spelling = await repo.search(lastName(name));
        return [file, ...spelling.filter((user) => user !== file && isOurs(user) && useIn(user))].sort();
      },
      usesOf,
      unread: sources.unread,
    };
  }

  async function testCases(_: string, text: string): Promise<TestCase[]> {
    const [{ reader }, parse] = await loaded();
    return parse(text, (root) =>
      reader.cases(root).map(({ title, body }) => ({ title, body: body?.text.replace(/\s+/g, '') ?? '' })),
    );
  }
  return { extensions: [extension], imports, testCases };
}
