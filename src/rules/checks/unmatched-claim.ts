import { uniqueBy } from '../../base/collections.ts';
import { anyHolds, isFileGlob, matcher, matches, spellGlob } from '../../base/globs/glob.ts';
import { nearest } from '../../base/nearest.ts';
import { child, dirOf, nameOf } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import { classifyWording } from '../../formats/prose/task-wording.ts';
import type { Claim } from '../../ownership/owner.ts';
import type { Plan, PlannedAgent } from '../../plan/plan.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Report, Rule } from '../rule.ts';
import { ownAgents } from '../support/wording.ts';

/** The existing path that differs by a slip in some of its names. */
function respelt(path: string, repo: Repo): string | undefined {
  let found = '';
  for (const name of path.split('/')) {
    const meant = repo.kind(child(found, name)) ? name : nearest(name, repo.children(found), 2);
    if (!meant) return undefined;
    found = child(found, meant);
  }
  return found === path ? undefined : found;
}

function nearMiss({ glob }: Claim, repo: Repo): string | undefined {
  const slip = respelt(glob.base, repo);
  if (slip || !isFileGlob(glob)) return slip && spellGlob({ ...glob, base: slip });
  const moved = repo.files.filter((file) => file.endsWith(`/${nameOf(glob.base)}`));
  return moved.length === 1 ? moved[0] : nearest(glob.base, moved, 8);
}

/** What a claim on nothing would match, had it its extension, its directory, or no name of the repository before it. */
function misplaced({ glob, text }: Claim, agent: PlannedAgent, repo: Repo): string | undefined {
  const { base, rest } = glob;
  if (!base) return repo.files.some(matcher({ base, rest: `**/${rest}` })) ? `**/${rest}` : undefined;
  const inside = base.slice(base.indexOf('/') + 1);
  if (inside.includes('/') && !repo.kind(base.slice(0, base.indexOf('/'))) && repo.kind(inside) && !creates(agent))
    return child(inside, rest);
  if (rest !== '**' || /[/*]$/.test(text) || creates(agent)) return undefined;
  const named = repo.children(dirOf(base)).find((name) => name.startsWith(`${nameOf(base)}.`));
  return named && child(dirOf(base), named);
}

const CREATING = /\b(?:create|add|new|write|move|split|extract)\b/i;
const creates = ({ tasks }: PlannedAgent): boolean => tasks.some(({ text }) => CREATING.test(text.value));

/** A new file's name is often close to its neighbour's, so without a declared class only a clear slip counts. */
function isClearSlip(claim: Claim, meant: string | undefined, agent: PlannedAgent): boolean {
  const task = agent.tasks.find(({ claims }) => claims.includes(claim));
  if (!meant || !task || CREATING.test(task.text.value)) return false;
  const { op, evidence } = classifyWording(task.text.value);
  const distinct =
    dirOf(meant) !== dirOf(claim.glob.base)
      ? nameOf(meant) === nameOf(claim.glob.base)
      : /^\D{6,}\./.test(nameOf(meant));
  return op === 'targeted' && !!evidence && distinct;
}

function check(agent: PlannedAgent, plan: Plan, repo: Repo): Report[] {
  const typed = Map.groupBy(
    [...agent.writes, ...agent.reads].filter(({ via }) => via !== 'symbols' && via !== 'implied' && via !== 'grant'),
    ({ at }) => at,
  );
  return [...typed.values()].flatMap((claims) => {
    const [claim] = claims;
    if (!claim || claims.some(({ files }) => files.length)) return [];
    const { via, verdict, glob, text } = claim;
    const earlier = plan.agents.filter((other) => plan.order.before(other, agent)).flatMap((other) => other.writes);
    // An earlier agent may create it.
    if (
      anyHolds(earlier, glob.base) ||
      earlier.some((other) => !other.files.length && anyHolds(claims, other.glob.base))
    )
      return [];
    const isWritten = via === 'owns' || via === 'shares';
    const expected =
      via === 'reads' ||
      via === 'deletes' ||
      verdict.op === 'sweep' ||
      (verdict.op === 'targeted' && verdict.basis === 'declared' && isWritten);
    const meant =
      expected || (isWritten && isFileGlob(glob) && verdict.op !== 'read-only') ? nearMiss(claim, repo) : undefined;
    const slip = isWritten || via === 'tests' ? misplaced(claim, agent, repo) : undefined;
    if (!expected && !slip && !isClearSlip(claim, meant, agent)) return [];
    return [
      {
        message: `${code(agent.id)} ${via === 'owns' || via === 'tests' ? 'claims' : via} ${code(text)}, which ${isFileGlob(glob) ? 'does not exist' : 'matches no file'}.`,
        help:
          slip || meant
            ? `Did you mean ${code(slip || (meant as string))}?`
            : 'Check the spelling; claims are relative to the root of the repository. A task that creates files is `op: authoring`.',
        at: claim.at,
        agents: [agent.id],
        paths: [text],
      },
    ];
  });
}

/** A sweep with nothing to replace passes its grep-back without doing anything. */
function idleSweeps(agent: PlannedAgent, plan: Plan): Report[] {
  return uniqueBy(agent.tasks, ({ find }) => find).flatMap(({ op, find, claims }) => {
    if (op !== 'sweep' || !find || !claims.some(({ files }) => files.length)) return [];
    const excluded = claims.flatMap(({ except }) => except);
    // Where it occurs outside the claim, `sweep-misses-files` speaks. An earlier agent may yet write it.
    const occurs = plan.occurrences.get(find.value)?.some((path) => !excluded.some((glob) => matches(glob, path)));
    if (occurs || plan.agents.some((other) => other.writes.length && plan.order.before(other, agent))) return [];
    return {
      message: `${code(clip(find.value))} is in none of the files of ${code(agent.id)}, so the sweep has nothing to do.`,
      help: 'Check the spelling. `find` is literal text, and its case counts.',
      at: find.at,
      agents: [agent.id],
    };
  });
}

export const rule: Rule = {
  id: 'unmatched-claim',
  severity: 'warning',
  summary: 'A sweep’s pattern, a targeted file or a symbol matches nothing.',
  check: (plan, repo) => [
    ...ownAgents(plan).flatMap((agent) => [...check(agent, plan, repo), ...idleSweeps(agent, plan)]),
    ...plan.faults
      .filter(({ kind }) => kind === 'unknown-symbol')
      .map(({ holder, claim, detail }) => ({
        message: `${code(holder)} changes ${code(claim.value)}, but ${code(detail)} ${repo.kind(detail) ? 'has no such export' : 'does not exist'}, so the files that use it are not claimed.`,
        help: 'Write the path of the file that exports it, `#`, and its present name.',
        at: claim.at,
        agents: [holder],
        paths: [detail],
      })),
  ],
};
