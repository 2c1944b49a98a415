import type { TestCase } from './language.ts';
import { languageOf } from './registry.ts';

export const testCases = async (path: string, text: string): Promise<TestCase[]> =>
  (await languageOf(path)?.testCases?.(path, text)) ?? [];

/** Whether a change could have removed a case. Most add lines only, and so spare the load of the compiler. */
export function mayHaveLostCases(before: string, after: string): boolean {
  const kept = new Set(after.split('\n').map((line) => line.trim()));
  const commented = (text: string): number => text.split('/*').length;
  return (
    commented(after) > commented(before) ||
    before
      .split('\n')
      .some((line) => !kept.has(line.trim()) && /test|\bit\b|specify|^\s*['"`]|\b(?:fn|void|func?)\b/i.test(line))
  );
}
