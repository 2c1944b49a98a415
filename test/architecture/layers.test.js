import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/repo.js';

/** A stage imports only from those before it. */
const STAGES =
  'generated core repo claims classify manifest config commands graph plan rules briefs fix report pipeline workspace ledger state worktrees audit run guard install cli index'.split(
    ' ',
  );
const WITH_IO = [
  'repo',
  'workspace',
  'ledger',
  'state',
  'worktrees',
  'audit',
  'run',
  'guard',
  'install',
  'cli',
  'index',
];
/** The files of repo/ that pure stages may use. */
const PURE_IN_REPO = ['repo/repo.ts', 'repo/file-index.ts'];

const stageOf = (file) => file.split(/[/.]/)[0];
const imports = readdirSync(`${ROOT}src`, { recursive: true })
  .filter((file) => file.endsWith('.ts') && stageOf(file) !== 'generated')
  .flatMap((file) =>
    [
      ...readFileSync(`${ROOT}src/${file}`, 'utf8').matchAll(
        /^(?:import|export) (type )?[^;']*?from '(.+)';|\b(?:import|getBuiltinModule)\('(.+?)'\)/gm,
      ),
    ].map(([, typeOnly, named, lazy]) => {
      const specifier = named ?? lazy;
      return {
        file,
        typeOnly,
        lazy,
        target: specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
      };
    }),
  );
const show = (edges) => edges.map(({ file, target }) => `${file} -> ${target}`);

test('every folder is a stage, and imports point one way', () => {
  expect(imports.filter(({ file }) => !STAGES.includes(stageOf(file)))).toEqual([]);
  expect(
    show(
      imports.filter(
        ({ file, target }) => target.endsWith('.ts') && STAGES.indexOf(stageOf(target)) > STAGES.indexOf(stageOf(file)),
      ),
    ),
  ).toEqual([]);
});

test('readers, plans, rules, briefs and reports do no I/O', () => {
  const doesIo = ({ target }) =>
    /^node:(?:fs|child_process|net|os)/.test(target) ||
    (target.endsWith('.ts') && WITH_IO.includes(stageOf(target)) && !PURE_IN_REPO.includes(target));
  expect(show(imports.filter((edge) => !WITH_IO.includes(stageOf(edge.file)) && doesIo(edge)))).toEqual([]);
});

test('the guard carries no Markdown or YAML parser and no import graph', () => {
  const bundle = readFileSync(`${ROOT}dist/guard.cjs`, 'latin1');
  expect(bundle.match(/micromark|YAMLParseError|oxc|ts-morph/)).toBeNull();
  expect(readFileSync(`${ROOT}dist/cli.cjs`, 'latin1')).toMatch(/YAMLParseError/);
});
