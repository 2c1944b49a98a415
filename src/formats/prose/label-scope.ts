import { BULLET, type Line } from '../../base/markdown/line.ts';
import { isBan, type Label, type Mode } from './labels.ts';
import { asPath } from './paths.ts';

/** What the labels so far say of a line. A label holds until a heading, a paragraph or another label. */
export interface Scope {
  mode: Mode;
  /** The mode of the last heading, or the one that a labelled item interrupted. */
  outer: Mode;
  /** The indent of the item whose label set `mode`. The next item that is no deeper returns to `outer`. */
  itemIndent?: number;
}

export const UNLABELLED: Scope = { mode: 'other', outer: 'other' };

/** The scope of a line, from that of the line above. `hasOwned` says whether a list has given the agent a path yet. */
export function nextScope(above: Scope, line: Line, label: Label | undefined, hasOwned: boolean): Scope {
  if (BULLET.test(line.text)) return atItem(above, line, label);
  if (label) return atLabel(above, line, label);
  return isParagraph(line) ? atParagraph(above, line, hasOwned) : above;
}

function atItem(above: Scope, line: Line, label: Label | undefined): Scope {
  const indent = line.text.search(/\S/);
  const ended = above.itemIndent !== undefined && indent <= above.itemIndent;
  const scope = ended ? { mode: above.outer, outer: above.outer } : above;
  // "- Login page: `a.ts`" is one more entry of the list that it stands in.
  if (label && label.mode !== 'other' && label.mode !== scope.mode)
    return { mode: label.mode, outer: scope.mode, itemIndent: indent };
  // An underlined heading may begin like an item: "1. Files".
  return line.kind === 'heading' ? { ...scope, outer: scope.mode } : scope;
}

function atLabel({ mode, outer }: Scope, line: Line, label: Label): Scope {
  if (line.kind === 'heading') return { mode: label.mode, outer: label.mode };
  return { mode: outer !== 'other' && onlyDividesAList(line, label) ? mode : label.mode, outer };
}

/** "New:" or "Frontend:" on a line of its own. */
const onlyDividesAList = ({ text }: Line, label: Label): boolean =>
  label.mode === 'other' &&
  !/\w/.test(text.slice(label.end)) &&
  /new|exist|front|back|test|primary|config/i.test(label.text);

/** Prose at the margin, as opposed to a row or a path on a line of its own. */
const isParagraph = ({ kind, text }: Line): boolean =>
  kind === 'text' && !/^[\s|`]/.test(text) && !asPath(text.split(' ', 1)[0] ?? '', false);

function atParagraph(above: Scope, { text }: Line, hasOwned: boolean): Scope {
  if (isBan(text)) return { ...above, mode: 'barred' };
  // Between "### Files" and its first path, a paragraph introduces the list and does not end it.
  return { ...above, mode: above.outer === 'owned' && !hasOwned ? 'owned' : 'other' };
}
