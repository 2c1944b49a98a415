import { isFileGlob } from '../base/globs/glob.ts';
import type { Agent, Manifest, Task } from '../formats/manifest.ts';
import { OPS } from '../formats/ops.ts';
import type { ClaimReader } from '../ownership/claims/reader.ts';
import { classify, type Evidence, mostHazardous } from './classify.ts';
import type { CommandReader } from './command-reader.ts';
import type { Claim, PlannedAgent, PlannedCommand, PlannedTask } from './plan.ts';

export interface Readers {
  claims: ClaimReader;
  commands: CommandReader | undefined;
}

/** Expands an agent's claims, reads its commands, and classes its tasks. */
export function planAgent(spec: Agent, index: number, manifest: Manifest, readers: Readers): PlannedAgent {
  const id = spec.id.value;
  const isolation = spec.isolation?.value ?? manifest.isolation?.value ?? 'shared';
  const owns = readers.claims.read(id, 'owns', spec.owns);
  const deletes = readers.claims.read(id, 'deletes', spec.deletes);
  const tests = readers.claims.read(id, 'tests', spec.tests);
  const reads = readers.claims.read(id, 'reads', spec.reads);
  const ownCommands = readers.commands?.listed(spec.run, id, isolation) ?? [];

  function planTask(task: Task): PlannedTask {
    const own = readers.claims.read(id, 'owns', task.owns, spec.owns);
    // What is said of the agent holds for each task that has no claim of its own.
    const inherits = !task.owns.length || (spec.tasks.length === 1 && !spec.owns.length);
    const claims = task.owns.length ? own : [...owns, ...deletes, ...(owns.length ? [] : tests)];
    const found: PlannedCommand[] = [
      ...(readers.commands?.listed(task.run, id, isolation) ?? []),
      ...(readers.commands?.inProse(task, id, isolation) ?? []),
    ];
    const commands = [...(inherits ? ownCommands : []), ...found];
    const find = task.find ?? (inherits ? spec.find : undefined);
    const op = task.op ?? spec.op;
    const named = claims.filter(({ glob }) => isFileGlob(glob));
    const evidence: Evidence = {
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

  const writes = [...new Set<Claim>([...owns, ...deletes, ...tests, ...tasks.flatMap((task) => task.claims)])];
  const unclaimedSweep = tasks.find((task) => task.op === 'sweep' && !task.claims.length && !task.evidence.symbols);
  if (
    unclaimedSweep &&
    manifest.origin === 'own' &&
    !spec.owns.length &&
    !spec.tasks.some((task) => task.owns.length)
  ) {
    const everything = readers.claims.read(id, 'implied', [{ value: '**', at: spec.id.at }]);
    for (const claim of everything) writes.push({ ...claim, verdict: unclaimedSweep });
  }
  const commands = [...new Set([...ownCommands, ...tasks.flatMap((task) => task.commands)])];
  return {
    id,
    index,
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
}
