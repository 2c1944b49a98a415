import { groupBy, unique } from '../../../base/collections.ts';
import { anyHolds, anyReaches, isFileGlob, type PathSet } from '../../../base/globs/glob.ts';
import { isLeftover } from '../../../base/paths.ts';
import { code, shellWord } from '../../../base/quote.ts';
import { list } from '../../../base/words.ts';
import { DISPATCHER } from '../../../formats/manifest.ts';
import { differ, exists, type FileHistory, hasChanged } from '../../../ledger/history.ts';
import { files } from '../../../rules/support/wording.ts';
import { claimsOf } from '../../state/run.ts';
import type { Evidence } from '../evidence.ts';
import { type AuditReport, atLine, type Check } from '../report.ts';

interface Trespass {
  /**
   * `proven` agents wrote without a claim. A file is `unclaimed` by anyone, changed `out-of-turn`, or changed while
   * only an agent with no claim on it was running something: `beside` its owner. A `stray` file is new.
   */
  kind: 'proven' | 'unclaimed' | 'out-of-turn' | 'beside' | 'stray';
  path: string;
  /** Those who are shown to have done it, and those whose calls were merely open. */
  agents: string[];
  during: string[];
  where: string;
}

/** As `anyHolds`, without trying each of many names. */
function holder(claims: PathSet[]): { names(path: string): boolean; holds(path: string): boolean } {
  const named = new Set(claims.filter(({ glob }) => isFileGlob(glob)).map(({ glob }) => glob.base));
  const patterns = claims.filter(({ glob }) => !isFileGlob(glob));
  return { names: (path) => named.has(path), holds: (path) => named.has(path) || anyHolds(patterns, path) };
}

function findTrespasses({ run, histories, branches, imported }: Evidence): Trespass[] {
  const { dispatcher, afterwards, paperwork } = run.plan;
  const members = new Map([...run.agents, ...run.retired].map((agent) => [agent.id, agent]));
  const anywhere = holder([...members.values()].flatMap(claimsOf));
  const shared = holder([
    ...[...members.values()].filter(({ worktree }) => !worktree).flatMap(claimsOf),
    ...dispatcher,
    ...afterwards,
  ]);
  const mergedIn = new Set(
    branches.filter(({ merged }) => merged).flatMap(({ changes }) => changes.map(({ path }) => path)),
  );
  const claimsNow = (id: string, path: string): boolean => {
    const agent = members.get(id);
    return agent ? anyReaches(claimsOf(agent), path) : shared.holds(path) || mergedIn.has(path);
  };
  const isStray = ({ path, states }: FileHistory, nobodys: boolean): boolean =>
    !exists(states[0]) && !anywhere.names(path) && (nobodys || isLeftover(path));

  /** A change is judged by the claims of its own time. A later claim accepts it only if it was nobody else's. */
  function inSharedTree(history: FileHistory): Omit<Trespass, 'path' | 'where'> | undefined {
    const { path, states } = history;
    const recovered = states.findLastIndex(({ writer }) => writer.how === 'recovery');
    // Once what was erased is back, neither a restore nor what the recovery has undone leaves anything behind.
    const undone = states.findLastIndex((state, n) => n < recovered && !differ(state, states[recovered]));
    const changes = states.filter(
      ({ writer: { how } }, n) =>
        n > 0 &&
        how !== 'recovery' &&
        how !== 'merge' &&
        !(n < recovered && (how === 'restore' || (undone >= 0 && n > undone))),
    );
    const unowned = changes.filter(
      ({ writer, owners = [] }) => !writer.proven && !owners.length && !mergedIn.has(path),
    );
    const agents = unique(
      changes.flatMap(({ writer: { proven }, owners = [] }) =>
        !proven || owners.includes(proven) || (!owners.length && claimsNow(proven, path)) ? [] : proven,
      ),
    );
    if (imported.has(path) && agents.every((id) => id === DISPATCHER)) return undefined;
    const nobodys = unowned.length > 0 && !shared.holds(path);
    if (isStray(history, nobodys && !agents.length)) return { kind: 'stray', agents, during: [] };
    if (agents.length) return { kind: 'proven', agents, during: [] };
    if (unowned.length)
      return {
        kind: nobodys ? 'unclaimed' : 'out-of-turn',
        agents,
        during: unique(unowned.flatMap(({ writer }) => writer.during)),
      };
    const during = unique(
      changes.flatMap(({ writer: { proven, agent, during: open }, owners = [] }) =>
        !proven && agent && open.length && owners.length && !owners.includes(agent) ? agent : [],
      ),
    );
    return during.length ? { kind: 'beside', agents, during } : undefined;
  }

  const onBranches = branches.flatMap(({ agent, changes }) =>
    changes.filter(hasChanged).flatMap((history): Trespass | [] => {
      const agents = claimsNow(agent.id, history.path) ? [] : [agent.id];
      const kind = isStray(history, false) ? 'stray' : agents.length ? 'proven' : undefined;
      return kind
        ? { kind, path: history.path, agents, during: [], where: ` on ${code(agent.worktree?.branch ?? '')}` }
        : [];
    }),
  );
  return [
    ...histories
      .filter((history) => !paperwork.includes(history.path) && hasChanged(history))
      .flatMap((history) => {
        const found = inSharedTree(history);
        return found ? { ...found, path: history.path, where: '' } : [];
      }),
    ...onBranches,
  ];
}

function describe({ run }: Evidence, group: Trespass[]): AuditReport {
  const { kind, agents, during, where, path } = group[0] as Trespass;
  const paths = group.map((one) => one.path);
  const [they, them] = paths.length > 1 ? ['they', 'them'] : ['it', 'it'];
  const common = { rule: 'unclaimed-change', agents, paths, location: atLine(path) };
  const calls = `${during.length > 1 ? 'calls' : 'a call'} of ${list(during.map(code))}`;
  const when = during.length ? `That was during ${calls}.` : 'No recorded call shows who did it.';
  const viewer = agents.find((id) => id !== DISPATCHER) ?? run.agents.find(({ step }) => !step)?.id;
  const undo = `Compare with ${code(`${run.plan.command} run show ${viewer} ${shellWord(path)}`)}, and undo the change. To keep one that was nobody else’s, add ${them} to a claim in the manifest and run \`run start\` again.`;
  const read = { severity: 'warning', help: 'Read the change: no agent’s report covers it.' } as const;
  switch (kind) {
    case 'stray':
      return {
        ...common,
        rule: 'stray-file',
        message: `${files(paths)} appeared${where} during the run, and no claim calls for ${them}.`,
        help: `Delete ${them}, or ignore or commit ${them} if ${they} should stay.`,
      };
    case 'proven':
      return {
        ...common,
        severity: agents.join() === DISPATCHER ? 'warning' : undefined,
        message: `${list(agents.map(code))} changed ${files(paths)}${where} without a claim.`,
        help: undo,
      };
    case 'unclaimed':
      return {
        ...common,
        severity: during.join() === DISPATCHER ? 'warning' : undefined,
        message: `${files(paths)} changed during the run, and nobody in this tree claims ${them}. ${when}`,
        help: undo,
      };
    case 'out-of-turn':
      return { ...common, ...read, message: `${files(paths)} changed before or after the owner’s turn. ${when}` };
    case 'beside':
      return {
        ...common,
        ...read,
        message: `${files(paths)} changed during ${calls}, and during none of the owner’s.`,
      };
  }
}

export const claims: Check = (evidence) =>
  [
    ...groupBy(
      findTrespasses(evidence),
      ({ kind, agents, during, where }) => `${kind} ${agents} ${during} ${where}`,
    ).values(),
  ].map((group) => describe(evidence, group));
