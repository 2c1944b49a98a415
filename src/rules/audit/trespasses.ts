import { unique } from '../../base/collections.ts';
import { anyReaches } from '../../base/globs/glob.ts';
import { isLeftover } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { differ, exists, type FileHistory, hasChanged } from '../../ledger/states.ts';
import { isMending } from '../../ledger/writers.ts';
import type { Evidence } from './evidence.ts';
export interface Trespass {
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

function findTrespasses({ run, ownership, histories, branches, imported, isUnplanned }: Evidence): Trespass[] {
  const anywhere = ownership.claimsAmong((owner) => owner !== ownership.dispatcher);
  const shared = ownership.claimsAmong(({ isolation }) => isolation === 'shared');
  const mergedIn = new Set(
    branches.filter(({ merged }) => merged).flatMap(({ changes }) => changes.map(({ path }) => path)),
  );
  const claimsNow = (id: string, path: string): boolean => {
    const owner = ownership.owner(id);
    return owner !== ownership.dispatcher ? anyReaches(owner.writes, path) : shared.holds(path) || mergedIn.has(path);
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
      ({ writer: { how, agent }, owners = [] }, n) =>
        n > 0 &&
        // An agent that is in no plan may write what nobody claims.
        !(isUnplanned(agent) && !owners.length) &&
        !isMending(how) &&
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
      const agents = claimsNow(agent.id, history.path) || agent.turn.workedOn.includes(history.path) ? [] : [agent.id];
      const kind = isStray(history, false) ? 'stray' : agents.length ? 'proven' : undefined;
      return kind
        ? { kind, path: history.path, agents, during: [], where: ` on ${code(agent.worktree?.branch ?? '')}` }
        : [];
    }),
  );
  return [
    ...histories
      .filter((history) => !run.plan.planFiles.includes(history.path) && hasChanged(history))
      .flatMap((history) => {
        const found = inSharedTree(history);
        return found ? { ...found, path: history.path, where: '' } : [];
      }),
    ...onBranches,
  ];
}

/** The changes that no claim covers, those with one cause together. */
export const trespassesIn = (evidence: Evidence): [Trespass, ...Trespass[]][] =>
  [
    ...Map.groupBy(
      findTrespasses(evidence),
      ({ kind, agents, during, where }) => `${kind} ${agents} ${during} ${where}`,
    ).values(),
  ] as [Trespass, ...Trespass[]][];
