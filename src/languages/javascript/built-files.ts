import { below, child, isWithin } from '../../base/paths.ts';
import { type FileTest, firstFound, probeFile } from './probe.ts';
import type { Project } from './tsconfig.ts';

const OUTPUT_DIR = /^(?:dist|build|out|lib|esm?|cjs|umd)(?:[-_.][\w-]+)?$/;
const BUILT_EXTENSION = /(?:\.(?:d|esm?|cjs|umd|min|modern|development|production))*\.[cm]?[jt]sx?$/;

/** The source of a file that the package in `root` builds: as one of its projects declares, else by convention. */
export function sourceOfBuilt(path: string, root: string, projects: Project[], exists: FileTest): string | undefined {
  const stem = path.replace(BUILT_EXTENSION, '');
  const probe = (source: string): string | undefined => probeFile(source, exists);
  return firstFound(declaredSources(stem, root, projects), probe) ?? firstFound(usualSources(stem, root), probe);
}

function declaredSources(stem: string, root: string, projects: Project[]): string[] {
  return projects.flatMap(({ dir, outDir, rootDir = child(dir, 'src') }) =>
    outDir && outDir !== root && isWithin(outDir, stem) ? child(rootDir, below(outDir, stem)) : [],
  );
}

function usualSources(stem: string, root: string): string[] {
  const segments = below(root, stem).split('/');
  if (!OUTPUT_DIR.test(segments[0] as string)) return [];
  // `dist/esm/a` may come from `src/esm/a` or `src/a`.
  const tails = [1, 2, 3].filter((n) => n === 1 || n < segments.length).map((n) => segments.slice(n).join('/'));
  return tails.flatMap((tail) => ['src', 'source', 'lib', ''].map((dir) => child(child(root, dir), tail)));
}
