import { BULLET, type Line } from '../../base/markdown/line.ts';
import { looksLikeFile } from '../../base/paths.ts';
import type { Label, Mode } from './labels.ts';
import { type ProsePath, pathsIn } from './paths.ts';

/** The paths that a list item or cell starts with, from offset `from`: not those in the remark that follows them. */
export function listedPaths(text: string, from = 0): ProsePath[] {
  const listed: ProsePath[] = [];
  for (const found of pathsIn(text.slice(from), true)) {
    const path = { ...found, start: found.start + from, end: found.end + from };
    const gap = text.slice(listed.at(-1)?.end ?? from, path.start).replace(/\([^()]*\)|:[\d,~-]+/g, '');
    const joined = /^(?:[`*\s,;+&/]|and|or|→|->|=>|to|<br ?\/?>)*$/.test(gap);
    // "UI/UX" and "add/remove" are words, not directories.
    const sure =
      looksLikeFile(path.path) ||
      /[/*]$/.test(path.path) ||
      /[`"]/.test(text.charAt(path.start - 1)) ||
      (joined && /^[a-z.][^A-Z]*\/.*\/|^(?:src|lib|app|tests?|docs|packages)\//.test(path.path));
    if (sure && (listed.length ? joined : !gap.includes('(') && (gap.length < 48 || joined) && path.role !== 'cited'))
      listed.push(path);
  }
  return listed;
}

/** The paths that a line's mode applies to. A ban covers every path on its line; a claim, only those listed. */
export function pathsOnLine(line: Line, label: Label | undefined, mode: Mode): ProsePath[] {
  if (mode === 'barred') return pathsIn(line.text, true);
  const from = label && label.mode !== 'other' ? label.end : afterMarker(line.text);
  return mode === 'other' ? unlabelledPaths(line, from) : listedPaths(line.text, from);
}

/** Where the content of a row, item or checkbox starts. */
const afterMarker = (text: string): number =>
  /^\s*(?:\||(?:[-*+]|\d+[.)])\s+(?:\[.\]\s*)?)/.exec(text)?.[0].length ?? 0;

/** Room for a word or two before the path that an item is about. */
const SHORT_LEAD = 16;

/** With no label to go by: the paths that the words say to change, and those that an item starts with. */
function unlabelledPaths({ text, kind }: Line, from: number): ProsePath[] {
  const isItem = BULLET.test(text);
  if (kind === 'code' && !isItem) return [];
  const listed = isItem ? listedPaths(text, from) : [];
  const leading = listed[0] && listed[0].start - from < SHORT_LEAD ? listed : [];
  return pathsIn(text).filter(
    ({ role, start }) => role === 'changed' || (role !== 'cited' && leading.some((path) => path.start === start)),
  );
}
