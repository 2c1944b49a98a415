import { addTo, unique } from '../../base/collections.ts';
import { comparableLines } from '../../ledger/lines.ts';
import { differ, type FileHistory, type State } from '../../ledger/states.ts';
import { answerableFor } from './authors.ts';
import type { Evidence } from './evidence.ts';

/** For each agent, the files that it left different from how it found them. */
export interface Changes {
  sure: Map<string, string[]>;
  /** Also those in which the record cannot tell its changes from those of another who shares the file. */
  possible: Map<string, string[]>;
}

/** Whether some steps of a file's history add up to anything, whatever others did between them. */
function leavesChange({ states }: FileHistory, steps: number[]): boolean {
  const [first = 0, last = 0] = [steps[0], steps.at(-1)];
  if (!differ(states[first - 1], states[last])) return false;
  if (last - first < steps.length || states.some(({ unkept }) => unkept)) return true;
  const balance = new Map<string, number>();
  const count = (state: State | undefined, sign: number): void => {
    for (const line of comparableLines(state?.content() ?? null)) balance.set(line, (balance.get(line) ?? 0) + sign);
  };
  for (const n of steps) {
    count(states[n - 1], -1);
    count(states[n], 1);
  }
  return [...balance.values()].some(Boolean);
}

/** The owners of a shared file who may have made a change that nobody answers for. */
function suspectsOf(state: State): string[] {
  const { writer, owners = [], position } = state;
  if (position < 0 || writer.how === 'recovery' || answerableFor(state)) return [];
  return writer.agent && owners.includes(writer.agent) ? [writer.agent] : owners;
}

export function changesByAgent({ run, histories, branches }: Evidence): Changes {
  const changes: Changes = { sure: new Map(), possible: new Map() };
  const isolated = new Set(run.agents.filter(({ worktree }) => worktree).map(({ id }) => id));
  const inSharedTree = new Set(histories);
  for (const history of [...histories, ...branches.flatMap((branch) => branch.changes)]) {
    const authors = history.states.map(answerableFor);
    const stepsOf = (id: string): number[] => [...authors.keys()].filter((n) => authors[n] === id);
    const sure = unique(authors.flatMap((id) => id ?? [])).filter(
      (id) => id && !(isolated.has(id) && inSharedTree.has(history)) && leavesChange(history, stepsOf(id)),
    );
    for (const id of sure) addTo(changes.sure, id, history.path);
    for (const id of unique([...sure, ...history.states.flatMap(suspectsOf)]))
      addTo(changes.possible, id, history.path);
  }
  return changes;
}
