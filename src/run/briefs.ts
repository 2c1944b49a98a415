import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { unique } from '../base/collections.ts';
import { errorCode, ToolError } from '../base/errors.ts';
import { dirOf } from '../base/paths.ts';
import { type Brief, compile, fillIn, outline, provenance } from '../briefs/compile.ts';
import { type BriefTarget, definitionsFor, PLAIN_TARGET } from '../briefs/definitions.ts';
import { outlineDispatcher } from '../briefs/dispatcher-brief.ts';
import type { BriefSetting } from '../briefs/setting.ts';
import { planName } from '../formats/manifest.ts';
import {
  dispatcherBriefOf,
  type FrozenAgent,
  type FrozenManifest,
  type FrozenPlan,
  manifestOf,
} from '../plan/frozen.ts';
import type { Plan } from '../plan/plan.ts';
import { statOf } from '../repo/checkout.ts';
import { git, records } from '../repo/git.ts';
import type { Repo } from '../repo/repo.ts';
import { writeBriefs } from './brief-files.ts';
import { saveOutline } from './state/outlines.ts';

/** The subagent definitions that a run writes into the tree. */
export function definitionFiles(ids: readonly string[], target: BriefTarget): string[] {
  const { dir, extension } = definitionsFor(target);
  return target === PLAIN_TARGET ? [] : ids.map((id) => `${dir}/${id}.${extension}`);
}

/** Writes the briefs into the run's directory, and for a harness its subagent definitions into the tree. */
export function writeRunBriefs(plan: Plan, repo: Repo, frozen: FrozenPlan, dir: string): void {
  const { root } = frozen;
  const manifest = frozen.manifests.find(({ name }) => name === planName(plan.manifest)) as FrozenManifest;
  const { target, base } = manifest;
  const allotments = frozen.agents.map(({ id, env, worktree, step }) => [
    id,
    { env, worktree: worktree && { ...worktree, base: `${base?.slice(0, 12)}`, merged: step > 0 } },
  ]);
  const outDir = target === PLAIN_TARGET ? undefined : definitionsFor(target).dir;
  const setting: BriefSetting = {
    target,
    outDir,
    runCommand: frozen.command,
    runPlan: planName(plan.manifest),
    root,
    allotments: Object.fromEntries(allotments),
    submodules: repo.submodules,
  };
  const isAgents = ({ agent }: Brief): boolean => agent !== undefined;
  try {
    if (outDir) writeBriefs(compile(plan, setting).filter(isAgents), `${root}/${outDir}`, { prune: false });
  } catch (error) {
    if (errorCode(error) !== 'EROFS') throw error;
    throw new ToolError(
      `${outDir} cannot be written from here, as happens in a sandbox. Start the run without --target: its briefs need no definitions.`,
    );
  }

  const plain = { ...setting, target: PLAIN_TARGET };
  const outlines = outline(plan, plain);
  // The dispatcher is told of the definitions.
  if (outDir) outlines.dispatcher = outlineDispatcher(plan, setting);
  const lead = dispatcherBriefOf(manifest);
  mkdirSync(`${dir}/briefs`, { recursive: true });
  for (const brief of fillIn(outlines, plan, plain))
    writeFileSync(`${dir}/briefs/${isAgents(brief) ? brief.name : lead}`, brief.content);
  for (const one of outlines.agents) saveOutline(dir, `${one.id}.md`, one);
  saveOutline(dir, lead, outlines.dispatcher);
}

/** Takes some agents' subagent definitions out of the tree again, unless someone has edited or committed them. */
export function removeDefinitions(plan: FrozenPlan, agents: readonly FrozenAgent[]): void {
  const { root } = plan;
  const files = agents
    .flatMap((agent) => definitionFiles([agent.id], manifestOf(plan, agent).target))
    .filter((path) => statOf(`${root}/${path}`));
  const tracked = new Set(
    files.length ? records(git(root, ['ls-files', '-z', '--', ...unique(files.map(dirOf))])) : [],
  );
  for (const path of files)
    if (!tracked.has(path) && provenance(readFileSync(`${root}/${path}`, 'utf8')) === 'compiled')
      rmSync(`${root}/${path}`);
}
