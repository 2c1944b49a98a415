import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { agent, brief, Repo, ROOT } from '../support/repo.js';

const repo = new Repo({ 'src/__init__.py': '', 'src/a.ts': 'v1.10', 'lib/b.ts': '', 'caf\u00e9/menu du jour.md': '' });
const SPELLINGS = {
  'dispatch.md':
    '# Title\n\n## Agent: a\n- owns: src/*.ts, src/__init__.py\n- find: v1.10\n\nFix it.\n\n## Agent: b\n- owns: `src/a.ts`\n\nFix it.\n',
  'dispatch.yaml':
    'name: Title\nagents:\n  - id: a\n    task: Fix it.\n    owns: [src/*.ts, src/__init__.py]\n    find: v1.10\n  - id: b\n    task: Fix it.\n    owns: src/a.ts\n',
  'dispatch.json': JSON.stringify(
    { agents: [agent('a', ['src/*.ts', 'src/__init__.py'], { find: 'v1.10' }), agent('b', 'src/a.ts')] },
    null,
    2,
  ),
};
const SAVED = {
  'as it is': (text) => text,
  'with a byte order mark': (text) => `\ufeff${text}`,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR': (text) => text.replaceAll('\n', '\r'),
  'with trailing spaces': (text) => text.replaceAll('\n', '  \n'),
  'with no last line end': (text) => text.trimEnd(),
  'with a key in another case': (text) => text.replaceAll('owns', 'Owns'),
};

describe.each(Object.entries(SPELLINGS))('%s', (name, text) => {
  test.each(Object.entries(SAVED))('%s', (_, save) => {
    const [finding, ...rest] = repo.check(save(text), name);
    expect(brief([finding, ...rest])).toEqual(['error sweep-overlap a,b src/a.ts']);
    const { line, column } = finding.location;
    expect(text.split('\n')[line - 1].slice(column - 1)).toMatch(/^[`"]?src\/a\.ts/);
    expect(repo.json('plan', name).agents[0].files).toEqual(['src/__init__.py', 'src/a.ts']);
  });
});

test('YAML keeps the spelling of text, and splits a typed list', () => {
  const [first] = repo.plan('agents:\n  - id: 01\n    task: Fix it.\n    owns: src/a.ts, lib/b.ts\n', 'x.yaml').agents;
  expect([first.id, first.files]).toEqual(['01', ['lib/b.ts', 'src/a.ts']]);
});

test('a path may hold spaces and accents', () => {
  expect(
    repo.plan('## Agent: a\n- owns: caf\u00e9/menu du jour.md\n\nFix it.\n', 'dispatch.md').agents[0].files,
  ).toEqual(['caf\u00e9/menu du jour.md']);
});

test.each([
  ['a misspelt key', 'x.yaml', 'agents:\n  - id: a\n    task: Go.\n    own: src/a.ts\n', 4, /owns/],
  [
    'a pattern that YAML takes for an alias',
    'x.yaml',
    'agents:\n  - id: a\n    task: Go.\n    owns: **/*.ts\n',
    4,
    /quot/i,
  ],
  [
    'a repeated id',
    'x.yaml',
    'agents:\n  - {id: a, task: Go., owns: x.ts}\n  - {id: A, task: Go., owns: y.ts}\n',
    3,
    /id/,
  ],
  ['an id that is a path', 'x.yaml', 'agents:\n  - {id: ../a, task: Go., owns: x.ts}\n', 2, /letters/],
  ['the dispatcher’s id', 'x.yaml', 'agents:\n  - {id: dispatcher, task: Go., owns: x.ts}\n', 2, /reserved/],
  ['an empty claim', 'x.json', '{"agents": [\n{"id": "a", "task": "Go.", "owns": ""}]}', 2, /empty/],
  ['broken JSON', 'x.json', '{"agents": [\n{"id": "a" "task": "Go."}]}', 2, /comma/i],
  [
    'an unclosed fence',
    'dispatch.md',
    '## Agent: a\n- owns: x.ts\n\n```\ncode\n\n## Agent: b\n- owns: x.ts\n',
    4,
    /fence/,
  ],
  ['no agents', 'dispatch.md', '# Notes\n\nNothing here.\n', 1, /agent/i],
  ['an empty file', 'x.yaml', '', 1, /agent|empty/i],
  ['UTF-16', 'x.yaml', Buffer.from('\ufeffagents: []', 'utf16le'), 1, /UTF-8/],
])('%s is an invalid manifest', (_, name, text, line, words) => {
  const [{ rule, location, message, help }] = repo.check(text, name);
  expect([rule, location.line]).toEqual(['invalid-manifest', line]);
  expect(`${message} ${help}`).toMatch(words);
});

test.each([
  ['Markdown over 1 MB', 'dispatch.md', `## Agent: a\n${'word '.repeat(220_000)}`, /1 MB/],
  ['JSON over 4 MB', 'x.json', `{"name": "${'x'.repeat(4_200_000)}"}`, /4 MB/],
  ['deep JSON', 'x.json', `{"agents": ${'['.repeat(20_000)}${']'.repeat(20_000)}}`, /64/],
  ['deep YAML', 'x.yaml', `agents: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /64/],
  ['2,001 agents', 'x.json', { agents: Array.from({ length: 2001 }, (_, n) => agent(`a${n}`, `f${n}.ts`)) }, /2000/],
  ['too many braces', 'x.json', { agents: [agent('a', '{a,b}'.repeat(20))] }, /1024/],
  ['too many stars', 'x.json', { agents: [agent('a', '*a'.repeat(9))] }, /5 stars/],
])('%s is refused', (_, name, text, words) => {
  expect(repo.check(text, name)).toEqual([
    expect.objectContaining({ rule: 'invalid-manifest', message: expect.stringMatching(words) }),
  ]);
});

test.each(['yaml', 'markdown', 'json'])(
  'init writes a %s manifest that is clean, and will not write over it',
  (format) => {
    const fresh = new Repo();
    fresh.must('init', '--format', format);
    expect(fresh.findings('check')).toEqual([]);
    expect(fresh.cli('init', '--format', format).status).toBe(2);
    if (format !== 'markdown') expect(fresh.read(`dispatch.${format}`)).toContain('manifest.schema.json');
  },
);

test('the output matches its schemas', () => {
  const valid = (name, data) =>
    new Ajv().validate(JSON.parse(readFileSync(`${ROOT}schemas/${name}.schema.json`, 'utf8')), data);
  repo.write('dispatch.json', SPELLINGS['dispatch.json']);
  expect([
    valid('findings', repo.json('check', 'dispatch.json')),
    valid('plan', repo.json('plan', 'dispatch.json')),
  ]).toEqual([true, true]);
});
