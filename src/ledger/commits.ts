// The commits that were made while a ledger recorded, read against who wrote which lines.

import { unique } from '../base/collections.ts';
import { changedBetween, git, readCommitted, records } from '../repo/git.ts';
import type { Chronicle } from './history.ts';
import { bare, comparableLines, hunksBetween, keysOf } from './lines.ts';
import type { Trace } from './losses.ts';
import type { Origin } from './origin.ts';
import { type FileHistory, lastContent, sameText } from './states.ts';
import type { Writer } from './writers.ts';

export interface MixedCommit {
  commit: string;
  committer: Writer;
  /** It took in the lines of agents who were at work, or undid an earlier commit that nobody had meant to undo. */
  kind: 'took' | 'undid';
  paths: string[];
  /** Whose lines those are. */
  agents: string[];
}

interface Commit {
  id: string;
  committer: Writer;
  /** Where in the log it was first seen. */
  position: number;
  changes: { history: FileHistory; added: string[]; removed: string[] }[];
}

/** Returns whether a commit came from elsewhere: HEAD's reflog shows no step that made it. */
function importsTo(root: string, { at, heads }: Origin): (commit: string) => boolean {
  const log = git(root, ['log', '-g', '--date=unix', '--format=%H %gd %gs', 'HEAD', '--'], { accept: [128] });
  const all = [...log.matchAll(/^(\w+) \S*\{(\d+)\} (.*)$/gm)];
  const start = all.findIndex(([, id, seconds]) => id === heads[''] && Number(seconds) * 1000 <= at);
  const steps = start < 0 ? all : all.slice(0, start);
  const made = new Set(
    steps.flatMap(([, id, , step = '']) =>
      /^(?:pull|merge|checkout|reset)\b(?!.*\(pick\))|\((?:start|finish)\):/.test(step) ? [] : id,
    ),
  );
  return (commit) => all.length > 0 && !made.has(commit);
}

/** The commits that were made here on the way from the origin to the last HEAD, the oldest first. Merges are left out. */
function commitsOf({ ledger, origin, entries, roster, histories }: Chronicle): Commit[] {
  const heads = entries.flatMap((entry, position) => (entry.type === 'head' ? { ...entry, position } : []));
  let seen = heads.at(-1);
  if (!seen) return [];
  const span = [seen.commit, ...(origin.heads[''] ? [`^${origin.heads['']}`] : [])];
  const options = [
    '--first-parent',
    '--no-renames',
    '--no-show-signature',
    '--root',
    '--name-only',
    '-z',
    '--format=%x00/%H %P',
  ];
  const byPath = new Map(histories.map((history) => [history.path, history]));
  const listed: { id: string; parents: string[]; histories: FileHistory[] }[] = [];
  // No path starts with a slash.
  for (const record of records(git(ledger.root, ['log', ...options, ...span, '--'], { accept: [128] }))) {
    const [id = '', ...parents] = record.slice(1).trim().split(' ');
    const history = byPath.get(record.replace(/^\n/, ''));
    if (record.startsWith('/')) listed.push({ id, parents, histories: [] });
    else if (history) listed.at(-1)?.histories.push(history);
  }
  const files = listed.flatMap(({ id, parents, histories: own }) =>
    own.flatMap(({ path }) => [parents[0], id].map((commit) => ({ commit, path }))),
  );
  const contents = readCommitted(ledger.root, files).values();
  const isImported = importsTo(ledger.root, origin);

  return listed
    .flatMap(({ id, parents, histories: own }) => {
      seen = heads.find(({ commit }) => commit === id) ?? (seen as (typeof heads)[number]);
      const changes = own.map((history) => {
        const [old, fresh] = [contents.next().value, contents.next().value];
        const before = comparableLines(old);
        const hunks = hunksBetween(before, comparableLines(fresh));
        const [came, went] = [
          hunks.flatMap(({ added }) => added),
          hunks.flatMap(({ from, to }) => before.slice(from, to)),
        ];
        const only = (lines: string[], others: string[]): string[] => {
          const both = new Set(others.map(bare));
          return keysOf(lines.filter((line) => !both.has(bare(line))));
        };
        return { history, added: only(came, went), removed: only(went, came) };
      });
      const committer = roster.writerOf(seen, seen.position);
      return parents.length > 1 || committer.how === 'merge' || seen.unwatched || isImported(id)
        ? []
        : { id, committer, position: seen.position, changes };
    })
    .reverse();
}

type Tracing = (history: FileHistory) => Trace;

/** The agents whose work some lines of a commit are. A line that several wrote is the last one's. */
function authorsOf({ work }: Trace, position: number, added: string[], removed: string[]): string[] {
  const earlier = work.filter(({ state }) => state.position < position);
  const authorBy = (kind: 'written' | 'removed'): Map<string, string | undefined> =>
    new Map(earlier.flatMap((one) => one[kind].map((key) => [key, one.state.writer.agent] as const)));
  const [writers, removers] = [authorBy('written'), authorBy('removed')];
  return unique([
    ...added.flatMap((key) => writers.get(key) ?? []),
    ...removed.flatMap((key) => removers.get(key) ?? []),
  ]);
}

function took({ id, committer, position, changes }: Commit, { roster }: Chronicle, traceOf: Tracing): MixedCommit[] {
  const files = changes.map(({ history, added, removed }) => ({
    path: history.path,
    agents: authorsOf(traceOf(history), position, added, removed).filter(
      (agent) => roster.standingOf(agent, position) === 'working',
    ),
  }));
  const all = unique(files.flatMap(({ agents }) => agents));
  // One agent's lines may be that agent's own commit, or a person's choice.
  if (
    all.length === 1 &&
    (committer.candidates.includes(all[0] as string) || !(committer.proven ?? committer.during[0]))
  )
    return [];
  const agents = all.filter((agent) => agent !== committer.agent && agent !== roster.leadOf(committer.agent));
  const paths = files.filter((file) => file.agents.some((agent) => agents.includes(agent))).map(({ path }) => path);
  return paths.length ? [{ commit: id, committer, kind: 'took', paths, agents }] : [];
}

/** Lines that an earlier commit added are undone silently if the working tree still had them, or has lost them. */
function undid(commit: Commit, all: Commit[], traceOf: Tracing): MixedCommit[] {
  const { id, committer, position, changes } = commit;
  const addedIn = (commits: Commit[], history: FileHistory): Set<string> =>
    new Set(
      commits.flatMap((other) => other.changes.flatMap((change) => (change.history === history ? change.added : []))),
    );
  const files = changes.flatMap(({ history, removed }) => {
    const at = all.indexOf(commit);
    const [earlier, later] = removed.length
      ? [addedIn(all.slice(0, at), history), addedIn(all.slice(at + 1), history)]
      : [];
    const undone = removed.filter((key) => earlier?.has(key) && !later?.has(key));
    if (!undone.length) return [];
    const { work, losses } = traceOf(history);
    const meant = new Set(work.flatMap((one) => (one.state.position < position ? one.removed : [])));
    const inTree = new Set(
      keysOf(comparableLines(history.states.findLast((state) => state.position < position)?.content())),
    );
    const lost = new Set(losses.flatMap(({ lines, verdict }) => (verdict === 'dropped' ? [] : keysOf(lines))));
    const silent = undone.filter((key) => lost.has(key) || (inTree.has(key) && !meant.has(key)));
    return silent.length ? { path: history.path, agents: authorsOf({ work, losses }, position, silent, []) } : [];
  });
  const agents = unique(files.flatMap((file) => file.agents));
  return files.length ? [{ commit: id, committer, kind: 'undid', paths: files.map(({ path }) => path), agents }] : [];
}

/** The files that are as HEAD has them, through commits from elsewhere alone. */
function importedFiles({ ledger, origin, entries, histories }: Chronicle, own: Commit[]): Set<string> {
  const [start, head] = [origin.heads[''], entries.findLast((entry) => entry.type === 'head')?.commit];
  const touched = new Set([
    ...own.flatMap(({ changes }) => changes.map(({ history }) => history.path)),
    ...entries.flatMap((entry) => (entry.type === 'committed' ? entry.path : [])),
  ]);
  const came = new Set(start && head ? changedBetween(ledger.root, start, head) : []);
  const files = histories.filter(({ path, committed }) => came.has(path) && !touched.has(path) && !committed);
  const stored = readCommitted(
    ledger.root,
    files.map(({ path }) => ({ commit: head, path })),
  );
  return new Set(
    files.flatMap((history, n) => (sameText(stored[n] ?? null, lastContent(history)) ? history.path : [])),
  );
}

export function readCommits(chronicle: Chronicle, traceOf: Tracing): { commits: MixedCommit[]; imported: Set<string> } {
  const own = commitsOf(chronicle);
  const commits = own.flatMap((commit) => [...undid(commit, own, traceOf), ...took(commit, chronicle, traceOf)]);
  return { commits, imported: importedFiles(chronicle, own) };
}
