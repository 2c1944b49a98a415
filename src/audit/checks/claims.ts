import { anyHolds, anyReaches, isFileGlob } from '../../claims/glob.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { code, shellWord } from '../../core/quote.ts';
import { list } from '../../core/words.ts';
import { DISPATCHER } from '../../manifest/model.ts';
import { files } from '../../rules/support/wording.ts';
import { claimsOf, type Member } from '../../state/run.ts';
import type { Evidence } from '../evidence.ts';
import { firstContent, type History, hasChanged } from '../history.ts';
import { type AuditReport, atLine, type Check } from '../report.ts';

/** What editors, `sed -i`, `patch` and merges leave behind. */
const LEFTOVER =
  /(?:\.(?:bak|orig|rej|tmp|sw[op])|~|\.\w+(?:-e|'')|(?:^|\/)(?:sed[A-Za-z\d]{6}|nohup\.out|\.DS_Store))$/;

interface Trespass {
  rule: 'unclaimed-change' | 'stray-file';
  path: string;
  hands: string[];
  where: string;
  /** It has an owner, whose turn it was not. */
  outOfTurn?: boolean;
}

function trespass(history: History, hands: string[], claimed: boolean, named: boolean, where = ''): Trespass[] {
  const { path } = history;
  const isNew = !firstContent(history);
  const stray = isNew && !named && (LEFTOVER.test(path) || (!claimed && !hands.length));
  return stray || hands.length || !claimed
    ? [{ rule: stray ? 'stray-file' : 'unclaimed-change', path, hands, where }]
    : [];
}

function findTrespasses({ run, histories, branches }: Evidence): Trespass[] {
  const { dispatcher, afterwards, paperwork } = run.plan;
  const members = new Map([...run.agents, ...run.retired].map((agent) => [agent.id, agent]));
  const shared = [
    ...[...members.values()].filter(({ worktree }) => !worktree).flatMap(claimsOf),
    ...dispatcher,
    ...afterwards,
  ];
  const named = new Set(
    [...members.values()]
      .flatMap(claimsOf)
      .filter(({ glob }) => isFileGlob(glob))
      .map(({ glob }) => glob.base),
  );
  const patterns = shared.filter(({ glob }) => !isFileGlob(glob));
  const namedHere = new Set(shared.filter(({ glob }) => isFileGlob(glob)).map(({ glob }) => glob.base));
  const mergedIn = new Set(
    branches.filter(({ merged }) => merged).flatMap(({ changes }) => changes.map(({ path }) => path)),
  );
  const mayWrite = (agent: Member | undefined, path: string): boolean => !!agent && anyReaches(claimsOf(agent), path);

  const inSharedTree = histories
    .filter((history) => hasChanged(history) && !paperwork.includes(history.path))
    .flatMap((history): Trespass | Trespass[] => {
      const { path, states } = history;
      const claimed = namedHere.has(path) || mergedIn.has(path) || anyHolds(patterns, path);
      const hands = unique(states.flatMap(({ by, recovery }) => (by && !recovery ? by : []))).filter((by) =>
        by === DISPATCHER
          ? !claimed
          : !mayWrite(members.get(by), path) && !(members.get(by)?.worktree && mergedIn.has(path)),
      );
      if (
        claimed &&
        !hands.length &&
        !mergedIn.has(path) &&
        !anyHolds([...dispatcher, ...afterwards], path) &&
        states.some(({ unowned, by }) => unowned && !by)
      ) {
        return { rule: 'unclaimed-change', path, hands, where: '', outOfTurn: true };
      }
      return mergedIn.has(path) && !hands.length ? [] : trespass(history, hands, claimed, named.has(path));
    });
  const onBranches = branches.flatMap(({ agent, changes }) =>
    changes.filter(hasChanged).flatMap((history) => {
      const claimed = mayWrite(agent, history.path);
      return trespass(
        history,
        claimed ? [] : [agent.id],
        claimed,
        named.has(history.path),
        ` on ${code(agent.worktree?.branch ?? '')}`,
      );
    }),
  );
  return [...inSharedTree, ...onBranches];
}

export const claims: Check = (evidence) =>
  [
    ...groupBy(
      findTrespasses(evidence),
      ({ rule, hands, where, outOfTurn }) => `${rule} ${hands} ${where} ${outOfTurn}`,
    ).values(),
  ].map((group): AuditReport => {
    const { rule, hands, where, path, outOfTurn } = group[0] as Trespass;
    const paths = group.map((one) => one.path);
    const [they, them] = paths.length > 1 ? ['they', 'them'] : ['it', 'it'];
    const common = { rule, agents: hands, paths, location: atLine(path) };
    if (rule === 'stray-file') {
      return {
        ...common,
        message: `${files(paths)} appeared${where} during the run, and no claim calls for ${them}.`,
        help: `Delete ${them}, or ignore or commit ${them} if ${they} should stay.`,
      };
    }
    return {
      ...common,
      severity: outOfTurn || hands.join() === DISPATCHER ? 'warning' : undefined,
      message: hands.length
        ? `${list(hands.map(code))} changed ${files(paths)}${where} without a claim.`
        : `${files(paths)} changed ${outOfTurn ? 'before or after the owner’s turn' : `during the run, and nobody in this tree claims ${them}`}. No recorded call shows who did it.`,
      help: outOfTurn
        ? 'Read the change: no agent’s report covers it.'
        : `Compare with ${code(`${evidence.run.plan.command} run show ${hands.find((id) => id !== DISPATCHER) ?? evidence.run.agents.find(({ step }) => !step)?.id} ${shellWord(path)}`)}, and undo the change. To keep it, add ${them} to a claim in the manifest and run \`run start\` again.`,
    };
  });
