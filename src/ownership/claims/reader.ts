import type { Problem } from '../../base/errors.ts';
import { expand, type Glob, holds, isFileGlob } from '../../base/globs/glob.ts';
import { isAbsolute } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { narrow, type Text, textAt } from '../../base/source.ts';
import { clip } from '../../base/words.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Claim } from '../owner.ts';
import { createClaimResolver } from './resolve.ts';

export interface ClaimReader {
  /** Expands claims on the tree. Exclusions among `texts` and `inherited` apply to them all. */
  read(holder: string, via: Claim['via'], texts: Text[], inherited?: Text[]): Claim[];
  problems: Problem[];
  faults: ClaimFault[];
}

const UNCLASSIFIED: Claim['verdict'] = { op: 'targeted', reason: '', basis: 'structure' };

/** A claim that could not be turned into paths. */
export interface ClaimFault {
  holder: string;
  claim: Text;
  kind: 'outside' | 'unknown-symbol';
  detail: string;
}

/** A claim on one file that is already spelt as the tree spells it. */
export const claimOnFile = (
  path: string,
  { holder, via, shared, text, at, verdict }: Pick<Claim, 'holder' | 'via' | 'shared' | 'text' | 'at' | 'verdict'>,
  repo: Repo,
): Claim => ({
  holder,
  via,
  shared,
  text,
  at,
  verdict,
  glob: { base: path, rest: '' },
  except: [],
  files: repo.kind(path) ? [path] : [],
});

export function createClaimReader(repo: Repo, planFiles: ReadonlySet<string>): ClaimReader {
  const resolver = createClaimResolver(repo);
  const problems: Problem[] = [];
  const faults: ClaimFault[] = [];
  const isExclusion = ({ value }: Text): boolean => value.startsWith('!');

  const split = (texts: Text[]): Text[] =>
    texts.flatMap(({ value, at }) => {
      // In "lib\new.js" the line end was meant as a separator, and does not divide two claims.
      const parts =
        /^"(?:.*[\\/ ,])?[^.\\/ ,]+\\[nrt]/.test(textAt(at)) && /[\n\r\t]/.test(value) ? [] : resolver.split(value);
      return parts.length
        ? parts.map((part) => ({
            value: part.replace(/^(["“`'‘]+)!/, '!$1'),
            at: parts.length > 1 ? narrow(at, part) : at,
          }))
        : [{ value, at }];
    });

  function globsOf(holder: string, claim: Text, report = true): Glob[] {
    const resolution = resolver.resolve(claim.value.replace(/^!/, ''));
    if ('globs' in resolution) return resolution.globs;
    if (report && 'outside' in resolution) faults.push({ holder, claim, kind: 'outside', detail: resolution.outside });
    if (report && 'invalid' in resolution) {
      problems.push({
        message: `The claim ${code(clip(claim.value) || ' ')} ${resolution.invalid}.`,
        help: resolution.help,
        at: claim.at,
      });
    }
    return [];
  }

  /** Writing through a symlink that a pattern matches writes what it points to. */
  function throughLinks(claim: Claim): Claim[] {
    return repo.links
      .filter((link) => !isFileGlob(claim.glob) && holds(claim, link))
      .map((link) => repo.real(link))
      .filter((target) => !isAbsolute(target) && repo.kind(target) === 'file' && !holds(claim, target))
      .map((target) => claimOnFile(target, claim, repo));
  }

  function read(holder: string, via: Claim['via'], texts: Text[], inherited: Text[] = []): Claim[] {
    const own = split(texts);
    const except = [
      ...own.filter(isExclusion).flatMap((text) => globsOf(holder, text)),
      ...split(inherited)
        .filter(isExclusion)
        .flatMap((text) => globsOf(holder, text, false)),
    ];
    return own
      .filter((text) => !isExclusion(text))
      .flatMap((text) =>
        globsOf(holder, text).flatMap((glob) => {
          if (isFileGlob(glob) && !holds({ glob, except }, glob.base)) return [];
          const files = expand({ glob, except }, repo).filter((path) => path === glob.base || !planFiles.has(path));
          const claim: Claim = {
            holder,
            via,
            shared: via === 'shares' || undefined,
            glob,
            except,
            files,
            text: text.value,
            at: text.at,
            verdict: UNCLASSIFIED,
          };
          return [claim, ...throughLinks(claim)];
        }),
      );
  }
  return { read, problems, faults };
}
