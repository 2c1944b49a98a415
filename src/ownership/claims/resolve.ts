import { posix } from 'node:path';
import { memoize } from '../../base/collections.ts';
import { expand, expandBraces, type Glob, hasWildcard, matcher, toGlob } from '../../base/globs/glob.ts';
import { LIMITS } from '../../base/limits.ts';
import { child, fold, forwardSlashes, isAbsolute, looksLikeFile, nameOf } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';
import { doubtAbout, undecorated } from './typed.ts';

export type Resolution = { globs: Glob[] } | { outside: string } | { invalid: string; help: string };

export interface ClaimResolver {
  /** Turns one claim, as typed and without its `!`, into patterns spelt as the tree spells them. */
  resolve(claim: string): Resolution;
  /** Splits `a.ts, b.ts` typed as one value, unless a file has that very name. */
  split(value: string): string[];
}

/** Whether folding case could make a pattern match another word, as `*Test.java` would `Latest.java`. */
export const caseMatters = (glob: Glob): boolean => /[^*?/.\d_-][*?]|[*?][^*?/.\d_-]/.test(glob.rest);

export function createClaimResolver(repo: Repo): ClaimResolver {
  const spellings = memoize((dir: string) => new Map(repo.children(dir).map((name) => [fold(name), name])));

  /** A name that the tree lacks keeps the first spelling that any claim gave it. */
  function respell(path: string): string {
    if (repo.kind(path)) return path;
    return path.split('/').reduce((dir, name) => {
      if (repo.kind(child(dir, name))) return child(dir, name);
      const known = spellings(dir);
      if (!known.has(fold(name))) known.set(fold(name), name.normalize('NFC'));
      return child(dir, known.get(fold(name)) as string);
    }, '');
  }

  function anchor(base: string): string | undefined {
    if (base === '..' || base.startsWith('../')) {
      const real = repo.real(base);
      return isAbsolute(real) ? undefined : respell(real);
    }
    const real = repo.real(isAbsolute(base) ? base : respell(base));
    return isAbsolute(real) ? undefined : respell(real);
  }

  function complete({ base, rest }: Glob, directory: boolean): Glob {
    if (!rest) {
      const kind = repo.kind(base) ?? (!directory && looksLikeFile(base) ? 'file' : 'dir');
      return { base, rest: kind === 'file' ? '' : '**' };
    }
    const last = nameOf(rest);
    if (last === '**') return { base, rest };
    if (directory) return { base, rest: `${rest}/*/**` };
    if (rest === '*') return { base, rest: '**' };
    return { base, rest: looksLikeFile(last) ? rest : `${rest}/**` };
  }

  function withCase(glob: Glob): Glob {
    if (glob.rest.toUpperCase() === glob.rest.toLowerCase()) return glob;
    const loose = expand({ glob: { ...glob, nocase: true }, except: [] }, repo);
    const exact = loose.filter(matcher(glob));
    const folds = exact.length < loose.length && !(caseMatters(glob) && exact.length);
    return folds ? { ...glob, nocase: true } : glob;
  }

  function resolve(typed: string): Resolution {
    const refusal = refuse(typed);
    if (refusal) return refusal;
    const claim = undecorated(typed, repo);
    const patterns = expandBraces(forwardSlashes(claim.trim()), LIMITS.braceExpansions);
    if (!patterns) {
      return { invalid: `expands to more than ${LIMITS.braceExpansions} patterns`, help: 'Use a wildcard instead.' };
    }
    const globs: Glob[] = [];
    for (const pattern of patterns.filter(Boolean)) {
      if (/^~(?:\/|$)|^\$\{?HOME\b|^[a-z]+:\/\//.test(pattern)) return { outside: 'leaves the repository' };
      const glob = toGlob(
        posix
          .normalize(pattern)
          .replace(/(?<=.)\/$/, '')
          .replace(/^\.$/, ''),
      );
      if (glob.rest.split('/').some((segment) => segment.split('*').length - 1 > LIMITS.starsPerSegment)) {
        return { invalid: `has more than ${LIMITS.starsPerSegment} stars in one segment`, help: 'Simplify it.' };
      }
      const base = anchor(glob.base || (pattern.startsWith('/') ? '/' : ''));
      if (base === undefined) return { outside: 'leaves the repository' };
      if (/(?:^|\/)\.git(?:\/|$)/i.test(child(base, glob.rest))) return { outside: 'enters .git' };
      globs.push(withCase(complete({ base, rest: glob.rest }, pattern.endsWith('/'))));
    }
    const doubt =
      /[\s[|($\\]/.test(claim) && !globs.some((glob) => expand({ glob, except: [] }, repo).length)
        ? doubtAbout(claim, repo)
        : undefined;
    return doubt ?? { globs };
  }

  function split(typed: string): string[] {
    // A comma in a remark, or between line numbers, divides nothing.
    const value = repo.kind(typed)
      ? typed
      : typed.replace(
          /(?<=\.\w{1,12}[`"”]?)\s+\([^()]*\)(?=\s*(?:[,;.]|$|and\s))|(?<=\.\w{1,12}):\d[\d-]*(?:, ?\d[\d-]*)+/g,
          '',
        );
    if (!/[,;，；、\s]/.test(value) || repo.kind(forwardSlashes(value).replace(/^\.\/|\/$/g, ''))) return [value];
    const pathLike = (part: string): boolean => hasWildcard(part) || /\/$/.test(part) || looksLikeFile(part);
    const known = (part: string): boolean => pathLike(undecorated(part, repo)) || !!repo.kind(part.replace(/^!/, ''));
    return outsideBraces(value.replace(/^\[(.*,.*)\]$/s, '$1'), /^(?:[,;，；、]\s*(?:and\s+)?|\s*\n\s*)/).flatMap(
      (piece) => {
        const words = outsideBraces(piece, /^\s+(?:(?:and|[&+|]|->|→)\s+)?/);
        return words.every(known) && !repo.kind(piece) ? words : [piece];
      },
    );
  }

  return { resolve: memoize(resolve), split };
}

function outsideBraces(text: string, separator: RegExp): string[] {
  const parts = [''];
  for (let at = 0, depth = 0; at < text.length; at += 1) {
    const character = text[at] as string;
    depth += Number(character === '{') - Number(character === '}' && depth > 0);
    const gap = depth ? undefined : separator.exec(text.slice(at, at + 64))?.[0];
    if (gap) {
      parts.push('');
      at += gap.length - 1;
    } else if (!(depth && character === ' ' && text[at - 1] === ',')) parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function refuse(claim: string): Resolution | undefined {
  if (!claim.trim()) return { invalid: 'is empty', help: 'Name a path, or write `.` for the whole repository.' };
  if (claim.length > LIMITS.claimLength) {
    return { invalid: `is longer than ${LIMITS.claimLength} characters`, help: 'List the paths one by one.' };
  }
  if (claim.split(/[\\/]/).length > LIMITS.nesting) {
    return { invalid: `is more than ${LIMITS.nesting} directories deep`, help: 'Claim a directory above it.' };
  }
  if (/\p{Cc}/u.test(claim.trim())) {
    return { invalid: 'holds a control character', help: 'A backslash was read as an escape. Use forward slashes.' };
  }
  return undefined;
}
