import { closeSync, openSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { ToolError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { below, isWithin } from '../base/paths.ts';
import type { FolderPlans } from '../formats/format.ts';
import type { Document } from '../formats/read.ts';
import { holdsPlanFolders, plansInFolder } from '../formats/registry.ts';
import { realPath, statOf } from '../repo/checkout.ts';
import { readUpTo } from '../repo/descriptors.ts';

/** One plan on the disk: a file, or the files of a folder. */
export interface Input {
  documents: Document[];
  folder: boolean;
  /** Undefined unless it is one file that can be written back. */
  path?: string;
}

/** The name that findings give a file. */
export function displayName(path: string, root: string): string {
  const real = realPath(resolve(path));
  return isWithin(root, real) ? below(root, real) : real;
}

function readDocument(path: string, root: string): Document {
  const descriptor = openSync(path, 'r');
  try {
    return { file: displayName(path, root), content: readUpTo(descriptor, LIMITS.dataBytes) };
  } finally {
    closeSync(descriptor);
  }
}

/** The plans in a folder, or in the folders of a format's own layout below it. */
function readFolder(dir: string, root: string, depth = 0): Input[] {
  const names = readdirSync(dir).sort();
  const files = names.filter((name) => statOf(join(dir, name))?.isFile());
  const read = (found: FolderPlans[]): Input[] =>
    found.flatMap(({ names: chosen, together }) => {
      const paths = chosen.map((name) => join(dir, name));
      return together
        ? { documents: paths.map((path) => readDocument(path, root)), folder: true }
        : paths.flatMap((path) => readInputs(path, root));
    });
  const known = plansInFolder(files, { fallback: false });
  if (known.length) return read(known);
  if (depth < 2 && holdsPlanFolders(basename(resolve(dir))))
    return names
      .filter((name) => statOf(join(dir, name))?.isDirectory())
      .flatMap((name) => readFolder(join(dir, name), root, depth + 1));
  return depth ? [] : read(plansInFolder(files, { fallback: true }));
}

/** The plans at a path. `-` is standard input. */
export function readInputs(path: string, root: string): Input[] {
  if (path === '-')
    return [{ documents: [{ file: '<stdin>', content: readUpTo(0, LIMITS.dataBytes) }], folder: false }];
  if (!statOf(path)?.isDirectory()) return [{ documents: [readDocument(path, root)], folder: false, path }];
  const inputs = readFolder(path, root);
  if (!inputs.length) throw new ToolError(`${path} holds no manifest, plan or briefs.`);
  return inputs;
}
