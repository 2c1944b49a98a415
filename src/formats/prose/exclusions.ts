import { isWithin, looksLikeFile } from '../../base/paths.ts';
import type { Text } from '../../base/source.ts';
import { type ProsePath, pathsIn } from './paths.ts';

const EXCEPT = /\b(?:except|excluding|but not)\b/i;
const NAMES_AN_OWNER = /\bowned by \w+ (\w+)|\b\w+ (\w+) owns\b/gi;
const TAKES_BACK =
  /\bread[- ]only\b|\b(?:do not|don['’]t|never) (?:touch|modify|edit)|\bonly with approval|\b(?:\w+ [A-Z\d]+|others?) owns\b|\bowned by\b|\bno changes?\b|\breference only\b|❌/i;
const LONGEST_REMARK = 400;

/** Whether the remark after a path, such as "(read-only)", withdraws it from the agent that `codes` name. */
export function isTakenBack(text: string, path: ProsePath, codes: string[]): boolean {
  // What follows "except" is about other paths.
  const end = Math.min(EXCEPT.exec(text)?.index ?? Infinity, path.end + LONGEST_REMARK);
  // "Owned by Agent 1" takes nothing away from Agent 1.
  const remark = text
    .slice(path.end, end)
    .replace(NAMES_AN_OWNER, (all, by, who) => (codes.includes(by ?? who) ? '' : all));
  return TAKES_BACK.test(remark);
}

/** The paths after "except" or the like. */
export function exceptedPaths(text: string): ProsePath[] {
  const except = EXCEPT.exec(text);
  return except ? pathsIn(text, true).filter(({ start }) => start > except.index) : [];
}

const directoryOf = (pattern: string): string => pattern.replace(/\/?(?:[^/]*\*.*)?$/, '');

/** "Do not touch" cuts holes in a claim. A ban on a directory above it only means "nothing else there". */
export function withoutBarred<Claim extends Text>(owns: Claim[], barred: Claim[]): Claim[] {
  const banned = new Set(barred.map(({ value }) => value));
  const kept = owns.filter(({ value }) => !banned.has(value));
  const dirs = kept
    .filter(({ value }) => !looksLikeFile(value) || value.includes('*'))
    .map(({ value }) => directoryOf(value));
  const holes = barred.filter(({ value }) =>
    dirs.some((dir) => isWithin(dir, directoryOf(value)) && dir !== value.replace(/\/?\**$/, '')),
  );
  return [...kept, ...holes.map((hole) => ({ ...hole, value: `!${hole.value}` }))];
}
