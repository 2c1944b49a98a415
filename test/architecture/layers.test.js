import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/repo.js';

/** A stage imports only from those before it. */
const STAGES =
  'generated base repo shell languages harnesses formats ownership plan briefs ledger rules pipeline run report cli index'.split(
    ' ',
  );
const WITH_IO = ['repo', 'harnesses', 'ledger', 'run', 'cli', 'index'];
/** The files of those that the other stages may call. */
const PURE_FILES = [
  ...['file-index', 'packages', 'git-config'].map((name) => `repo/${name}.ts`),
  ...['states', 'lines', 'writers'].map((name) => `ledger/${name}.ts`),
  'harnesses/registry.ts',
];

const stageOf = (file) => file.split(/[/.]/)[0];
const sources = readdirSync(`${ROOT}src`, { recursive: true })
  .filter((file) => file.endsWith('.ts') && stageOf(file) !== 'generated')
  .map((file) => ({ file, text: readFileSync(`${ROOT}src/${file}`, 'utf8') }));
const imports = sources.flatMap(({ file, text }) =>
  [...text.matchAll(/^(?:import|export) (type )?[^;']*?from '(.+)';|\b(?:import|getBuiltinModule)\('(.+?)'\)/gm)].map(
    ([, typeOnly, named, lazy]) => {
      const specifier = named ?? lazy;
      return {
        file,
        typeOnly,
        target: specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
      };
    },
  ),
);
const show = (edges) => edges.map(({ file, target }) => `${file} -> ${target}`);

test('every folder is a stage that the contributor’s page names, and imports point one way', () => {
  expect([...new Set(sources.map(({ file }) => stageOf(file)))].sort()).toEqual(STAGES.slice(1).sort());
  const page = readFileSync(`${ROOT}docs/contributing.md`, 'utf8');
  const listed = [
    ...page
      .split('## Architecture')[1]
      .split('\n## ')[0]
      .matchAll(/^\| `(\w+)` \|/gm),
  ].map(([, name]) => name);
  expect(listed).toEqual(STAGES.filter((stage) => !['generated', 'pipeline', 'index'].includes(stage)));
  const goesUp = ({ file, target }) =>
    target.endsWith('.ts') && STAGES.indexOf(stageOf(target)) > STAGES.indexOf(stageOf(file));
  expect(show(imports.filter(goesUp))).toEqual([]);
});

test('readers, ownership, plans, rules, briefs and reports do no I/O', () => {
  const doesIo = ({ target, typeOnly }) =>
    /^node:(?:fs|child_process|net|os)/.test(target) ||
    (!typeOnly && target.endsWith('.ts') && WITH_IO.includes(stageOf(target)) && !PURE_FILES.includes(target));
  expect(show(imports.filter((edge) => !WITH_IO.includes(stageOf(edge.file)) && doesIo(edge)))).toEqual([]);
});

test.each([
  [
    'harness',
    /claude|codex|copilot|gemini|opencode|\bcursor\b/i,
    /^harnesses\/(?:claude|codex|copilot|gemini|cursor|opencode|registry)\b/,
  ],
  [
    'format',
    /\bgsd\b|spec-?kit|superpowers|free-?form|\.planning|files_modified/i,
    /^formats\/(?:gsd|speckit|superpowers|freeform|registry)\b/,
  ],
])('only its own folder and the registry name a %s', (_, names, home) => {
  expect(sources.filter(({ file, text }) => names.test(text) && !home.test(file)).map(({ file }) => file)).toEqual([]);
});

test('a language, a format and a harness are reached through their registries', () => {
  const PLUGIN =
    /^(?:languages\/(?!tree-sitter)\w+|formats\/(?:gsd|speckit|superpowers|freeform|brief-folder)|harnesses\/(?!install)\w+)\//;
  const reachesIn = ({ file, target }) => {
    const folder = PLUGIN.exec(target)?.[0];
    // A harness may imitate another.
    return folder && !file.startsWith(folder) && !/(?:registry|^index)\.ts$|^harnesses\/(?!install)\w+\//.test(file);
  };
  expect(show(imports.filter(reachesIn))).toEqual([]);
});

test('no code outside a rule’s own file picks it out by its id, but for those of the command judge', () => {
  const ids = readdirSync(`${ROOT}src/rules/checks`)
    .map((name) => name.replace('.ts', ''))
    .filter((id) => !/command|deploy|hook/.test(id));
  const named = sources.flatMap(({ file, text }) =>
    ids.filter((id) => text.includes(`'${id}'`) && !file.endsWith(`/${id}.ts`)).map((id) => `${file}: ${id}`),
  );
  expect(named).toEqual([]);
});

test('the guard carries no Markdown or YAML parser and no import graph', () => {
  const bundle = readFileSync(`${ROOT}dist/guard.cjs`, 'latin1');
  expect(bundle.match(/micromark|YAMLParseError|oxc|ts-morph|tree-sitter\.wasm/)).toBeNull();
  expect(readFileSync(`${ROOT}dist/yaml.cjs`, 'latin1')).toMatch(/YAMLParseError/);
});
