// What has been learned of a tree, kept between runs.

import { READER_VERSION } from '../../generated/version.ts';
import { type Checkout, statOf } from '../checkout.ts';
import { readJsonFile, writeJsonFile } from '../json-file.ts';
import type { Listing } from '../listing.ts';
import { NO_NOTES, type Notes } from '../repo.ts';
import { openAnswers } from './answers.ts';
import { openFacts } from './facts.ts';

/** A smaller tree is read again sooner than its notes are. */
const LEAST_FILES = 200;
/** A file's change time may lag the clock by a tick. */
const CLOCK_SLACK_MS = 20;

/** `since` is when git was asked for the listing. */
export function openNotes(checkout: Checkout, listing: Listing, since: number): Notes {
  if (listing.files.size < LEAST_FILES) return NO_NOTES;
  const { root, gitDir } = checkout;
  const fileOf = (name: string): string => `${gitDir}/lint-briefs/notes/${name}.json`;
  function take<Value>(name: string): Value | undefined {
    const stored = readJsonFile<{ version: string; value: Value }>(fileOf(name));
    return stored?.version === READER_VERSION ? stored.value : undefined;
  }
  const facts = openFacts(() => take('facts'), listing);
  const answers = openAnswers(() => take('answers'), listing, checkout);

  /** A file that changed after git looked at it was not read as what the listing says it is. */
  function hasMoved([path, blob]: [string, string]): boolean {
    const stat = statOf(`${root}/${path}`);
    return stat ? stat.ctimeMs > since - CLOCK_SLACK_MS : !!blob;
  }

  function keep(): void {
    const news = Object.entries({ facts: facts.news(), answers: answers.news() }).filter(([, value]) => value);
    if (!news.length || listing.files.entries().some(hasMoved)) return;
    try {
      for (const [name, value] of news) writeJsonFile(fileOf(name), { version: READER_VERSION, value });
    } catch {
      // Where git's folder is read-only, everything is learned again.
    }
  }
  return { ofFile: facts.ofFile, ofTree: answers.ofTree, keep };
}
