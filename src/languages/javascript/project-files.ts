import { matcher, toGlob } from '../../base/globs/glob.ts';
import { below, child, nameOf } from '../../base/paths.ts';
import type { FileTest } from './probe.ts';
import type { Project } from './tsconfig.ts';

const JAVASCRIPT = /\.(?:[cm]?js|jsx)$/;
const HIDDEN = /(?:^|\/)\./;

/** Tells the files that a project compiles, by its `files`, `include` and `exclude`. */
export function compiledBy({ dir, files, include, exclude, outDir, allowJs, checkJs }: Project): FileTest {
  const listed = new Set(files);
  const included = (include ?? (files ? [] : [child(dir, '**/*')])).map(includeMatcher);
  const excluded = (exclude ?? (outDir ? [outDir] : [])).map((pattern) => matcher(toGlob(child(pattern, '**'))));
  return (file) => {
    if (listed.has(file)) return true;
    if (!(allowJs ?? checkJs) && JAVASCRIPT.test(file)) return false;
    return included.some((test) => test(file)) && !excluded.some((test) => test(file));
  };
}

function includeMatcher(pattern: string): FileTest {
  const isDirectory = !/[.*?]/.test(nameOf(pattern));
  // `**` says the same as `**/*`, and is matched without compiling a pattern.
  const glob = toGlob(isDirectory ? child(pattern, '**') : pattern.replace(/\*\*\/\*$/, '**'));
  const matches = matcher(glob);
  // The compiler's wildcards pass over names that start with a dot.
  return HIDDEN.test(glob.rest) ? matches : (file) => matches(file) && !HIDDEN.test(below(glob.base, file));
}
