import { ToolError } from '../../base/errors.ts';
import { code } from '../../base/quote.ts';
import { count } from '../../base/words.ts';
import type { Agent, Manifest } from '../../formats/manifest.ts';
import { applyEdits, editsFor } from '../../formats/native/splice.ts';
import { readManifest } from '../../formats/read.ts';
import { conflictsOf } from '../../ownership/conflicts/conflict.ts';
import { buildPlan } from '../../plan/build.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Repo } from '../../repo/repo.ts';
import { runRules } from '../lint.ts';
import { type LintResult, toResult } from '../settings.ts';
import { type Addition, additionsFor } from './remedies.ts';

export interface FixResult extends LintResult {
  /** The mended manifest; the original if there was nothing to do. */
  text: string;
  plan: Plan;
  /** What changed, and what that cost, as sentences. */
  changes: string[];
}

/** Ordering agents can hand them tests, which can meet a sweep in turn; that settles within a round or two. */
const MOST_ROUNDS = 5;
const KEYS = ['after', 'tests'] as const;

/** What a manifest says, without where it says it. */
const meaning = (value: unknown): string =>
  JSON.stringify(value, (key, inner) => (['at', 'syntax', 'sources'].includes(key) ? undefined : inner));

async function applyAdditions(text: string, manifest: Manifest, additions: Addition[]): Promise<[string, Manifest]> {
  const { format, at } = manifest;
  const shift = text.length - at.source.text.length;
  const read = (content: string): Promise<Manifest> =>
    readManifest({ file: at.source.file, content }, { from: format });
  const byAgent = Map.groupBy(additions, ({ agent }) => agent.index);
  const addedTo = (index: number, key: string): string[] =>
    (byAgent.get(index) ?? []).filter((one) => one.key === key).map(({ value }) => value);
  const wanted = (index: number, key: (typeof KEYS)[number]): string[] => [
    ...(manifest.agents[index]?.[key] ?? []).map(({ value }) => value),
    ...addedTo(index, key),
  ];
  const wrongKeys = (agent: Agent, index: number): (typeof KEYS)[number][] =>
    KEYS.filter((key) => `${agent[key].map(({ value }) => value).sort()}` !== `${wanted(index, key).sort()}`);

  const edits = manifest.agents.flatMap(({ syntax }, index) =>
    KEYS.flatMap((key) =>
      syntax && addedTo(index, key).length ? editsFor(syntax, format, key, addedTo(index, key)) : [],
    ),
  );
  let mended = applyEdits(text, edits, shift);
  let result = await read(mended);
  // Through a YAML anchor, an addition may have reached other agents. They get their old values spelt out.
  const pins = result.agents.flatMap((agent, index) =>
    wrongKeys(agent, index).flatMap((key) =>
      agent.syntax ? editsFor(agent.syntax, format, key, wanted(index, key), true) : [],
    ),
  );
  if (pins.length) {
    mended = applyEdits(mended, pins, shift);
    result = await read(mended);
  }
  const rest = (one: Manifest): string =>
    meaning({ ...one, agents: one.agents.map((agent) => ({ ...agent, after: [], tests: [] })) });
  if (rest(result) !== rest(manifest) || result.agents.some((agent, index) => wrongKeys(agent, index).length)) {
    const todo = additions
      .slice(0, 10)
      .map(({ agent, key, value }) => `${code(`${key}: ${value}`)} to ${code(agent.id)}`);
    throw new ToolError(
      `${at.source.file} cannot be edited without changing its meaning elsewhere, so it was left alone. Add ${todo.join(', ')} by hand.`,
    );
  }
  return [mended, result];
}

/** Names the file, if there is one, that alone makes most agents take turns. */
function bottleneck({ conflicts, agents }: Plan): string[] {
  const [widest] = conflictsOf(conflicts, 'write')
    .filter(({ evidence }) => evidence === 'file')
    .sort((a, b) => b.agents.length - a.agents.length);
  if (!widest || widest.agents.length < 3 || widest.agents.length * 2 <= agents.length) return [];
  const file = code(widest.paths[0] ?? '');
  return [
    `${file} alone makes ${widest.agents.length} of ${agents.length} agents take turns. Move it from their claims to \`dispatcher.afterwards\`, and they need not.`,
  ];
}

/** Adds the `after` links and test assignments that clear a plan's errors. `text` is the manifest as it was saved. */
export async function fix(original: Plan, text: string, repo: Repo): Promise<FixResult> {
  let [plan, mended] = [original, text];
  const changes: string[] = [];
  let reports = runRules(plan, repo);
  const mendable =
    plan.manifest.traits.ourKeys && !plan.problems.length && !plan.order.cycles.length && !plan.order.unknown.length;
  for (let round = 0; mendable && round < MOST_ROUNDS; round += 1) {
    const additions = additionsFor(
      plan,
      reports.filter(({ severity }) => severity === 'error'),
    );
    if (!additions.length) break;
    const [next, manifest] = await applyAdditions(mended, plan.manifest, additions);
    for (const { agent, key, value, reason } of additions)
      changes.push(
        `${code(agent.id)} ${key === 'after' ? 'now comes after' : 'now owns the test'} ${code(value)} (${reason}).`,
      );
    [mended, plan] = [next, await buildPlan(manifest, repo, plan.config)];
    reports = runRules(plan, repo);
  }
  if (changes.length) {
    const [before, after] = [original.order.waves.length, plan.order.waves.length];
    changes.push(
      before === after
        ? `That costs nothing: still ${count(after, 'wave')}.`
        : `That makes ${count(after, 'wave')}, from ${before}.`,
      ...bottleneck(original),
    );
  }
  return { text: mended, plan, changes, ...toResult(reports) };
}
