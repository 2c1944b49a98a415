import { closeSync, openSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ToolError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { below, isManifestName, isWithin } from '../base/paths.ts';
import type { Document } from '../formats/read.ts';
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

const byName = (names: string[]): string[] => names.sort();

/** The plans in a folder: its manifests, a GSD phase or phases, a spec-kit task list, or else its briefs. */
function readFolder(dir: string, root: string, depth = 0): Input[] {
  const names = byName(readdirSync(dir));
  const files = (chosen: string[]): string[] =>
    chosen.map((name) => join(dir, name)).filter((path) => statOf(path)?.isFile());
  const together = (paths: string[]): Input[] => [
    { documents: paths.map((path) => readDocument(path, root)), folder: true },
  ];

  const single = files(names.filter((name) => isManifestName(name) || name === 'tasks.md'));
  const phase = files(names.filter((name) => /(?:^|\d[a-z]?-)PLAN\.md$/i.test(name) && /^\d/.test(name)));
  if (phase.length) return together(phase);
  if (single.length) return single.flatMap((path) => readInputs(path, root));
  const nested = /(?:^|[\\/])(?:\.planning|phases|specs)$/.test(resolve(dir)) && depth < 2;
  if (nested)
    return names
      .filter((name) => statOf(join(dir, name))?.isDirectory())
      .flatMap((name) => readFolder(join(dir, name), root, depth + 1));
  const briefs = depth ? [] : files(names.filter((name) => /\.(?:md|markdown|txt)$/i.test(name)));
  return briefs.length ? together(briefs) : [];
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
