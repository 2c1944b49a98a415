import type { Line } from '../../base/markdown/line.ts';
import { pathsIn } from './paths.ts';

/** What a label says of the paths under it: write them, leave them alone, only read them, or nothing. */
export type Mode = 'owned' | 'barred' | 'read' | 'other';

export interface Label {
  text: string;
  mode: Mode;
  /** Where the rest of its line begins. */
  end: number;
}

const BARRED =
  /\b(?:(?:do not|don['’]?t|must not|never|not to|cannot|can['’]t|should not|may not|not) (?:\w+ )?(?:touch|edit|modify|change|own|write|alter)\w*|off[- ]limits|forbidden|out of scope|no[- ]touch|hands off|avoid|exclu(?:de[sd]?|sions?)|prohibited|frozen|blocked (?:paths|files)|but not|leave (?:them|it|alone)|not (?:yours|allowed|owned)|owned by others?|dispatcher updates)\b|❌|🚫|⛔|不碰|不要|不得|禁止|不可/i;
const READ =
  /\b(?:reads?|read[- ]only|references?|context|inputs?|depend\w+|consumes|imports|to (?:review|study)|see also|related)\b/i;
const OWNED =
  /\b(?:own(?:s|ed|ership)?|files?|deliverables?|scope|paths?|director(?:y|ies)|folders?|territory|touch(?:es)?|writes?|modif(?:y|ies)|creates?|edits?|(?:may|can|only) (?:change|edit|modify)|yours to edit|permitted output|work(?:s|ing)? (?:only )?(?:in|on)|areas?|archivos|arquivos|fichiers|dateien)\b|文件|檔案|ファイル|파일/i;
const NOT_OWNED =
  /\b(?:worktree|working director|branch|api|routes?|endpoints?|database|shared|conflict)|^\W*path\W*$|\w (?:to|into|from) (?:an? |the )?file\W*$/i;

export const isBan = (text: string): boolean => BARRED.test(text);

export function modeOf(label: string): Mode {
  if (isBan(label)) return 'barred';
  if (READ.test(label) && !/\b(?:writ|edit|modif|own|permitted)/i.test(label)) return 'read';
  const sharesAnEdit = /\bshared files\b.*\b(?:append|coordinat|modif|edit|touch)/i.test(label);
  return sharesAnEdit || (OWNED.test(label) && !NOT_OWNED.test(label)) ? 'owned' : 'other';
}

const FIRST_CELL = /^\s*\|([^|`]{2,40})\|/;
const BEFORE_A_COLON = /^[\s>]*(?:(?:[-*+]|\d+\.)\s+)?((?:[^:`/\n]|(?<=[a-z])\/(?=[a-zA-Z]+\b[^./])){2,90}):(?!\/\/)/;
const IN_BOLD = /^\s*(?:[-*+]\s+)?\*\*([^*`]{2,60})\*\*\s*(?:$|[(（：]|(?=[—–-]? ?`))/;
/** "You own src/a.ts", "Do not touch `b.ts`" */
const OPENING_VERB =
  /^[\s*>-]*((?:you )?(?:only |may |must |should |can )*(?:own|owns|but not|(?:do not|don['’]t|never|not|only|may|can) (?:touch|edit|modify|change))\b)/i;

const label = (text: string, end: number): Label => ({ text, mode: modeOf(text), end });

/** The label that a line starts with. A heading is always one. */
export function labelOf({ text, kind, title }: Line): Label | undefined {
  if (kind === 'heading')
    return label(title.replace(/:.*`.*/, ''), /:.*`/.test(title) ? text.indexOf(':') + 1 : text.length);
  const marked = FIRST_CELL.exec(text) ?? BEFORE_A_COLON.exec(text) ?? IN_BOLD.exec(text);
  if (marked && !pathsIn(marked[1] as string).length) return label(marked[1] as string, marked[0].length);
  const verb = OPENING_VERB.exec(text);
  return verb ? label(`${verb[1]} files`, verb[0].length) : undefined;
}
