import type { ChangedFile } from '../repo/repo.ts';
/** Whether a command acts on a changed file within its reach, by the `affects` of its row. */
export function isAffected({ tracked, staged }: ChangedFile, affects: string | undefined): boolean {
  if (affects === 'staged' || affects === 'last-commit') return staged;
  if (affects === 'untracked' || affects === 'repositories') return !tracked;
  return affects !== 'tracked' || tracked;
}
