import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { KEPT_DAYS } from '../../ledger/series.ts';
import { statOf } from '../../repo/checkout.ts';
import { PRIVATE_DIR } from '../../repo/write.ts';
import { endedDir } from './run.ts';

const nameAt = (time: number): string => new Date(time).toISOString().replaceAll(':', '');

/** Deletes the runs that ended too long ago, and makes the rest private. */
export function pruneEnded(commonDir: string): void {
  const ended = endedDir(commonDir);
  if (!statOf(ended)) return;
  chmodSync(ended, PRIVATE_DIR);
  for (const name of readdirSync(ended).filter((old) => old < nameAt(Date.now() - KEPT_DAYS * 86_400_000)))
    rmSync(`${ended}/${name}`, { recursive: true, force: true });
}

export function archive(dir: string): void {
  const commonDir = dirname(dirname(dir));
  // A call that never ended holds the text that it was to write.
  for (const name of statOf(`${dir}/calls`) ? readdirSync(`${dir}/calls`) : [])
    rmSync(`${dir}/calls/${name}`, { force: true });
  rmSync(`${dir}/indexes`, { recursive: true, force: true });
  try {
    mkdirSync(endedDir(commonDir), { recursive: true });
  } catch {
    // A disk with no room for a directory can still rename one.
    renameSync(dir, `${dir}-${nameAt(Date.now())}`);
    return;
  }
  renameSync(dir, `${endedDir(commonDir)}/${nameAt(Date.now())}`);
  pruneEnded(commonDir);
}
