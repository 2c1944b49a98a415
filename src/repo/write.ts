import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPath, statOf } from './checkout.ts';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_DIR = 0o700;

/** Writes through a rename, so that a kill or a full disk leaves the old content or the new. Keeps links and modes. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  const target = realPath(path);
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  const keptMode = mode ?? statOf(target)?.mode;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, content, { mode: keptMode === undefined ? undefined : PRIVATE_FILE });
    if (keptMode !== undefined) chmodSync(draft, Number(keptMode));
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
