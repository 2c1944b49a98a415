import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds, toGlob } from '../../src/base/globs/glob.ts';
import { commonPath, contains } from '../../src/base/globs/intersect.ts';
import { pathspecs } from '../../src/base/globs/pathspec.ts';
import { Repo } from '../support/repo.js';

const names = ['a', 'b', 'ab', 'a.x', 'b.x', '.x', '[a]'];
const below = (dirs) => dirs.flatMap((dir) => names.map((name) => `${dir}/${name}`));
const PATHS = [...names, ...below(names), ...below(below(names))];

const segment = fc.constantFrom('a', 'b', 'a.x', '[a]', '*', '**', '?', 'a*', '*b', '*.x', '?.x', '*a*');
const glob = fc.array(segment, { minLength: 1, maxLength: 3 }).map((parts) => toGlob(parts.join('/')));
const pattern = glob.map(({ base, rest }) => ({ base, rest: rest || '**' }));
const set = fc.record({ glob: pattern, except: fc.array(pattern, { maxLength: 2 }) });

test('two sets have a common path whenever brute force finds one, and it is in both', () => {
  fc.assert(
    fc.property(set, set, (a, b) => {
      const example = commonPath(a, b);
      if (example === undefined) expect(PATHS.find((path) => holds(a, path) && holds(b, path))).toBeUndefined();
      else expect([holds(a, example), holds(b, example)]).toEqual([true, true]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('a set that is said to contain another holds every path of it', () => {
  let contained = 0;
  fc.assert(
    fc.property(set, set, (outer, inner) => {
      if (!contains(outer, inner)) return;
      contained += 1;
      expect(PATHS.find((path) => holds(inner, path) && !holds(outer, path))).toBeUndefined();
    }),
    { seed: 2, numRuns: 1500 },
  );
  expect(contained).toBeGreaterThan(50);
});

test('git lists for our pathspecs what our matcher matches', () => {
  const dirs = ['a', 'b', '[a]'];
  const files = ['', ...dirs, ...dirs.flatMap((dir) => dirs.map((inner) => `${dir}/${inner}`))].flatMap((dir) =>
    ['ab', 'a.x', '.x'].map((name) => (dir ? `${dir}/${name}` : name)),
  );
  const repo = new Repo(files);
  fc.assert(
    fc.property(pattern, (one) => {
      const withDirectories = /\.x$|\*\*$/.test(one.rest) ? one : { ...one, rest: `${one.rest}/**` };
      const listed = repo
        .git('ls-files', '--', ...pathspecs(withDirectories))
        .split('\n')
        .filter(Boolean);
      expect(listed.sort()).toEqual(files.filter((path) => holds({ glob: withDirectories, except: [] }, path)).sort());
    }),
    { seed: 3, numRuns: 150 },
  );
});
