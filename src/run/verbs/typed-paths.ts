import { lstatSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { type Problem, ToolError } from '../../base/errors.ts';
import { below, forwardSlashes, isWithin } from '../../base/paths.ts';
import { placeIn } from '../../base/source.ts';
import { list } from '../../base/words.ts';
import { type ClaimFault, createClaimReader } from '../../ownership/claims/reader.ts';
import type { Claim } from '../../ownership/owner.ts';
import type { FrozenManifest } from '../../plan/frozen.ts';
import { realPath, statOf } from '../../repo/checkout.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Recorded } from '../state/run.ts';

const isLinkedFile = (path: string): boolean =>
  !statOf(path)?.isDirectory() &&
  !!statOf(dirname(path))?.isDirectory() &&
  !!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();

/** A typed path as the repository knows it, whichever of the run's trees it was typed in. */
export function repositoryPath(run: Recorded, typed: string, cwd: string): string {
  const trees = [...run.agents.flatMap(({ worktree }) => worktree?.dir ?? []), run.plan.root];
  const path = forwardSlashes(typed.trim());
  const here = realPath(resolve(cwd));
  const tree = trees.find((dir) => isWithin(dir, here)) ?? run.plan.root;
  const fromHere = resolve(isWithin(tree, here) ? here : tree, path);
  // Briefs give paths from the root, and an agent's shell may be anywhere below it.
  const meant =
    statOf(fromHere) ||
    path.startsWith('../') ||
    (path.includes('/') && statOf(dirname(fromHere)) && !statOf(resolve(tree, path))) ||
    !statOf(resolve(tree, path.replace(/\/[^/]*$/, '')))
      ? fromHere
      : resolve(tree, path);
  // A symlink is a file of its own to git.
  const real = isLinkedFile(meant) ? `${realPath(dirname(meant))}/${basename(meant)}` : realPath(meant);
  const holder = trees.find((dir) => isWithin(dir, real));
  if (!holder) throw new ToolError(`${typed} is outside the repository.`);
  return below(holder, real) + (path.endsWith('/') && real !== holder ? '/' : '');
}

/** Paths of the repository as claims, with the first reason why one of them is none. */
export function typedClaims(
  run: Recorded,
  holder: string,
  paths: string[],
  repo: Repo,
): { claims: Claim[]; fault?: ClaimFault; problem?: Problem } {
  const reader = createClaimReader(repo, new Set(run.plan.planFiles));
  const typed = paths.map((value) => ({ value, at: placeIn({ file: '', text: value }, 0, value.length) }));
  const claims = reader.read(holder, 'grant', typed);
  return { claims, fault: reader.faults[0], problem: reader.problems[0] };
}

/** The plan of a run that a typed path names. */
export function manifestNamed(run: Recorded, typed: string, cwd: string): FrozenManifest {
  const { manifests } = run.plan;
  const named = (wanted: string): FrozenManifest | undefined => manifests.find(({ name }) => name === wanted);
  const found =
    (statOf(resolve(cwd, typed)) && named(repositoryPath(run, typed, cwd).replace(/\/$/, ''))) || named(typed);
  if (!found)
    throw new ToolError(
      `${typed} is no plan of this run, which has ${list(
        manifests.map(({ name }) => name),
        12,
      )}.`,
    );
  return found;
}
