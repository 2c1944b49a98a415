// Finds the file that lists another, such as a module's parent or a project file.

import { posix } from 'node:path';
import { memoize, once } from '../base/collections.ts';
import { expand, expandBraces, hasWildcard, patternMatcher, toGlob } from '../base/globs/glob.ts';
import { ancestors, child, dirOf, nameOf, stemOf } from '../base/paths.ts';
import { LISTINGS, type Listing } from '../generated/listings.ts';
import type { Repo } from '../repo/repo.ts';
import { languageOf } from './registry.ts';

const MOST_NEIGHBOURS = 7;

const kinds = once(() =>
  LISTINGS.map((listing) => {
    const [isIn, isOut] = [patternMatcher(listing.files), patternMatcher(listing.except ?? [])];
    return { listing, needsEntry: (path: string): boolean => isIn(path) && !isOut(path) };
  }),
);

/** An index file is listed as its folder. */
const unitOf = (path: string): string => (stemOf(path) === languageOf(path)?.indexName ? dirOf(path) : path);

function listsFrom(dir: string, listing: Listing, repo: Repo): string[] {
  return listing.in
    .flatMap((pattern) => expandBraces(pattern.replace('{folder}', '\0')) ?? [])
    .flatMap((pattern) => {
      if (hasWildcard(pattern)) return expand({ glob: { base: dir, rest: toGlob(pattern).rest }, except: [] }, repo);
      const path = posix.join(dir, pattern.split('\0').join(nameOf(dir)));
      return repo.kind(path) === 'file' ? path : [];
    });
}

/** The files like a new one in its folder, or else in the nearest folder above that has some. */
function neighboursOf(path: string, repo: Repo): string[] {
  const extension = posix.extname(path);
  for (const dir of ancestors(path)) {
    const alike = repo.children(dir).filter((name) => name.endsWith(extension));
    if (alike.length) return alike.slice(0, MOST_NEIGHBOURS).map((name) => child(dir, name));
  }
  return [];
}

/** Returns the file that must change when a file is created, or when one that exists is deleted. */
export function listFinder(repo: Repo): (path: string) => string | undefined {
  const textOf = memoize((list: string) => repo.read(list) ?? '');
  const listsOf = memoize((listing: Listing) => memoize((dir: string) => listsFrom(dir, listing, repo)));

  function listFor(path: string, listing: Listing): string | undefined {
    const unit = unitOf(path);
    const lists = (listing.above ? ancestors(unit) : [dirOf(unit)]).flatMap(listsOf(listing));
    function names(list: string, file: string): boolean {
      const entry = listing.entry.replace(/\{(name|stem)\}/, (_, part) =>
        RegExp.escape((part === 'name' ? nameOf : stemOf)(file)),
      );
      return new RegExp(entry, 'm').test(textOf(list));
    }
    const listed = lists.find((list) => names(list, unit));
    if (repo.kind(path)) return listed;
    if (listing.always) return listed ? undefined : lists[0];
    const neighbours = lists.length ? neighboursOf(path, repo) : [];
    return lists.find((list) => neighbours.filter((one) => names(list, one)).length > neighbours.length / 2);
  }

  return (path) =>
    kinds()
      .values()
      .filter(({ needsEntry }) => needsEntry(path))
      .map(({ listing }) => listFor(path, listing))
      .find(Boolean);
}
