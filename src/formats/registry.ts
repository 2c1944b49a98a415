import { briefFolder } from './brief-folder/format.ts';
import type { FolderPlans, Format } from './format.ts';
import { freeform } from './freeform/format.ts';
import { gsd } from './gsd/format.ts';
import { NATIVE_FORMATS } from './native/format.ts';
import { speckit } from './speckit/format.ts';
import { superpowers } from './superpowers/format.ts';
/** The first whose reader recognises a plan reads it. */
export const FORMATS: readonly Format[] = [...NATIVE_FORMATS, gsd, speckit, superpowers, freeform, briefFolder];

export const formatNamed = (name: string): Format | undefined =>
  FORMATS.find((format) => format.name === name || format.aliases?.includes(name));

/** The plans among the names in a folder. Files that are one plan together come before those that are one each. */
export function plansInFolder(names: string[], { fallback }: { fallback: boolean }): FolderPlans[] {
  const found = FORMATS.flatMap((format) => (!!format.fallback === fallback && format.plansIn?.(names)) || []).filter(
    (plans) => plans.names.length,
  );
  const whole = found.find(({ together }) => together);
  return whole ? [whole] : found;
}

export const holdsPlanFolders = (name: string): boolean => FORMATS.some(({ containers }) => containers?.includes(name));
