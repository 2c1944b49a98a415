import { memoize } from '../base/collections.ts';
import type { Repo } from '../repo/repo.ts';
import type { Imports } from './language.ts';
import { importerOf, languageOf } from './registry.ts';
import { filesWithWord } from './text-search.ts';

/** The imports of every language as one. It loads only the languages that can import one of `targets`. */
export async function openImports(
  repo: Repo,
  targets: Iterable<string>,
  planned: (path: string) => boolean = () => false,
): Promise<Imports> {
  const needed = [...new Set(Array.from(targets, importerOf))];
  const opened = new Map(
    await Promise.all(needed.map(async (language) => [language, await language?.imports?.(repo, planned)] as const)),
  );
  const importsOf = (file: string): Imports | undefined => opened.get(languageOf(file));
  return {
    linksTo(isTarget) {
      const finderOf = memoize((imports: Imports | undefined) => imports?.linksTo(isTarget));
      return (file) => finderOf(importsOf(file))?.(file) ?? [];
    },
    importedAmong: (file, targets) => importsOf(file)?.importedAmong(file, targets),
    defines: (file) => importsOf(file)?.defines(file) ?? [],
    async referencesTo(file, name) {
      if (repo.kind(file) !== 'file') return undefined;
      const imports = importsOf(file);
      return imports ? imports.referencesTo(file, name) : filesWithWord(file, name, repo);
    },
    usesOf(file, name) {
      const useIn = importsOf(file)?.usesOf(file, name);
      return (user) => (importsOf(user) === importsOf(file) ? useIn?.(user) : undefined);
    },
    unread: () => [...opened.values()].flatMap((imports) => imports?.unread() ?? []),
  };
}
