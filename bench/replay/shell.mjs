// What a shell command did to the index and the files, redone with fixed git calls. The command itself is only read.
import { relative, resolve } from 'node:path';
import { analyseCommand } from '../../dist/index.js';

const COMMITTED = /^\[[^\]\n]+ [0-9a-f]{7,}\] /m;
const PROGRAM = /^(?:\S*\/)?(?:git(?: -[Cc] \S+| --[\w-]+(?:=\S+)?)* ([a-z-]+)|(rm|mv))(?: |$)(.*)/s;

const listed = (tree, checkout, specs) =>
  (tree.git(checkout, 'ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...specs) ?? '')
    .split('\0')
    .filter(Boolean);

export function viewOf(tree, root) {
  const whole = (path) => resolve(root, path);
  return {
    root,
    kind(path) {
      const stat = tree.stat(whole(path));
      return stat && (stat.isDirectory() ? 'dir' : 'file');
    },
    filesUnder: (dir) => listed(tree, root, [`:(literal)${dir || '.'}`]).sort(),
    read: (path) => tree.read(whole(path)),
    real: (path) => (tree.checkoutOf(whole(path)) === root ? relative(root, whole(path)) : whole(path)),
    ignored: () => false,
  };
}

/** The simple commands that have effects, in order, each with the paths that it writes. */
function stepsOf(effects) {
  const steps = [];
  for (const { command, cwd, kind, action, target } of effects) {
    if (steps.at(-1)?.command !== command || steps.at(-1).cwd !== cwd) steps.push({ command, cwd, writes: [] });
    // A redirection appears as a write of the same command, and only `mv` overwrites by itself.
    const isOwn = action !== 'append' && (action !== 'overwrite' || /\bmv /.test(command));
    if (kind === 'write' && isOwn) steps.at(-1).writes.push({ action, path: target?.path });
  }
  return steps;
}

function remove({ tree, checkout, paths, specs }) {
  for (const path of paths) tree.remove(path);
  const patterns = specs.filter((spec) => spec.startsWith(':(glob)'));
  if (patterns.length) for (const file of listed(tree, checkout, patterns)) tree.remove(`${checkout}/${file}`);
}

function move({ tree, writes }) {
  const [from, to] = ['delete', 'overwrite'].map((one) => writes.filter(({ action }) => action === one));
  for (const [index, { path }] of from.entries()) if (path && to[index]?.path) tree.move(path, to[index].path);
}

function stash({ git, has, words, cwd, tree, checkout }) {
  const [verb] = words;
  if (verb === 'drop' || verb === 'clear') return git('stash', verb);
  // A conflict would leave the index unmerged, and stop every later commit.
  if (verb === 'pop' || verb === 'apply') return git('stash', verb) ?? git('reset', '-q');
  const named = words.includes('--') ? words.slice(words.indexOf('--') + 1).map((word) => resolve(cwd, word)) : [];
  const untracked = has(/^(?:-[ua]|--include-untracked|--all)$/) ? ['-u'] : [];
  return git('stash', 'push', ...untracked, '--', ...specsOf(tree, checkout, named));
}

const PROGRAMS = { rm: remove, mv: move };

/** `each` makes one call for each path, since git gives up at one that the replay's tree lacks. */
const GIT = {
  add: ({ each, has }) => each('add', has(/^(?:-u|--update)$/) ? '-u' : '-A'),
  commit({ git, has, specs, tree, checkout }) {
    const known = specs.length ? listed(tree, checkout, specs).map((file) => `:(literal)${file}`) : [];
    if (specs.length && !known.length) return;
    git('commit', '-q', '-m', 'Recorded commit', ...(has(/^(?:-[a-z]*a[a-z]*|--all)$/) ? ['-a'] : []), '--', ...known);
  },
  stash,
  checkout({ git, each, has, specs }) {
    if (specs.length) each('checkout', '-q');
    else if (has(/^(?:-f|--force)$/)) git('reset', '-q', '--hard');
  },
  restore({ each, has }) {
    if (has(/^(?:-S|--staged)$/)) each('reset', '-q');
    if (!has(/^(?:-S|--staged)$/) || has(/^(?:-W|--worktree)$/)) each('checkout', '-q');
  },
  reset({ git, each, has, specs }) {
    if (specs.length) each('reset', '-q');
    else if (!has(/^--soft$/)) git('reset', '-q', has(/^--hard$/) ? '--hard' : '--mixed');
  },
  clean: ({ each }) => each('clean', '-qfd'),
  rm: ({ each, has }) => each('rm', '-qrf', ...(has(/^--cached$/) ? ['--cached'] : [])),
  mv(step) {
    move(step);
    step.each('add', '-A');
  },
};

function specsOf(tree, checkout, paths) {
  const magic = (path) => (path.includes('*') ? 'glob' : 'literal');
  const inside = paths.filter((path) => tree.checkoutOf(resolve(path)) === checkout);
  return inside.map((path) => `:(${magic(path)})${relative(checkout, path) || '.'}`);
}

/** Of a command that failed, nobody knows how far it came, unless its output shows a commit. */
export function applyShell(tree, { input: { command = '' }, cwd: start, outcome, text }) {
  if (!/\b(?:git|rm|mv) /.test(command) || (outcome !== 'ok' && !COMMITTED.test(text))) return;
  const view = viewOf(tree, tree.checkoutOf(start) ?? tree.root);
  for (const { command: simple, cwd, writes } of stepsOf(analyseCommand(command, { view, cwd: start }))) {
    const [, verb, program, rest] = PROGRAM.exec(simple) ?? [];
    const act = program ? PROGRAMS[program] : Object.hasOwn(GIT, verb) && GIT[verb];
    const checkout = cwd && (tree.checkoutOf(cwd) ?? (program && tree.root));
    if (!act || !checkout) continue;
    const words = rest.replace(/'[^']*'|"[^"]*"/g, 'text').split(' ');
    const paths = writes.flatMap(({ path }) => path ?? []);
    const specs = specsOf(tree, checkout, paths);
    const git = (...args) => tree.git(checkout, ...args);
    const each = (...args) => specs.map((spec) => git(...args, '--', spec));
    const has = (flag) => words.some((word) => flag.test(word));
    act({ tree, checkout, cwd, words, writes, paths, specs, git, each, has });
  }
}
