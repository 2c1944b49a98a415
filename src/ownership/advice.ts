import { shellWord } from '../base/quote.ts';
import { filesReached } from '../shell/targets.ts';
import type { Scope } from './scope.ts';
import type { Advice } from './violation.ts';

const MOST_EXAMPLES = 3;

/** The advice for any command that discards work. */
export const READ_BASELINE = [
  'Read earlier content with `git show HEAD:{file}`.',
  'Undo only your own edits, with `git restore -- {files}`.',
];

/** Fills the caller's own files into the table's advice. With none to name, the parts that need them are left out. */
export function adviceFrom(instead: string | string[] | undefined, scope: Scope, only?: string[]): Advice | undefined {
  const parts = [instead ?? []].flat();
  const namesFiles = parts.some((part) => part.includes('{file'));
  if (!namesFiles) return parts.length ? { text: parts.join(' '), namesFiles } : undefined;
  const own = (scope.examples ?? scope.claims)
    .slice(0, 20)
    .flatMap((set) => filesReached({ sets: [set] }, scope.view))
    .filter((file) => !only || only.some((extension) => file.endsWith(`.${extension}`)))
    .slice(0, MOST_EXAMPLES + 1)
    .map((file) => shellWord(file.startsWith('-') ? `./${file}` : file));
  const anyFile = (): string =>
    scope.view.kind('README.md') ? 'README.md' : shellWord(scope.view.filesUnder('')[0] ?? 'README.md');
  const usable = parts.filter((part) => own.length || !part.includes('{files}'));
  const more = own.length > MOST_EXAMPLES && parts.some((part) => part.includes('{files}'));
  const text = [...usable, ...(more ? ['Name your other files likewise.'] : [])]
    .join(' ')
    .replace(/\{files?\}/g, (name) =>
      name === '{files}' ? own.slice(0, MOST_EXAMPLES).join(' ') : (own[0] ?? anyFile()),
    );
  return text ? { text, namesFiles } : undefined;
}
