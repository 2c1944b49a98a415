// A child process that is sent one session at a time, and answers with the guard's verdict on each shell call.
import { cpSync, lstatSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { buildPlan, DEFAULT_CONFIG, openRepo, RULES, readManifest, Session, startRun } from '../../dist/index.js';
import { applyShell } from '../replay/shell.mjs';
import { isShell } from '../replay/transcripts.mjs';
import { isWithin, Tree } from '../replay/tree.mjs';
import { env, git, scratch } from '../support.mjs';
import { editedBy, isEdit, Placement, peerFiles, stagedBy } from './cast.mjs';

import { looksLikeWriting } from './writing.mjs';

const MIRRORED = /\bgit\b.* (?:add|commit|stash|reset|checkout|restore|clean)\b|\b(?:rm|mv) /;
const QUICK_GIT = ['core.preloadIndex=false', 'core.fsync=none', 'core.looseCompression=0', 'maintenance.auto=false'];
const GUARDS = /-command$|^command-outside-claim$|^deploy-during-run$|^stashing-commit-hook$/;
/** The plan is made up, so what the linter thinks of it must not keep the run from starting. */
const CONFIG = {
  ...DEFAULT_CONFIG,
  rules: Object.fromEntries(RULES.map(({ id }) => [id, GUARDS.test(id) ? 'warning' : 'off'])),
};

/** Whether `run grant` settles a refusal: nothing in the tree that it names is the peer's. */
const isGrantable = ({ kind, action, next, paths }) =>
  kind === 'outside-claim' &&
  action !== 'restore' &&
  next?.kind === 'ask-for-grant' &&
  !paths.some((path) => /^\/|(?:^|\/)(?:node_modules|\.?venv)(?:\/|$)/.test(path));

/** One repository, under one isolation. */
class Stage {
  constructor(checkout, isolation) {
    const base = mkdtempSync(join(scratch, 'commands-'));
    const root = join(base, 'clone', 'repo');
    const dirOf = (id) => (isolation === 'shared' ? root : `${root}.worktrees/${id}`);
    Object.assign(this, { base, root, isolation, tree: new Tree({ base, root }), a: dirOf('a'), b: dirOf('b') });
    // A link could lead a write out of the scratch folder.
    const filter = (path) => !/^(?:\.git|node_modules)$/.test(basename(path)) && !lstatSync(path).isSymbolicLink();
    if (checkout) cpSync(checkout, root, { recursive: true, preserveTimestamps: true, filter });
    for (const setting of QUICK_GIT) git(root, 'config', ...setting.split('='));
    git(root, 'add', '-A');
    git(root, 'commit', '-q', '--allow-empty', '-m', 'Starting tree');
    this.start = git(root, 'rev-parse', 'HEAD').trim();
  }

  #reset(dir, commit) {
    git(dir, 'reset', '-q', '--hard', commit);
    git(dir, 'clean', '-qffdx');
  }

  /** Commits the files that the session will find, and returns all that are tracked. */
  #prepare({ root, calls }) {
    this.#reset(this.root, this.start);
    rmSync(`${this.root}/.git/refs/stash`, { force: true });
    rmSync(`${this.root}/.git/logs/refs/stash`, { force: true });
    const placement = new Placement(this.base, root, this.root);
    this.tree.checkouts = [this.root];
    this.tree.prepare(calls.map((call) => placement.call(call)));
    return git(this.root, 'ls-files', '-z').split('\0');
  }

  /** Worktrees are slow to make, so their run stays open and takes in each new manifest. */
  async #open(claims) {
    const { root, isolation } = this;
    if (isolation === 'shared') rmSync(`${root}/.git/lint-briefs`, { recursive: true, force: true });
    const agents = Object.entries(claims).map(([id, owns]) => ({ id, task: 'Do the work.', op: 'targeted', owns }));
    const repo = await openRepo(root);
    const manifest = await readManifest({ file: 'dispatch.json', content: JSON.stringify({ isolation, agents }) });
    const { ok, lines, findings } = await startRun(await buildPlan(manifest, repo, CONFIG), repo);
    if (!ok) throw new Error([...lines, ...findings.map(({ message }) => message)].join('\n'));
    this.guard = new Session({ env: {}, project: root, waitMs: 0 });
  }

  #send(agent, name, { id, tool, input, cwd }) {
    return this.guard.judge({
      hook_event_name: name,
      session_id: 'lead',
      transcript_path: `${this.base}/lead.jsonl`,
      agent_id: `id-${agent}`,
      agent_type: agent,
      cwd,
      tool_name: tool,
      tool_input: input,
      tool_use_id: id,
    });
  }

  /** The ledger must know whose an edit is. It records only the shared tree. */
  async #edit(agent, call) {
    this.tree.apply(call);
    if (this.isolation === 'shared') await this.#send(agent, 'PostToolUse', call);
  }

  #touch(agent, file) {
    const file_path = join(this[agent], file);
    const input = { file_path, content: `${this.tree.read(file_path) ?? ''}\nA change by ${agent}.\n` };
    return this.#edit(agent, { id: file, tool: 'Write', input, cwd: this[agent] });
  }

  /** A refused call did happen, and later ones count on it. The peer's edits are kept out of its way. */
  #mirror(call, originals) {
    const { tree } = this;
    const edits = [...originals.keys()].map((path) => [path, tree.read(path)]);
    for (const [path, text] of originals) text === undefined ? tree.remove(path) : tree.write(path, text);
    applyShell(tree, call);
    for (const [path, text] of edits) tree.write(path, text);
  }

  /** Whether the guard sees that a call writes to the repository: it refuses that to a subagent which has no part in the run. */
  async #sees(call) {
    const { refusal } = await this.#send('stranger', 'PreToolUse', call);
    if (!refusal) await this.#send('stranger', 'PostToolUse', call);
    return !!refusal;
  }

  async judge(session, isSampled) {
    const { tree, root, base, a, b } = this;
    const files = this.#prepare(session);
    if (a !== root && !this.guard) await this.#open({ a: ['a.md'], b: ['b.md'] });
    if (a !== root) this.#reset(a, 'main');
    tree.checkouts = [...new Set([root, a])];
    const placement = new Placement(base, session.root, a, a !== root && 'lint-briefs/a');
    const calls = session.calls.map((call) => placement.call(call));
    const edited = new Set(calls.flatMap((call) => editedBy(a, call)));
    const staged = calls.map((call) => stagedBy(tree, a, call).filter((file) => !edited.has(file)));
    const claim = [...new Set([...edited, ...staged.flat()])];
    const peers = peerFiles(files, claim, calls);
    await this.#open({ a: claim.length ? claim : ['report-of-a.md'], b: peers });
    const originals = new Map(a === root ? peers.map((file) => [join(b, file), tree.read(join(b, file))]) : []);
    for (const file of peers) await this.#touch('b', file);

    const shorten = (text) =>
      text.replaceAll(`${a}/`, '').replaceAll(a, '.').replaceAll(root, '<main>').replaceAll(base, '');
    const verdicts = [];
    for (const [n, call] of calls.entries()) {
      if (isEdit(call)) await this.#edit('a', call);
      if (!isShell(call)) continue;
      // Some program changed these, and no program is run.
      for (const file of staged[n]) await this.#touch('a', file);
      tree.mkdir(call.cwd);
      const { command } = call.input;
      const isSeen = isSampled && a === root && looksLikeWriting(command) ? await this.#sees(call) : undefined;
      const { refusal, reason, failure } = await this.#send('a', 'PreToolUse', call);
      // Any other call changes nothing here, and the hook after it would double the time.
      if (MIRRORED.test(command)) {
        this.#mirror(call, originals);
        if (!refusal && a === root) await this.#send('a', 'PostToolUse', call);
      }
      verdicts.push({
        command: shorten(command),
        isSeen,
        cwd: isWithin(a, call.cwd) ? relative(a, call.cwd) : shorten(call.cwd),
        failed: !!failure || refusal?.kind === 'guard-failed',
        refusal: refusal && {
          kind: [refusal.rule, refusal.kind, refusal.reach ?? refusal.action].filter(Boolean).join('/'),
          simple: shorten(refusal.command ?? command),
          reason: shorten(reason),
          grantable: isGrantable(refusal),
        },
      });
    }
    return verdicts;
  }
}

process.env.HOME = env.HOME;
let current;
process.on('message', async ({ name, checkout, isolation, session, isSampled }) => {
  const key = `${name} ${isolation}`;
  if (current?.key !== key) {
    if (current) rmSync(current.stage.base, { recursive: true, force: true });
    current = { key, stage: new Stage(checkout, isolation) };
  }
  process.send(await current.stage.judge(session, isSampled));
});
