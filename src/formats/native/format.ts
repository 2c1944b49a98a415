import type { Format, Traits } from '../format.ts';
export type NativeSpelling = 'markdown' | 'yaml' | 'json';

export const NATIVE_TRAITS: Traits = { exactClaims: true, ourKeys: true, instructs: true };

/** Workflows are named `dispatch` too, and are no plans. */
export const isManifestName = (path: string): boolean =>
  /(?:^|[/.])dispatch\.(?:md|ya?ml|json)$/i.test(path) && !/(?:^|\/)(?:\.github\/workflows|node_modules)\//.test(path);

/** Our own manifest, in its three spellings. */
export const NATIVE_FORMATS: Format[] = [
  {
    name: 'markdown',
    title: 'Markdown manifest',
    traits: NATIVE_TRAITS,
    plansIn: (names) => ({ names: names.filter(isManifestName), together: false }),
  },
  { name: 'yaml', title: 'YAML manifest', traits: NATIVE_TRAITS },
  { name: 'json', title: 'JSON manifest', traits: NATIVE_TRAITS },
];

/** The spelling that a file's name stands for, if any. */
export function spellingByName(file: string): NativeSpelling | undefined {
  const extension = /\.(md|markdown|mdx|ya?ml|json)$/i.exec(file)?.[1]?.toLowerCase();
  return extension ? (extension === 'json' ? 'json' : extension.startsWith('y') ? 'yaml' : 'markdown') : undefined;
}
