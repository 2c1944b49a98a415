import { expect, test } from 'vitest';
import { readManifest } from '../../../dist/index.js';

const field = (name, ...texts) => (texts[0] ? [`${name} ${texts.map(({ value }) => value).join(' ')}`] : []);

/** One line for the plan, then one for each agent. What is empty is left out. */
function inShort({ format, isolation, finished, problems, agents }) {
  const plan = [
    format,
    ...field('isolation', isolation),
    ...(finished ? [`finished ${finished}`] : []),
    ...problems.map(({ message }) => `problem ${message}`),
  ];
  const ofAgent = (agent) => [
    agent.id.value,
    ...['wave', 'after', 'owns', 'tests', 'deletes', 'mentions', 'op', 'isolation'].flatMap((name) =>
      field(name, ...[agent[name]].flat()),
    ),
  ];
  return [plan, ...agents.map(ofAgent)].map((fields) => fields.join('; '));
}

function documentsIn(text) {
  const [lone, ...named] = text.split(/^@@ (.+)\n/m);
  if (!named.length) return [{ file: 'notes.md', content: lone }];
  return named.flatMap((file, n) => (n % 2 ? [] : [{ file, content: named[n + 1] }]));
}

/**
 * Makes a test of each case: a plan indented by four spaces, then its whole reading on lines that start with `=> `.
 * A line `@@ name` starts a file of that name.
 */
export function corpus(cases) {
  test.each(Object.entries(cases))('%s', async (_, text) => {
    const [plan, ...reading] = text.replace(/^ {4}/gm, '').trim().split('\n=> ');
    expect(inShort(await readManifest(documentsIn(`${plan}\n`)))).toEqual(reading);
  });
}
