// Imports of classes that an agent is about to create. Such a class has no text yet, so it is known by its path.

import { memoize } from '../../base/collections.ts';
import { child, dirOf } from '../../base/paths.ts';
import { placeIn } from '../../base/source.ts';
import type { Link } from '../language.ts';
import { detached } from './code.ts';
import { readFile } from './mentions.ts';
import { moduleOf } from './modules.ts';
import type { Project } from './project.ts';

const SOURCE_ROOTS = ['src/main/java', 'src/test/java', 'src'];
const IMPORTED_CLASS = /import\s+(?:static\s+)?((?:[a-z]\w*\.)+[A-Z]\w*)/g;

export function linksToPlanned(
  project: Project,
  isTarget: (file: string) => boolean,
): (user: string, text: string) => Link[] {
  const { repo, planned } = project.sources;
  // A claim on a whole folder would also hold the path of every library's class.
  const isClaimedByName = (path: string): boolean => planned(path) && !planned(`${dirOf(path)}/-.java`);
  const pathsIn = memoize((module: string) => {
    const roots = SOURCE_ROOTS.map((root) => child(module, root)).filter((root) => repo.kind(root));
    return memoize((name: string): string | undefined =>
      roots
        .map((root) => `${root}/${name.replaceAll('.', '/')}.java`)
        .find((path) => !repo.kind(path) && isClaimedByName(path) && isTarget(path)),
    );
  });

  return (user, text) => {
    const pathOf = pathsIn(moduleOf(user));
    if (!text.matchAll(IMPORTED_CLASS).some(([, name = '']) => pathOf(detached(name)))) return [];
    const { code, outline } = readFile(project, user, text);
    return outline.imports.flatMap((line): Link[] => {
      const [, name = ''] = code.slice(line.start, line.end).matchAll(IMPORTED_CLASS).next().value ?? [];
      const target = name && pathOf(name);
      if (!target || project.resolveImport(outline, line).types.length) return [];
      const at = placeIn({ file: user, text }, line.start, line.end);
      return [{ target, names: name.split('.').slice(-1), at, typeOnly: false }];
    });
  };
}
