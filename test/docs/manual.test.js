import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { fencesOf } from '../support/markdown.js';
import { Repo, ROOT } from '../support/repo.js';

const PAGES = ['README.md', ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`)];
const read = (page) => readFileSync(ROOT + page, 'utf8');

function repoFor(page) {
  const repo = page === 'README.md' ? Repo.shop('examples/shop') : Repo.shop();
  if (page === 'README.md') cpSync(`${ROOT}examples`, repo.path('examples'), { recursive: true });
  symlinkSync(ROOT, repo.write('../node_modules/.keep', '').path('../node_modules/lint-briefs'));
  return repo;
}

/** Runs the `$` lines of a console fence, and returns the fence with what they print now. */
function replay(repo, session) {
  const commands = session.match(/^\$ .*/gm);
  return commands
    .map((line) => {
      const { stdout } = repo.spawn('sh', ['-c', `exec 2>&1; ${line.slice(2).replace(/^(?:npm ci && )?npx /, '')}`]);
      return `${line}\n${stdout.replaceAll(repo.dir, '/src/shop').replace(/\d+ seconds? ago/g, '1 second ago')}`;
    })
    .join('');
}

// A fence with a file's name after its language is saved under that name. `vitest run -u` rewrites the outputs.
test.each(PAGES.filter((page) => read(page).includes('```console')))(
  '%s shows what its commands print',
  async (page) => {
    const repo = repoFor(page);
    let text = read(page);
    for (const { language, label, body } of fencesOf(text)) {
      if (label) repo.write(label, body);
      if (language === 'console') text = text.replace(body, () => replay(repo, body));
    }
    await expect(text).toMatchFileSnapshot(ROOT + page);
  },
);

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const links = [...read(page).matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !existsSync(resolve(ROOT, dirname(page), link)))).toEqual([]);
});

test('the manual names every page, key, column and run verb', () => {
  const schema = (name) => JSON.parse(read(`schemas/${name}.schema.json`));
  const lacking = (page, names) => names.filter((name) => name !== '$schema' && !read(page).includes(name));
  const keysOf = (...objects) => objects.flatMap(({ properties }) => Object.keys(properties));
  const verbs = new Repo().must('run', '--help').stdout.match(/(?<=^ {2})[a-z]+/gm);
  expect([
    ...lacking('README.md', PAGES.slice(1)),
    ...lacking('docs/manifest.md', keysOf(schema('manifest'), schema('manifest').definitions.agent)),
    ...lacking('docs/configuration.md', keysOf(schema('config'), schema('config').definitions.commandRow)),
    ...lacking(
      'docs/run.md',
      verbs.map((verb) => `run ${verb}`),
    ),
  ]).toEqual([]);
});
