import { child, nameOf } from '../../base/paths.ts';

export type FileTest = (file: string) => boolean;

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts', '.vue', '.svelte', '.json'];
const SOURCE_OF: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.jsx', '.ts'],
  '.mjs': ['.mts', '.mjs', '.d.mts'],
  '.cjs': ['.cts', '.cjs', '.d.cts'],
};

/** The file that a path stands for once extensions, `.js` for `.ts` and index files are allowed for. */
export function probeFile(path: string, exists: FileTest, directory = false): string | undefined {
  const extension = path.slice(path.lastIndexOf('.'));
  const stem = path.slice(0, -extension.length);
  const withEnding = (start: string, endings: string[]): string | undefined => {
    const ending = endings.find((candidate) => exists(start + candidate));
    return ending === undefined ? undefined : start + ending;
  };
  const exact = (): string | undefined => {
    if (Object.hasOwn(SOURCE_OF, extension)) return withEnding(stem, SOURCE_OF[extension] as string[]);
    return nameOf(path).includes('.') && exists(path) ? path : undefined;
  };
  return (
    (directory ? undefined : (exact() ?? withEnding(path, EXTENSIONS))) ?? withEnding(child(path, 'index'), EXTENSIONS)
  );
}

/** The first file that any of the candidates leads to. */
export function firstFound<Item>(items: readonly Item[], find: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
