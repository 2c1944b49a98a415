import type { Line } from '../../base/markdown/line.ts';
import { isWithin, looksLikeFile } from '../../base/paths.ts';
import type { Source, Text } from '../../base/source.ts';
import { exceptedPaths, isTakenBack, withoutBarred } from './exclusions.ts';
import { nextScope, UNLABELLED } from './label-scope.ts';
import { labelOf, type Mode } from './labels.ts';
import { pathsOnLine } from './listed-paths.ts';
import type { ProsePath } from './paths.ts';
import { pathText } from './sections.ts';
import { treeWalker } from './tree-drawings.ts';

export { modeOf } from './labels.ts';
export { listedPaths } from './listed-paths.ts';

export interface Listed extends Text {
  /** The line that lists it. */
  line: string;
}

/** What a section of a plan gives the agent that `codes` name: the labelled lists, or failing those, what its items name. */
export function claimsIn(source: Source, lines: Line[], codes: string[] = []): { owns: Listed[]; labelled: boolean } {
  const { owned, other, barred } = pathsByMode(source, lines, codes);
  const labelled = owned.length > 0;
  const candidates = labelled ? owned : other;
  const owns = candidates.filter((claim) => !isOnlyALocation(claim, candidates));
  return { owns: withoutBarred(owns, barred), labelled };
}

/** Sorts the paths of a section by what the labels above them say. */
function pathsByMode(source: Source, lines: Line[], codes: string[]): Record<Mode, Listed[]> {
  const found: Record<Mode, Listed[]> = { owned: [], barred: [], read: [], other: [] };
  let scope = UNLABELLED;
  let walkTree = treeWalker();
  let drawnDirectory: Listed | undefined;
  for (const line of lines) {
    if (line.kind === 'fence') walkTree = treeWalker();
    if (!mayListPaths(line)) continue;
    const label = labelOf(line);
    scope = nextScope(scope, line, label, found.owned.length > 0);
    const { mode } = scope;
    const listed = (path: ProsePath): Listed => ({ ...pathText(source, line, path), line: line.text });

    const drawn = line.kind === 'code' && !label ? walkTree(line.text) : undefined;
    if (drawn) dropParent(found[mode], drawnDirectory, drawn);
    for (const path of drawn ? [drawn] : pathsOnLine(line, label, mode)) {
      const claim = listed(path);
      drawnDirectory = drawn && !looksLikeFile(claim.value) ? claim : undefined;
      if (mode === 'barred' || !isTakenBack(line.text, path, codes)) found[mode].push(claim);
    }
    if (mode === 'owned') for (const path of exceptedPaths(line.text)) found.barred.push(listed(path));
  }
  return found;
}

/** Fences in these languages hold prompts and trees; the others hold programs. */
const PROSE_LANGUAGE = /^(?:|text|txt|plain\w*|md|markdown|ya?ml|tree|bash|sh)$/;
const BLANK_OR_RULE = /^[\s|:-]*$/;

function mayListPaths({ kind, text, opening, language = '' }: Line): boolean {
  const isProgram = kind === 'code' && opening && !PROSE_LANGUAGE.test(language);
  return kind !== 'fence' && !isProgram && !BLANK_OR_RULE.test(text);
}

/** A directory that only leads to the entries drawn below it is no claim. */
function dropParent(claims: Listed[], directory: Listed | undefined, entry: ProsePath): void {
  if (directory && claims.at(-1) === directory && entry.path.startsWith(directory.value)) claims.pop();
}

const AFTER_A_PREPOSITION =
  /\w \S*\b(?:in|to|into|under|within|inside|of|from|at|across|throughout) (?:the )?[`*]*(?:[^`\s]+`,? (?:and |or )?`)*$/;

/** In "Add a dependency to `api/` and `web/`" the directory is where the work is, and the files listed below it are the claim. */
const isOnlyALocation = ({ value, line }: Listed, all: Listed[]): boolean =>
  !looksLikeFile(value) &&
  !value.includes('*') &&
  AFTER_A_PREPOSITION.test(line.slice(0, line.indexOf(value)).slice(-200)) &&
  all.some((other) => looksLikeFile(other.value) && isWithin(value.replace(/\/$/, ''), other.value));
