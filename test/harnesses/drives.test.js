import { expect, test } from 'vitest';
import { analyseCommand } from '../../dist/index.js';

const viewAt = (root) => ({
  root,
  kind: () => 'file',
  filesUnder: () => [],
  read: () => undefined,
  real: (path) => path.replace(`${root}/`, ''),
  gitAlias: () => undefined,
  ignored: () => false,
});

test.each([
  ['C:/repo', 'rm /c/repo/a.ts', 'C:/repo/a.ts'],
  ['c:/repo', 'echo x > /c/repo/a.ts', 'c:/repo/a.ts'],
  ['C:/repo', 'cd /c/repo/src && rm a.ts', 'C:/repo/src/a.ts'],
  ['C:/repo', 'git -C /d/other restore a.ts', 'D:/other/a.ts'],
  ['C:/repo', 'rm /tmp/a.ts', '/tmp/a.ts'],
  ['/c/repo', 'rm /c/repo/a.ts', '/c/repo/a.ts'],
])('in %s, `%s` writes %s', (cwd, command, path) => {
  const writes = analyseCommand(command, { cwd, view: viewAt(cwd) }).filter(({ kind }) => kind === 'write');
  expect(writes.map(({ target }) => target.path)).toEqual([path]);
});
