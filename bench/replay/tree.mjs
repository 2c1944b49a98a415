// The throwaway repository in which one directory's sessions are replayed, and the folders around it.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { env, makeRepo } from '../support.mjs';
import { edited, editsOf, originalOf } from './contents.mjs';

const WORKTREE = /^(?:\.claude\/|\.)worktrees\/[^/]+/;
const IGNORED = ['node_modules/', '/.worktrees/', '/.claude/worktrees/'];

export const isWithin = (dir, path) => `${path}/`.startsWith(`${dir}/`);

/** A path can be a file at one time and a folder at another, and the replay sees only some of what came between. */
function attempt(act) {
  try {
    return act();
  } catch (error) {
    if (!error.syscall) throw error;
    return undefined;
  }
}

export class Tree {
  constructor({ base, root }) {
    Object.assign(this, { base, root, checkouts: [root] });
    mkdirSync(dirname(root), { recursive: true });
    renameSync(makeRepo({}), root);
    mkdirSync(`${root}/.git/info`, { recursive: true });
    writeFileSync(`${root}/.git/info/exclude`, `${IGNORED.join('\n')}\n`);
  }

  /** Git's output, or undefined if it fails, as it may where the tree is not quite the real one. */
  git(checkout, ...args) {
    const { status, stdout } = spawnSync('git', args, { cwd: checkout, env, encoding: 'utf8', maxBuffer: Infinity });
    return status === 0 ? stdout : undefined;
  }

  checkoutOf = (path) => this.checkouts.findLast((checkout) => isWithin(checkout, path));

  /** Nothing outside the scratch folder is touched, nor git's own files: a recorded hook or config would run. */
  #allows = (path) =>
    isWithin(this.base, resolve(path)) &&
    !/\/\.git(?:\/|$)/i.test(path) &&
    !this.checkouts.some((checkout) => isWithin(resolve(path), checkout));

  stat = (path) => (isWithin(this.base, resolve(path)) ? attempt(() => statSync(path)) : undefined);
  read = (path) => (this.#allows(path) ? attempt(() => readFileSync(path, 'utf8')) : undefined);

  mkdir(path) {
    if (this.#allows(path)) attempt(() => mkdirSync(path, { recursive: true }));
  }

  write(path, text) {
    this.mkdir(dirname(path));
    if (this.#allows(path)) attempt(() => writeFileSync(path, text));
  }

  remove(path) {
    if (this.#allows(path)) attempt(() => rmSync(path, { recursive: true, force: true }));
  }

  move(from, to) {
    if (!this.#allows(from) || !this.#allows(to) || !existsSync(from)) return;
    this.mkdir(dirname(to));
    attempt(() => renameSync(from, to));
  }

  /** A path in one of the usual places for worktrees gets a real one. */
  #addWorktreeFor(path) {
    const name = WORKTREE.exec(relative(this.root, path))?.[0];
    const dir = `${this.root}/${name}`;
    if (!name || existsSync(dir)) return;
    if (this.git(this.root, 'worktree', 'add', '-q', '-b', `worktree-${this.checkouts.length}`, dir) !== undefined)
      this.checkouts.push(dir);
  }

  /** Before a spell of work: puts in the files that its calls will find, and commits all, as the user did. */
  prepare(calls) {
    const byFile = new Map();
    for (const call of calls) {
      const file = call.outcome === 'ok' && /^(?:Read|Write|Edit|MultiEdit)$/.test(call.tool) && call.input.file_path;
      if (file) byFile.set(file, [...(byFile.get(file) ?? []), call]);
    }
    const dirs = new Set(calls.map(({ cwd }) => cwd));
    for (const path of [...dirs, ...[...byFile.keys()].map((file) => dirname(file))]) this.#addWorktreeFor(path);
    for (const dir of dirs) this.mkdir(dir);
    for (const [file, own] of byFile) {
      const original = originalOf(own, this.read(file));
      if (original === null) this.remove(file);
      else this.write(file, original);
    }
    for (const checkout of this.checkouts) {
      this.git(checkout, 'add', '-A');
      this.git(checkout, 'commit', '-q', '-m', 'Work between sessions');
    }
  }

  /** Does what a file tool did. An edit that does not fit adds its text at the end; then the result is false. */
  apply(call) {
    const { file_path: file, content, movedTo } = call.input;
    if (call.tool === 'Write') this.write(file, content ?? '');
    let fits = true;
    for (const edit of editsOf(call)) {
      const before = this.read(file) ?? '';
      const after = edited(before, edit);
      fits &&= after !== undefined;
      this.write(file, after ?? `${before}\n${edit.new_string}\n`);
    }
    if (call.removes) this.remove(file);
    if (movedTo) this.move(file, movedTo);
    return fits;
  }
}
