import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { type Blob, LINK_MODE } from './blobs.ts';
import { git } from './git.ts';

export interface FileChange {
  path: string;
  before: Blob | null;
  after: Blob | null;
}

function put(file: string, blob: Blob | null): void {
  if (!blob) return;
  mkdirSync(dirname(file), { recursive: true });
  if (blob.mode === LINK_MODE) symlinkSync(blob.content, file);
  else writeFileSync(file, blob.content, { mode: blob.mode === '100755' ? 0o755 : 0o644 });
}

/** Whatever the user's settings, `git apply` must be able to read it. */
const PLAIN_DIFF = ['--binary', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color', '--unified=3'];

/** Git names a new or deleted file twice by the one side that has it. */
const withBothSides = (patch: string): string =>
  patch.replace(/^diff --git ("?)[ab](\/.*) \1[ab]\2$/gm, 'diff --git $1a$2 $1b$2');

/** Git's patch for some changes. It is made outside the repository, so that nothing is written there. */
export function patchOf(changes: readonly FileChange[]): Buffer {
  if (!changes.length) return Buffer.alloc(0);
  const dir = mkdtempSync(`${tmpdir()}/lint-briefs-`);
  try {
    for (const side of ['a', 'b']) mkdirSync(`${dir}/${side}`);
    for (const { path, before, after } of changes) {
      put(`${dir}/a/${path}`, before);
      put(`${dir}/b/${path}`, after);
    }
    const args = ['-c', 'core.autocrlf=false', 'diff', '--no-index', '--no-prefix', ...PLAIN_DIFF, 'a', 'b'];
    const patch = git(dir, args, { accept: [1], encoding: 'latin1' });
    return Buffer.from(withBothSides(patch), 'latin1');
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
