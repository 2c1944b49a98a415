// A file that is ours alone, as the skill is, until someone edits it.

import { readFileSync, rmSync } from 'node:fs';
import { ToolError } from '../../base/errors.ts';
import { provenance, sealed } from '../../briefs/compile.ts';
import { statOf } from '../../repo/checkout.ts';
import { writeAtomically } from '../../repo/write.ts';

function ownContent(path: string): string | undefined {
  const content = statOf(path) ? readFileSync(path, 'utf8') : undefined;
  if (content === undefined || provenance(content) === 'compiled') return content;
  throw new ToolError(`${path} holds someone’s own words, and was left alone. Move or delete it first.`);
}

/** Returns whether the file changed. */
export function installSealed(path: string, text: string): boolean {
  const content = sealed(path, text.trim());
  if (ownContent(path)?.replaceAll('\r\n', '\n') === content) return false;
  writeAtomically(path, content);
  return true;
}

export function uninstallSealed(path: string): boolean {
  if (ownContent(path) === undefined) return false;
  rmSync(path);
  return true;
}
