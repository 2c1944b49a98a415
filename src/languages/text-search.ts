import { nameOf } from '../base/paths.ts';
import type { Repo } from '../repo/repo.ts';
import { lastName } from './symbol-names.ts';

/** Without a compiler for the language, every file of that language that has the word may refer to it. */
export async function filesWithWord(file: string, name: string, repo: Repo): Promise<string[] | undefined> {
  const extension = nameOf(file).replace(/^.*\./, '.');
  const word = new RegExp(`(?<!\\w)${RegExp.escape(lastName(name))}(?!\\w)`);
  const found = (await repo.search(lastName(name))).filter(
    (path) => path.endsWith(extension) && word.test(repo.read(path) ?? lastName(name)),
  );
  return found.includes(file) ? found.sort() : undefined;
}
