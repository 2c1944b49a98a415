import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { sortedUnique } from '../base/collections.ts';
import { ToolError } from '../base/errors.ts';
import { readConfig } from '../base/read-config.ts';
import { createSource } from '../base/source.ts';
import { list } from '../base/words.ts';
import type { Manifest } from '../formats/manifest.ts';
import { isManifestName } from '../formats/native/format.ts';
import { readManifest } from '../formats/read.ts';
import { FORMATS, formatNamed } from '../formats/registry.ts';
import { EVERY_RULE } from '../generated/rules.ts';
import { loadConfig, planOf } from '../pipeline.ts';
import type { Plan } from '../plan/plan.ts';
import { statOf } from '../repo/checkout.ts';
import { readStaged, stagedFiles } from '../repo/git-repo.ts';
import type { Repo } from '../repo/repo.ts';
import { choice } from './arguments.ts';
import { displayName, type Input, readInputs } from './documents.ts';
import { type Opening, startOpening } from './opening.ts';

export interface LoadOptions {
  from?: string;
  config?: string;
  parallel?: boolean;
  staged?: boolean;
  together?: boolean;
}

export interface Loaded {
  /** With `together`: the ids that its author will have to change, since an earlier plan has them. */
  repeated?: string[];
  input: Input;
  plan: Plan;
}

/** People keep a manifest out of git, so one at the root counts even if it is ignored. */
async function findManifests({ root, repo }: Opening): Promise<string[]> {
  const atRoot = readdirSync(root).filter((name) => isManifestName(name) && statOf(`${root}/${name}`)?.isFile());
  return sortedUnique([...atRoot, ...(await repo).files.filter(isManifestName)]).map((file) => resolve(root, file));
}

async function findInputs(paths: string[], opening: Opening, staged: boolean): Promise<Input[]> {
  const { root } = opening;
  if (!staged) return (paths.length ? paths : await findManifests(opening)).flatMap((path) => readInputs(path, root));
  return (paths.length ? paths.map((path) => displayName(path, root)) : stagedFiles(root).filter(isManifestName)).map(
    (file) => {
      const content = readStaged(root, file);
      if (content === undefined) throw new ToolError(`${file} is not in the index. Stage it, or leave out --staged.`);
      return { documents: [{ file, content }], folder: false };
    },
  );
}

/** Reads the plans at some paths, or else the repository's manifests. Git lists the tree meanwhile. */
export async function loadPlans(paths: string[], options: LoadOptions): Promise<{ repo: Repo; loaded: Loaded[] }> {
  const from =
    options.from === undefined
      ? undefined
      : choice(
          '--from',
          formatNamed(options.from)?.name ?? options.from,
          FORMATS.map(({ name }) => name),
        );
  const opening = startOpening(paths, options.staged ?? false);
  const read: [Input, Manifest][] = [];
  for (const input of await findInputs(paths, opening, options.staged ?? false)) {
    read.push([input, await readManifest(input.documents, { from, folder: input.folder })]);
  }
  const repo = await opening.repo;
  const ruleIds = EVERY_RULE.map(({ id }) => id);
  const config = options.config
    ? await readConfig(createSource(options.config, readFileSync(options.config, 'utf8')), ruleIds)
    : await loadConfig(repo);

  const loaded: Loaded[] = [];
  for (const [input, manifest] of read)
    loaded.push({ input, plan: await planOf(manifest, repo, config, options.parallel) });
  if (!options.together) return { repo, loaded };
  const { buildTogether } = await import('../plan/together.ts');
  const plans = await buildTogether(
    loaded.map(({ plan }) => plan.manifest),
    repo,
    config,
  );
  return {
    repo,
    loaded: loaded.map(({ input, plan: alone }, n) => {
      const plan = plans[n] as Plan;
      return {
        input,
        plan,
        repeated: plan.manifest.traits.ourKeys ? [...alone.byId.keys()].filter((id) => !plan.byId.has(id)) : [],
      };
    }),
  };
}

export const NO_MANIFEST =
  'found no dispatch.md, .yaml or .json in this repository. Name a plan, or start one with `lint-briefs init`.';

export async function loadOnePlan(paths: string[], options: LoadOptions): Promise<Loaded & { repo: Repo }> {
  const { repo, loaded } = await loadPlans(paths, options);
  const [only] = loaded;
  if (!only) throw new ToolError(NO_MANIFEST);
  if (loaded.length > 1)
    throw new ToolError(
      `this command takes one plan. Name one of ${list(
        loaded.map(({ plan }) => plan.manifest.at.source.file),
        5,
        'or',
      )}.`,
    );
  return { ...only, repo };
}
