import { readFileSync } from 'node:fs';
import { PRIVATE_FILE, writeAtomically } from './write.ts';

/** For small state that is written again when it is missing. So a file that is damaged counts as missing. */
export function readJsonFile<Value extends object>(file: string): Value | undefined {
  try {
    const value = JSON.parse(readFileSync(file, 'utf8'));
    return typeof value === 'object' ? (value ?? undefined) : undefined;
  } catch {
    return undefined;
  }
}

export const writeJsonFile = (file: string, value: object): void =>
  writeAtomically(file, JSON.stringify(value), PRIVATE_FILE);
