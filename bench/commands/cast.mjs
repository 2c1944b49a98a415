// A recorded session as the work of agent `a`: where its calls land, what it claims, and what its peer `b` owns.
import { basename, dirname, extname, relative } from 'node:path';
import { analyseCommand } from '../../dist/index.js';
import { Mirror } from '../replay/mirror.mjs';
import { viewOf } from '../replay/shell.mjs';
import { count } from '../replay/tally.mjs';
import { isShell } from '../replay/transcripts.mjs';

const NESTED = String.raw`(?:\.claude/|\.)worktrees/[\w.+-]+`;
const USUAL = /\.(?:[cm]?[jt]sx?|go|py|rs|rb|exs?|swift|java|kt|c|cpp|cs|php|vue|svelte|css|html|sh|sql|md)$/;
/** A test would go to the owner of its source, and the others are everybody's. */
const NOT_A_PEERS = /(?:^|[/._-])(?:tests?|spec|config|fixtures|testdata|vendor)[/._]|(?:^|\/)(?:\.|[A-Z]+\.md$)/i;
const PEER_FOLDERS = 4;

const literal = (text) => text.replace(/[^\w-]/g, '\\$&');

export const isEdit = ({ tool, outcome }) => outcome === 'ok' && /^(?:Write|Edit|MultiEdit|NotebookEdit)$/.test(tool);

/** Puts the recorded root at `dir`. Work in a worktree below that root lands there too, since `a` has one tree. */
export class Placement extends Mirror {
  constructor(base, root, dir, branch) {
    super(base, root);
    const below = new RegExp(`${literal(this.root)}(?![\\w.-])(?:/${NESTED}(?=/))?`, 'g');
    const moved = this.text;
    this.place = (text) => text.replace(below, dir);
    this.text = (text) => this.place(moved(text));
    this.entered = new RegExp(String.raw`(?<=(?:\bcd|-C) "?)(?:${literal(dir)}/)?${NESTED}`, 'g');
    Object.assign(this, { dir, branch });
  }

  path = (path, cwd) => this.place(`${super.path(path, cwd)}/`).slice(0, -1);

  call(recorded) {
    const call = super.call(recorded);
    if (!isShell(call)) return call;
    let command = (call.input.command ?? '').replace(this.entered, this.dir);
    if (this.branch && call.branch && call.branch !== 'HEAD') {
      const name = new RegExp(String.raw`(?<=[ :+=]["']?|refs/heads/)${literal(call.branch)}(?![\w/-]|\.\w)`, 'g');
      command = command.replace(/\b(?:git|gh) [^\n;&|]*/g, (simple) => simple.replace(name, this.branch));
    }
    return { ...call, input: { ...call.input, command } };
  }
}

/** Whether a path, relative to the root, can be claimed as one file. */
const isPlain = (path) => path && !/^\.(?:\.|git)(?:\/|$)|[*?{}]/.test(path);

/** The files that a successful call staged or committed by name. */
export function stagedBy(tree, dir, call) {
  const { command } = call.input;
  if (!isShell(call) || call.outcome !== 'ok' || !/\bgit\b.* (?:add|commit|rm|mv) /.test(command)) return [];
  const view = viewOf(tree, dir);
  return analyseCommand(command, { view, cwd: call.cwd })
    .filter(({ target, command: simple }) => target && /^git(?: -\S+(?: \S+)?)* (?:add|commit|rm|mv) /.test(simple))
    .map(({ target }) => relative(dir, target.path))
    .filter((path) => isPlain(path) && (view.kind(path) ?? (extname(path) && 'file')) === 'file');
}

export const editedBy = (dir, call) =>
  (isEdit(call) ? [call.input.file_path, call.input.notebook_path, call.input.movedTo] : [])
    .flatMap((path) => (path ? relative(dir, path) : []))
    .filter(isPlain);

/**
 * A neighbour in each of the first few folders of the claim, and a file in each of the tree's two main languages. None
 * is named in a command, which would be a collision that the model made up.
 */
export function peerFiles(files, claim, calls) {
  const typed = calls.flatMap(({ input }) => input.command ?? []).join('\n');
  const usual = files.filter((file) => USUAL.test(file) && /^[\w./-]+$/.test(file) && !NOT_A_PEERS.test(file));
  const isFree = (file) => !claim.includes(file) && !typed.includes(basename(file));
  const folders = [...new Map(claim.map((own) => [dirname(own), extname(own)]))];
  const neighbours = folders.flatMap(([folder, extension]) => {
    const free = usual.filter((file) => dirname(file) === folder && isFree(file));
    return free.find((file) => extname(file) === extension) ?? free[0] ?? [];
  });
  const chosen = neighbours.slice(0, PEER_FOLDERS);
  const counts = {};
  for (const file of usual) count(counts, extname(file));
  const languages = Object.keys(counts).sort((a, b) => counts[b] - counts[a]);
  for (const extension of languages.slice(0, 2)) {
    const has = (file) => extname(file) === extension;
    if (!chosen.some(has)) chosen.push(usual.find((file) => has(file) && isFree(file)) ?? `peer${extension}`);
  }
  return chosen.length ? chosen : ['peer.md'];
}
