import type { TestCase } from './language.ts';
import { languageOf } from './registry.ts';

export const testCases = async (path: string, text: string): Promise<TestCase[]> =>
  (await languageOf(path)?.testCases?.(path, text)) ?? [];

/** Whether a change could have removed a case. Most add lines only, and so spare the load of the compiler. */
export function mayHaveLostCases(before: string, after: string): boolean {
  // Each line that is left stands for one old line, since two cases may start alike.
  const kept = Map.groupBy(after.split('\n'), (line) => line.trim());
  const commented = (text: string): number => text.split('/*').length;
  return (
    commented(after) > commented(before) ||
    before
      .split('\n')
      .some(
        (line) => !kept.get(line.trim())?.pop() && /test|\bit\b|specify|^\s*['"`]|\b(?:fn|void|func?)\b/i.test(line),
      )
  );
}
