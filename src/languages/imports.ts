import { memoize } from '../base/collections.ts';
import type { Repo } from '../repo/repo.ts';
import type { Imports, Language } from './language.ts';
import { languageOf } from './registry.ts';
import { filesWithWord } from './text-search.ts';
/** The imports of every language as one. Only the languages of `files` are loaded, and only those files may be asked about. */
export async function openImports(
  repo: Repo,
  files: Iterable<string>,
  planned: (path: string) => boolean = () => false,
): Promise<Imports> {
  const opened = new Map<Language | undefined, Imports>();
  for (const language of new Set(Array.from(files, languageOf)))
    if (language?.imports) opened.set(language, await language.imports(repo, planned));
  const importsOf = (file: string): Imports | undefined => opened.get(languageOf(file));
  return {
    linksTo(isTarget) {
      const finderOf = memoize((imports: Imports | undefined) => imports?.linksTo(isTarget));
      return (file) => finderOf(importsOf(file))?.(file) ?? [];
    },
    mayImport: (file, target) => importsOf(file)?.mayImport(file, target) ?? false,
    defines: (file) => importsOf(file)?.defines(file) ?? [],
    async referencesTo(file, name) {
      if (repo.kind(file) !== 'file') return undefined;
      const imports = importsOf(file);
      return imports ? imports.referencesTo(file, name) : filesWithWord(file, name, repo);
    },
    unread: () => [...opened.values()].flatMap((imports) => imports.unread()),
  };
}
