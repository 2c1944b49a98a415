import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { buildPlan, fix, memoryRepo, readManifest } from '../../dist/index.js';
import { agent, errorsOf, Repo, sweep } from '../support/repo.js';

const FILES = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `${name}.txt`);
const repo = memoryRepo(Object.fromEntries(FILES.map((file) => [file, ''])));
const mend = async (file, content) => fix(await buildPlan(await readManifest({ file, content }), repo), content, repo);

const SPELLINGS = {
  'dispatch.json': (agents) => JSON.stringify({ agents }, null, '\t'),
  'dispatch.yaml': (agents) => `# A comment\n${stringify({ agents })}`,
  'dispatch.md': (agents) =>
    agents
      .map(
        ({ id, owns, after, task }) =>
          `## Agent: ${id}\n- owns: ${owns.join(', ')}\n${after ? `- after: ${after}\n` : ''}\n${task}\n`,
      )
      .join('\n'),
};

const plans = fc
  .array(
    fc.record({ owns: fc.subarray(FILES, { minLength: 1, maxLength: 3 }), earlier: fc.option(fc.nat(7), { freq: 2 }) }),
    { minLength: 2, maxLength: 8 },
  )
  .map((all) =>
    all.map(({ owns, earlier }, n) =>
      agent(`a${n}`, owns, earlier !== null && earlier < n ? { after: `a${earlier}` } : {}),
    ),
  );

/** The fewest waves, by trying every assignment. */
function fewestWaves(agents) {
  const fits = (waves, most) =>
    waves.length === agents.length ||
    Array.from({ length: most }, (_, wave) => wave).some((wave) => {
      const { owns, after } = agents[waves.length];
      const clash = waves.some(
        (other, n) =>
          (other === wave && agents[n].owns.some((file) => owns.includes(file))) ||
          (agents[n].id === after && other >= wave),
      );
      return !clash && fits([...waves, wave], most);
    });
  return agents.findIndex((_, n) => fits([], n + 1)) + 1;
}

function isSubsequence(part, whole) {
  let at = 0;
  for (const character of whole) if (character === part[at]) at += 1;
  return at === part.length;
}

test.each(Object.entries(SPELLINGS))(
  '%s: no error is left, in the fewest waves, every byte kept, and stably',
  async (file, spell) => {
    await fc.assert(
      fc.asyncProperty(plans, fc.boolean(), async (agents, windows) => {
        const text = windows ? `\ufeff${spell(agents).replaceAll('\n', '\r\n')}` : spell(agents);
        const result = await mend(file, text);
        expect(errorsOf(result.findings)).toEqual([]);
        expect(result.plan.order.waves).toHaveLength(fewestWaves(agents));
        expect(isSubsequence(text, result.text)).toBe(true);
        if (windows) expect(result.text).not.toMatch(/(?<!\r)\n/);
        expect((await mend(file, result.text)).text).toBe(result.text);
      }),
      { seed: 5, numRuns: 120 },
    );
  },
);

test('an anchored list does not carry a new link to another agent', async () => {
  const text =
    'agents:\n  - {id: z, task: Go., owns: f.txt}\n  - {id: a, task: Go., owns: a.txt, after: &first [z]}\n  - {id: b, task: Go., owns: a.txt, after: *first}\n  - {id: c, task: Go., owns: c.txt, after: *first}\n';
  const { plan, findings } = await mend('dispatch.yaml', text);
  expect([errorsOf(findings), plan.manifest.agents[3].after.map(({ value }) => value)]).toEqual([[], ['z']]);
});

test('installs go first, then sweeps; it says what it did and what that cost', () => {
  const real = new Repo({ 'a.html': 'v1', 'package.json': '{}' });
  real.write('dispatch.json', {
    agents: [
      agent('copy', 'a.html'),
      sweep('bump', '*.html'),
      agent('deps', 'package.json', { run: 'npm install left-pad' }),
    ],
  });
  expect(real.must('check', '--fix').stdout).toMatch(/`copy` now comes after `bump`[\s\S]*3 waves, from 1/);
  expect(real.json('plan').waves).toEqual([['deps'], ['bump'], ['copy']]);
});

test('a shared test is assigned at no cost in waves', () => {
  const shop = Repo.shop().write('dispatch.json', {
    agents: [agent('cart', 'src/cart.js'), agent('tax', 'src/tax.js')],
  });
  expect(shop.must('--fix').stdout).toMatch(/now owns the test `test\/checkout.test.js`[\s\S]*still 1 wave/);
});

test('it names the one file that makes most agents take turns', async () => {
  const { changes } = await mend(
    'dispatch.json',
    JSON.stringify({ agents: FILES.slice(1).map((file, n) => agent(`a${n}`, [file, 'a.txt'])) }),
  );
  expect(changes.at(-1)).toMatch(/`a.txt` alone .*dispatcher\.afterwards/);
});

test('a write that fails leaves the old manifest', () => {
  const real = new Repo(['a.txt'])
    .write('dispatch.json', { context: 'x'.repeat(5000), agents: [agent('a', 'a.txt'), agent('b', 'a.txt')] })
    .commit();
  expect(real.sh("trap '' XFSZ; ulimit -f 2; lint-briefs --fix").status).toBe(2);
  expect(real.git('status', '--porcelain')).toBe('');
});
