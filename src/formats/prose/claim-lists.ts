import { BULLET, type Line } from '../../base/markdown/line.ts';
import { child, isWithin, looksLikeFile } from '../../base/paths.ts';
import type { Source, Text } from '../../base/source.ts';
import { asPath, type ProsePath, pathsIn } from './paths.ts';
import { pathText } from './sections.ts';

type Mode = 'owned' | 'barred' | 'read' | 'other';

const BARRED =
  /\b(?:(?:do not|don['’]?t|must not|never|not to|cannot|can['’]t|should not|may not|not) (?:\w+ )?(?:touch|edit|modify|change|own|write|alter)\w*|off[- ]limits|forbidden|out of scope|no[- ]touch|hands off|avoid|exclu(?:de[sd]?|sions?)|prohibited|frozen|blocked (?:paths|files)|but not|leave (?:them|it|alone)|not (?:yours|allowed|owned)|owned by others?|dispatcher updates)\b|❌|🚫|⛔|不碰|不要|不得|禁止|不可/i;
const READ =
  /\b(?:reads?|read[- ]only|references?|context|inputs?|depend\w+|consumes|imports|to (?:review|study)|see also|related)\b/i;
const OWNED =
  /\b(?:own(?:s|ed|ership)?|files?|deliverables?|scope|paths?|director(?:y|ies)|folders?|territory|touch(?:es)?|writes?|modif(?:y|ies)|creates?|edits?|(?:may|can|only) (?:change|edit|modify)|yours to edit|permitted output|work(?:s|ing)? (?:only )?(?:in|on)|areas?|archivos|arquivos|fichiers|dateien)\b|文件|檔案|ファイル|파일/i;
const NOT_OWNED =
  /\b(?:worktree|working director|branch|api|routes?|endpoints?|database|shared|conflict)|^\W*path\W*$|\w (?:to|into|from) (?:an? |the )?file\W*$/i;
const QUALIFIED =
  /\bread[- ]only\b|\b(?:do not|don['’]t|never) (?:touch|modify|edit)|\bonly with approval|\b(?:\w+ [A-Z\d]+|others?) owns\b|\bowned by\b|\bno changes?\b|\breference only\b|❌/i;
const TREE_MARKS = /^[\s│|├└─┬`+\\-]*?[├└`+|\\][─-]{1,3}\s*/;

export function modeOf(label: string): Mode {
  if (BARRED.test(label)) return 'barred';
  if (READ.test(label) && !/\b(?:writ|edit|modif|own|permitted)/i.test(label)) return 'read';
  const sharesAnEdit = /\bshared files\b.*\b(?:append|coordinat|modif|edit|touch)/i.test(label);
  return sharesAnEdit || (OWNED.test(label) && !NOT_OWNED.test(label)) ? 'owned' : 'other';
}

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

/** The label that a line starts with, and where the rest begins. */
function labelOf({ text, kind, title }: Line): { label: string; end: number } | undefined {
  if (kind === 'heading')
    return { label: title.replace(/:.*`.*/, ''), end: /:.*`/.test(title) ? text.indexOf(':') + 1 : text.length };
  const found =
    /^\s*\|([^|`]{2,40})\|/.exec(text) ??
    /^[\s>]*(?:(?:[-*+]|\d+\.)\s+)?((?:[^:`/\n]|(?<=[a-z])\/(?=[a-zA-Z]+\b[^./])){2,90}):(?!\/\/)/.exec(text) ??
    /^\s*(?:[-*+]\s+)?\*\*([^*`]{2,60})\*\*\s*(?:$|[(（：]|(?=[—–-]? ?`))/.exec(text);
  if (found && !pathsIn(found[1] as string).length) return { label: found[1] as string, end: found[0].length };
  // "You own src/a.ts", "Do not touch `b.ts`"
  const sentence =
    /^[\s*>-]*((?:you )?(?:only |may |must |should |can )*(?:own|owns|but not|(?:do not|don['’]t|never|not|only|may|can) (?:touch|edit|modify|change))\b)/i.exec(
      text,
    );
  return sentence ? { label: `${sentence[1]} files`, end: sentence[0].length } : undefined;
}

/** Follows a drawing of a directory tree line by line, and gives each entry's whole path. */
function treeWalker(): (text: string) => ProsePath | undefined {
  const dirs: { indent: number; path: string }[] = [];
  return (text) => {
    const marks = TREE_MARKS.exec(text)?.[0];
    const start = marks?.length ?? text.search(/\S|$/);
    const word = /^\S+/.exec(text.slice(start))?.[0] ?? '';
    if (!/\w/.test(word)) return undefined;
    while ((dirs.at(-1)?.indent ?? -1) >= start) dirs.pop();
    const parent = dirs.at(-1)?.path ?? '';
    const name = asPath(word, true) ?? (marks && /^[\w.-]+$/.test(word) ? word : undefined);
    if (!name || (!marks && !parent && !word.endsWith('/'))) return undefined;
    const path = name.startsWith(`${parent}/`) ? name : child(parent, name);
    if (!looksLikeFile(name) || name.endsWith('/')) dirs.push({ indent: start, path: path.replace(/\/$/, '') });
    return { path, start, end: start + word.length, role: 'changed' };
  };
}

export interface Listed extends Text {
  /** The line that lists it. */
  line: string;
}

/** What a section of a free-form plan gives its agent: the labelled lists, or failing those, what its items name. */
export function claimsIn(source: Source, lines: Line[], codes: string[] = []): { owns: Listed[]; labelled: boolean } {
  const found: Record<Mode, Listed[]> = { owned: [], barred: [], read: [], other: [] };
  let [mode, outer]: [Mode, Mode] = ['other', 'other'];
  let labelIndent = -1;
  let walkTree = treeWalker();
  let branch: Listed | undefined;
  for (const line of lines) {
    const { text, kind } = line;
    if (kind === 'fence') walkTree = treeWalker();
    const isProgram =
      kind === 'code' &&
      line.opening &&
      !/^(?:|text|txt|plain\w*|md|markdown|ya?ml|tree|bash|sh)$/.test(line.language ?? '');
    if (kind === 'fence' || isProgram || /^[\s|:-]*$/.test(text)) continue;
    const indent = text.search(/\S/);
    const item = BULLET.test(text);
    const named = labelOf(line);
    // A label holds for the lines below it, until a heading, another label, or an item that is no deeper than it.
    if (labelIndent >= 0 && item && indent <= labelIndent) [mode, labelIndent] = [outer, -1];
    let own: Mode = mode;
    if (named) {
      const sense = modeOf(named.label);
      own =
        sense === 'other' &&
        (item ||
          (outer !== 'other' &&
            kind !== 'heading' &&
            !text.slice(named.end).replace(/\W/g, '') &&
            /new|exist|front|back|test|primary|config/i.test(named.label)))
          ? mode
          : sense;
      if (kind === 'heading') outer = own;
      if (!item) [mode, labelIndent] = [own, -1];
      else if (own !== mode) [outer, mode, labelIndent] = [mode, own, indent];
    } else if (
      kind === 'text' &&
      !item &&
      !indent &&
      !/^[|`]/.test(text) &&
      !asPath(text.split(' ', 1)[0] ?? '', false)
    ) {
      own = mode = BARRED.test(text) ? 'barred' : outer === 'owned' && !found.owned.length ? outer : 'other';
    }

    const drawn = kind === 'code' && !named ? walkTree(text) : undefined;
    const from =
      named && modeOf(named.label) !== 'other'
        ? named.end
        : (/^\s*(?:\||(?:[-*+]|\d+[.)])\s+(?:\[.\]\s*)?)/.exec(text)?.[0].length ?? 0);
    let paths = drawn ? [drawn] : own === 'barred' ? pathsIn(text, true) : listedPaths(text, from);
    if (own === 'other' && !drawn)
      paths =
        kind === 'code' && !item
          ? []
          : pathsIn(text).filter(
              ({ role, start }) =>
                role === 'changed' ||
                (item &&
                  role !== 'cited' &&
                  paths[0] &&
                  paths[0].start - from < 16 &&
                  paths.some((path) => path.start === start)),
            );
    for (const path of paths) {
      const claim = { ...pathText(source, line, path), line: text };
      // A directory that only leads to the entries drawn below it is no claim.
      if (drawn && branch && claim.value.startsWith(branch.value) && found[own].at(-1) === branch) found[own].pop();
      branch = drawn && !looksLikeFile(claim.value) ? claim : undefined;
      const but = /\b(?:except|excluding|but not)\b/i.exec(text)?.index ?? Infinity;
      // "Owned by Agent 1" takes nothing away from Agent 1.
      const remark = text
        .slice(path.end, Math.min(but, path.end + 400))
        .replace(/\bowned by \w+ (\w+)|\b\w+ (\w+) owns\b/gi, (all, by, who) => (codes.includes(by ?? who) ? '' : all));
      if (own === 'barred' || !QUALIFIED.test(remark)) found[own].push(claim);
    }
    const but = own === 'owned' ? /\b(?:except|excluding|but not)\b/i.exec(text) : null;
    for (const path of but ? pathsIn(text, true).filter(({ start }) => start > but.index) : [])
      found.barred.push({ ...pathText(source, line, path), line: text });
  }
  const all = found.owned.length ? found.owned : found.other;
  const owns = all.filter((claim) => !isOnlyASetting(claim, all));
  return { owns: withoutBarred(owns, found.barred), labelled: found.owned.length > 0 };
}

const directoryOf = (pattern: string): string => pattern.replace(/\/?(?:[^/]*\*.*)?$/, '');

const AFTER_A_PREPOSITION =
  /\w \S*\b(?:in|to|into|under|within|inside|of|from|at|across|throughout) (?:the )?[`*]*(?:[^`\s]+`,? (?:and |or )?`)*$/;

/** In "Add a dependency to `api/` and `web/`" the directory is where the work is, and the files listed below it are the claim. */
const isOnlyASetting = ({ value, line }: Listed, all: Listed[]): boolean =>
  !looksLikeFile(value) &&
  !value.includes('*') &&
  AFTER_A_PREPOSITION.test(line.slice(0, line.indexOf(value)).slice(-200)) &&
  all.some((other) => looksLikeFile(other.value) && isWithin(value.replace(/\/$/, ''), other.value));

/** "Do not touch" cuts holes in a claim. A ban on a directory above it only means "nothing else there". */
function withoutBarred(owns: Listed[], barred: Listed[]): Listed[] {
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
