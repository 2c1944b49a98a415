// The last few answers that took a look at the whole tree. Each holds until any file changes.

import { once } from '../../base/collections.ts';
import { type Checkout, statOf } from '../checkout.ts';
import type { Listing } from '../listing.ts';
import type { Notes } from '../repo.ts';

const MOST_ANSWERS = 12;

/** The oldest first. */
type Stored = [key: string, answer: unknown][];

const digest = (text: string): string => process.getBuiltinModule('node:crypto').hash('sha1', text, 'base64');

/** `news` gives all that is to be stored, if anything is new. */
export function openAnswers(
  load: () => Stored | undefined,
  { files, printed }: Listing,
  { root, gitDir }: Checkout,
): Pick<Notes, 'ofTree'> & { news(): Stored | undefined } {
  const answers = once(() => new Map(load()));
  // A file that is checked out again may have other line ends under the same blob. That rewrites the index.
  const listed = once(() => `${printed.map(digest).sort()} ${statOf(`${gitDir}/index`)?.mtimeMs}`);
  /** The files whose content the listing does not tell, each with what changes when it does. */
  const stamps = once(() => {
    const found: [path: string, stamp: string][] = [];
    files.forEach((blob, path) => {
      const stat = blob ? undefined : statOf(`${root}/${path}`);
      if (stat) found.push([path, `${stat.ctimeMs} ${stat.size} ${stat.ino}`]);
    });
    return found;
  });
  let isNew = false;

  return {
    async ofTree<Answer>(question: unknown, learn: () => Promise<Answer>, isMoot: (path: string) => boolean) {
      const key = digest(JSON.stringify([question, listed(), stamps().filter(([path]) => !isMoot(path))]));
      if (!answers().has(key)) {
        answers().set(key, await learn());
        isNew = true;
      }
      return answers().get(key) as Answer;
    },
    news() {
      const stored = isNew ? [...answers()].slice(-MOST_ANSWERS) : undefined;
      isNew = false;
      return stored;
    },
  };
}
