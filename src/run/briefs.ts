import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type Brief, compile, provenance } from '../briefs/compile.ts';
import { WRAPPERS } from '../briefs/definitions.ts';
import type { BriefSetting, BriefTarget } from '../briefs/setting.ts';
import type { FrozenPlan } from '../plan/frozen.ts';
import type { Plan } from '../plan/plan.ts';
import { statOf } from '../repo/checkout.ts';
import { git, records } from '../repo/git.ts';
import type { Repo } from '../repo/repo.ts';
import { writeBriefs } from './brief-files.ts';

/** The subagent definitions that a run writes into the tree. */
export function definitionFiles(ids: readonly string[], target: BriefTarget): string[] {
  const { defaultDir, extension } = WRAPPERS[target];
  return target === 'markdown' ? [] : ids.map((id) => `${defaultDir}/${id}.${extension}`);
}

/** Writes the briefs into the run's directory, and for a harness its subagent definitions into the tree. */
export function writeRunBriefs(plan: Plan, repo: Repo, frozen: FrozenPlan, dir: string): void {
  const { target, root, base } = frozen;
  const allotments = frozen.agents.map(({ id, env, worktree, step }) => [
    id,
    { env, worktree: worktree && { ...worktree, base: `${base?.slice(0, 12)}`, merged: step > 0 } },
  ]);
  const outDir = target === 'markdown' ? undefined : WRAPPERS[target].defaultDir;
  const setting: BriefSetting = {
    target,
    outDir,
    runCommand: frozen.command,
    allotments: Object.fromEntries(allotments),
    submodules: repo.submodules,
  };
  const briefs = compile(plan, setting);
  const isAgents = ({ agent }: Brief): boolean => agent !== undefined;
  if (outDir) writeBriefs(briefs.filter(isAgents), `${root}/${outDir}`, { prune: false });

  const plain = outDir ? compile(plan, { ...setting, target: 'markdown' }) : briefs;
  mkdirSync(`${dir}/briefs`, { recursive: true });
  for (const { name, content } of [...plain.filter(isAgents), ...briefs.filter((brief) => !isAgents(brief))])
    writeFileSync(`${dir}/briefs/${name}`, content);
}

/** Takes the run's subagent definitions out of the tree again, unless someone has edited or committed them. */
export function removeDefinitions({ root, target, agents, retired }: FrozenPlan): void {
  const files = definitionFiles(
    [...agents, ...retired].map(({ id }) => id),
    target,
  ).filter((path) => statOf(`${root}/${path}`));
  const tracked = new Set(
    files.length ? records(git(root, ['ls-files', '-z', '--', WRAPPERS[target].defaultDir])) : [],
  );
  for (const path of files)
    if (!tracked.has(path) && provenance(readFileSync(`${root}/${path}`, 'utf8')) === 'compiled')
      rmSync(`${root}/${path}`);
}
