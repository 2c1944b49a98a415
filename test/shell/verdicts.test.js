import { beforeAll, describe, expect, test } from 'vitest';
import { check, guard, openRepo, readManifest } from '../../dist/index.js';
import { agent, Repo } from '../support/repo.js';

const FILES = {
  'src/a/one.ts': '',
  'src/a/two.ts': '',
  'src/b/one.ts': '',
  'src/b/tool.py': '',
  'src/b/lib.rs': '',
  'src/b/main.go': '',
  '.gitignore': 'dist/\nnode_modules/\n*.log\n',
  'package.json': {
    scripts: {
      test: 'vitest run',
      lint: 'eslint .',
      tidy: 'npm run lint -- --fix',
      precheck: 'git stash',
      check: 'tsc --noEmit',
    },
  },
};

// Agent `a` owns src/a/, beside `b`, who owns src/b/. The commands are only ever text.
const REFUSED = {
  'tree-wide-command': [
    'git stash',
    'git -C src -c core.pager=cat stash -u',
    'git reset --hard',
    'git submodule update --force',
    'git checkout -- .',
    'git restore :/',
    'git clean -fdx',
    'git switch -c mine',
    'git checkout main',
    'git add -A',
    'git add .',

    'git commit -am wip',
    'git commit --amend',
    'git pull',
    'git rebase main',
    'git bisect start',
    'npm ci',
    'pnpm add left-pad',
    'npm run check',
    'sudo env X=1 bash -lc "git stash"',
    'x=$(git stash)',
    'sh <<END\ngit stash\nEND',
    'f() { git stash; }; f',
    'pre-commit run',
  ],
  'repo-wide-command': [
    'git config core.hooksPath x',
    'git branch -D main',
    'git push -f',
    'git worktree move . ../w',
    'rm .git/index.lock',
    'git remote set-url origin x',
  ],
  'host-wide-command': [
    'pkill -f vitest',
    'killall node',
    'docker system prune -f',
    'lsof -ti:3000 | xargs kill',
    'kill $(pgrep node)',
    'npx prisma migrate reset',
  ],
  'command-outside-claim': [
    'grep -rl x --include="*.{ts,py}" src | xargs sed -i s/a/b/',
    'Set-Content -Path src/b/one.ts -Value x',
    'Remove-Item -Force src/b/one.ts',
    'npx doctoc README.md',
    'f=src/b/one.ts; case $1 in x) f=src/a/one.ts;; esac; rm $f',
    'find src -type f ! \\( -name one.ts -o -name x \\) -exec sed -i s/a/b/ {} +',
    'if true; then f=src/b/one.ts; else f=src/a/one.ts; fi; rm $f',
    'case $1 in x) f=src/b/one.ts;; *) f=src/a/one.ts;; esac; rm $f',
    'cd src/b; pushd ../a; cd .; popd; rm one.ts',
    'git checkout -- src/b/one.ts',
    'git add src/b',
    'echo x >> src/b/one.ts',
    'cd src/a && mv one.ts ../b/',
    'cp src/a/one.ts src/b',
    'rm -rf node_modules',
    'rm -rf "$DIR"',
    'sed -i s/a/b/ src/*/one.ts',
    'perl -pi -e s/a/b/ src/b/one.ts',
    'find . -name "*.ts" -delete',
    'grep -rl x src | xargs sed -i s/x/y/',
    'for f in src/b/*.ts; do : > "$f"; done',
    'npx prettier --write .',
    'npm run tidy',
    'ruff format',
    'cargo fmt',
    'gofmt -w .',
    'npx tsc --outDir src/b/out',
    'pg_dump -f src/b/schema.sql',
    "python3 - <<'END'\nfor p in ['src/a/one.ts',\n  'src/b/one.ts']:\n  open(p, 'w').write('')\nEND",
    "python3 - <<'END'\nfixes = {'src/b/one.ts': 'x'}\nfor p, text in fixes.items():\n  open(p, 'w').write(text)\nEND",
    "python3 - <<'END'\nfor p in glob.glob('src/**/*.ts'):\n  open(p, 'w').write('')\nEND",
    "node -e \"for (const f of ['src/b/one.ts']) fs.writeFileSync(f, '')\"",
    "python3 - <<'END'\np = 'src/b/one.ts'\nopen(p, 'w').write('')\nEND",
    "node -e \"fs.writeFileSync('src/b/one.ts', '')\"",
  ],
  'deploy-during-run': ['npx vercel --prod', 'npm publish', 'fly deploy'],
};

const PASSED = [
  'git status',
  'git stash list',
  'git stash create',
  'git show HEAD:src/b/one.ts > /tmp/old.ts',
  'git diff main...HEAD',
  'git clean -n',
  'git config --get user.name',
  'git fetch',
  'git add src/a',
  'git commit -m "no more git stash" -- src/a/one.ts',
  'git restore src/a/one.ts',
  'echo "git reset --hard"',
  "cat > src/a/note.md <<'END'\ngit stash\nEND",
  'sed -n 1,5p src/b/one.ts',
  'sed -i s/a/b/ src/a/*.ts',
  'grep -rl x src/a | xargs sed -i s/x/y/',
  'for f in src/*/*.ts; do wc -l "$f"; done | sort',
  'rm -rf dist',
  'npm test > out.log 2>&1',
  'npx prettier --check .',
  'npx prettier --write src/a',
  'npm run lint',
  'cargo fmt --check',
  'ruff check .',
  'node server.js & kill $!',
  'mystery --all',
  'd=$(mktemp -d); rm -rf "$d"',
  'cd /tmp/elsewhere && git init && git add -A && git commit -m x',
  '/tmp/env/bin/pip install x',
  'python3 -c "print(open(\'src/b/one.ts\').read())"',
  "python3 - <<'END'\nopen('src/a/one.ts', 'w').write('''open('src/b/one.ts', 'w')''')\nEND",
];

const manifest = (more, isolation) => ({
  isolation,
  agents: [agent('a', 'src/a/', { op: 'sweep', ...more }), agent('b', 'src/b/')],
});
const repo = new Repo(FILES);
let opened;
beforeAll(async () => {
  opened = await openRepo(repo.start(manifest()).dir);
});

async function lint(more, isolation) {
  const { findings } = await check(
    await readManifest({ file: 'x.json', content: JSON.stringify(manifest(more, isolation)) }),
    opened,
  );
  return findings.filter(({ rule }) => /command|deploy/.test(rule));
}
const guarded = (command) => guard(repo.payload('a', 'Bash', { command }), { env: {} });

describe.each(Object.entries(REFUSED))('%s', (rule, commands) => {
  test.each(commands)('%j is refused by lint and guard, and its replacement passes', async (command) => {
    const [finding, ...rest] = await lint({ run: command });
    expect([finding?.rule, rest]).toEqual([rule, []]);
    expect(await guarded(command)).toBeDefined();
    const replacements = [...finding.help.matchAll(/`([^`]+ [^`]+)`/g)].map(([, text]) => text);
    for (const run of replacements) expect(await lint({ run }), run).toEqual([]);
  });
});

test.each(PASSED)('%j passes lint and guard', async (command) => {
  expect(await lint({ run: command })).toEqual([]);
  expect(await guarded(command)).toBeUndefined();
});

test.each([
  ['git add -A && git commit -m done', 0],
  ['git reset --hard', 0],
  ['npm ci', 0],
  ['git stash', 1],
  ['git config user.name x', 1],
  ['npx prettier --write .', 0],
  ['sed -i s/a/b/ src/*/one.ts', 1],
])('in a worktree, %j has %i findings', async (run, found) =>
  expect(await lint({ run }, 'worktree')).toHaveLength(found),
);

test.each([
  ['Run `git stash` first.', 1],
  ['Then:\n\n```sh\ngit add -A\n```', 1],
  ['If it does not pass, run `git reset --hard`.', 1],
  ['Never run `git stash` or `git reset --hard`.', 0],
  ['Do not use:\n- `git stash`\n- `git clean -fd`', 0],
  ['`git stash` is forbidden.', 0],
  ['Document what `git stash` does.', 0],
])('the task %j has %i findings', async (task, found) => expect(await lint({ task })).toHaveLength(found));

test('an agent that runs alone may install and commit, and still may not discard', () => {
  const alone = (run) =>
    new Repo(FILES).check({ agents: [agent('a', ['src/a/one.ts', 'package.json'], { run })] }).map(({ rule }) => rule);
  expect([alone('npm ci && git commit -am x'), alone('git reset --hard')]).toEqual([[], ['tree-wide-command']]);
});

test('the config adds a program and changes a severity; a faulty one stops the tool', () => {
  const configured = new Repo({
    ...FILES,
    'lint-briefs.config.yaml':
      'rules: { command-outside-claim: warn, broad-claim: "off" }\ncommands:\n  - { run: regen, does: edit, otherwise: . }\n',
  });
  expect(configured.check(manifest({ run: 'regen' })).map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([
    'warning command-outside-claim',
  ]);
  expect(configured.write('lint-briefs.config.yaml', 'rules: { broad-clam: "off" }').cli()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/1:10.*broad-claim/),
  });
});
