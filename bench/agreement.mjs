// Compares our edges between files with those of a language's own tools.
// Usage: node bench/agreement.mjs <javascript|python|go|rust|java> <repository> [--list]
import { openImports, openRepo } from '../dist/index.js';

const [language, path] = process.argv.slice(2);
const repo = await openRepo(path);
// An oracle gives the `files` that it has read, and their `edges`. It may say which targets and links it can know of.
const { oracle } = await import(`./oracles/${language}.mjs`);
const { files, edges, isTarget, counts = () => true } = await oracle(repo);

const theirs = new Set(edges);
const linksFrom = (await openImports(repo, files)).linksTo(isTarget);
const ours = new Set(
  files.flatMap((file) =>
    linksFrom(file)
      .filter(counts)
      .map(({ target }) => `${file} -> ${target}`),
  ),
);

const [missed, extra] = [theirs.difference(ours), ours.difference(theirs)];
const percent = (wrong, all) => `${(100 * (1 - wrong.size / all.size)).toFixed(2)}%`;
console.log(
  `${files.length} files: we find ${percent(missed, theirs)} of the oracle's ${theirs.size} edges; it confirms ${percent(extra, ours)} of our ${ours.size}`,
);
if (process.argv.includes('--list')) {
  for (const edge of missed) console.log(`missed ${edge}`);
  for (const edge of extra) console.log(`extra  ${edge}`);
}
