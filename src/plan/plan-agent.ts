import { isFileGlob } from '../base/globs/glob.ts';
import { type Agent, hasOwnDatabase, type Manifest, planName, type Task } from '../formats/manifest.ts';
import { OPS } from '../formats/ops.ts';
import type { ClaimReader } from '../ownership/claims/reader.ts';
import { numberTakenBy } from '../ownership/conflicts/numbers.ts';
import type { Claim } from '../ownership/owner.ts';
import type { Repo } from '../repo/repo.ts';
import { type ClassEvidence, classify, mostHazardous } from './classify.ts';
import type { CommandReader } from './command-reader.ts';
import type { PlannedAgent, PlannedCommand, PlannedTask } from './plan.ts';
import { resourcesOf } from './resources.ts';

export interface Readers {
  repo: Repo;
  claims: ClaimReader;
  commands: CommandReader | undefined;
}

export const addsFiles = ({ op, text }: PlannedTask): boolean =>
  op === 'authoring' || /\b(?:add|create|write|new)\b/i.test(text.value);

/** Expands an agent's claims, reads its commands, and classes its tasks. */
export function planAgent(spec: Agent, index: number, manifest: Manifest, readers: Readers): PlannedAgent {
  const id = spec.id.value;
  const isolation = spec.isolation?.value ?? manifest.isolation?.value ?? 'shared';
  const owns = readers.claims.read(id, 'owns', spec.owns);
  const shares = readers.claims.read(id, 'shares', spec.shares);
  const deletes = readers.claims.read(id, 'deletes', spec.deletes);
  const tests = readers.claims.read(id, 'tests', spec.tests);
  const reads = readers.claims.read(id, 'reads', spec.reads);
  const ownCommands = readers.commands?.listed(spec.run, id, isolation) ?? [];

  function planTask(task: Task): PlannedTask {
    const own = readers.claims.read(id, 'owns', task.owns, spec.owns);
    // What is said of the agent holds for each task that has no claim of its own.
    const inherits = !task.owns.length || (spec.tasks.length === 1 && !spec.owns.length);
    const claims = task.owns.length ? own : [...owns, ...deletes, ...(owns.length ? [] : [...shares, ...tests])];
    const found: PlannedCommand[] = [
      ...(readers.commands?.listed(task.run, id, isolation) ?? []),
      ...(readers.commands?.inProse(task, id, isolation) ?? []),
    ];
    const commands = [...(inherits ? ownCommands : []), ...found];
    const find = task.find ?? (inherits ? spec.find : undefined);
    const op = task.op ?? spec.op;
    const named = claims.filter(({ glob }) => isFileGlob(glob));
    const evidence: ClassEvidence = {
      text: task.text.value,
      declared: op?.value,
      find: !!find,
      symbols: inherits && spec.symbols.length > 0,
      deletes: inherits && deletes.length > 0,
      reads: spec.reads.length > 0,
      existing: named.flatMap(({ files }) => files),
      created: named.filter(({ files }) => !files.length).map(({ glob }) => glob.base),
      patterns: claims.filter(({ glob }) => !isFileGlob(glob)).map(({ files }) => ({ matches: files.length })),
      ...readers.commands?.evidenceOf(commands, claims, id, isolation),
    };
    const replace = task.replace ?? (task.find && spec.find ? undefined : spec.replace);
    return { ...classify(evidence), text: task.text, evidence, declaredAt: op?.at, find, replace, claims, commands };
  }

  const tasks = spec.tasks.map(planTask);
  // The agent's own keys may be left over when every task has a claim of its own.
  const spare = spec.tasks.length > 0 && spec.tasks.every((task) => task.owns.length) && spec.owns.length > 0;
  if (spare && (spec.find || spec.symbols.length)) {
    const text = { value: 'Make the replacement in the files that you own.', at: spec.id.at };
    tasks.push(planTask({ text, owns: [], run: [] }));
  }
  const mildestFirst = tasks.toSorted((a, b) => OPS.indexOf(b.op) - OPS.indexOf(a.op));
  for (const { op, reason, basis, claims } of mildestFirst)
    for (const claim of claims) claim.verdict = { op, reason, basis };

  const writes = [
    ...new Set<Claim>([...owns, ...shares, ...deletes, ...tests, ...tasks.flatMap((task) => task.claims)]),
  ];
  const unclaimedSweep = tasks.find((task) => task.op === 'sweep' && !task.claims.length && !task.evidence.symbols);
  if (
    unclaimedSweep &&
    manifest.traits.exactClaims &&
    !spec.owns.length &&
    !spec.tasks.some((task) => task.owns.length)
  ) {
    const everything = readers.claims.read(id, 'implied', [{ value: '**', at: spec.id.at }]);
    for (const claim of everything) writes.push({ ...claim, verdict: unclaimedSweep });
  }
  const commands = [...new Set([...ownCommands, ...tasks.flatMap((task) => task.commands)])];
  for (const claim of writes.filter(({ via }) => via === 'owns' || via === 'shares')) {
    const adds = !!claim.glob.rest && tasks.some((task) => task.claims.includes(claim) && addsFiles(task));
    claim.takes = numberTakenBy(claim, adds, readers.repo);
  }
  const agent: PlannedAgent = {
    id,
    index,
    plan: planName(manifest),
    after: spec.after.map(({ value }) => value),
    wave: spec.wave?.value,
    ownDatabase: hasOwnDatabase(spec),
    allow: spec.allow.map(({ rule }) => rule.value),
    resources: [],
    at: spec.id.at,
    spec,
    op: mostHazardous(tasks.map((task) => task.op)),
    isolation,
    tasks,
    writes,
    reads,
    commands,
    files: [],
    tests: [],
  };
  return { ...agent, resources: resourcesOf(agent, readers.repo) };
}
