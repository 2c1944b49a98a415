import { narrow, type Place } from '../base/source.ts';
import { changedNames } from '../formats/prose/changed-names.ts';
import { openImports } from '../languages/imports.ts';
import { type Claimant, isSweep } from '../ownership/owner.ts';
import type { Ownership } from '../ownership/ownership.ts';
import type { Repo } from '../repo/repo.ts';
import type { PlannedAgent } from './plan.ts';

/** An export that a task says it will change, and its uses in the files of agents who run meanwhile. */
export interface ChangedExport {
  agent: PlannedAgent;
  file: string;
  name: string;
  /** Where the task names it. */
  at: Place;
  uses: { agent: Claimant; file: string; at: Place }[];
}

/** Those under `symbols` are left out, since their users are claimed. */
export async function findChangedExports(
  agents: PlannedAgent[],
  ownership: Ownership<Claimant>,
  repo: Repo,
): Promise<ChangedExport[]> {
  const candidates = agents.flatMap((agent) =>
    agent.tasks.flatMap(({ text, claims }) => {
      const files = claims.filter(({ via }) => via === 'owns' || via === 'shares').flatMap((claim) => claim.files);
      return changedNames(text.value)
        .filter((name) => !agent.spec.symbols.some(({ value }) => value.endsWith(`#${name}`)))
        .flatMap((name) =>
          files
            .filter((file) => repo.read(file)?.includes(name.slice(name.lastIndexOf('.') + 1)))
            .map((file) => ({ agent, file, name, at: narrow(text.at, name) })),
        );
    }),
  );
  const imports = await openImports(
    repo,
    candidates.map(({ file }) => file),
  );
  return candidates
    .filter(({ file, name }) => imports.defines(file).includes(name))
    .map((change) => {
      const linksFrom = imports.linksTo((file) => file === change.file);
      const useIn = (agent: Claimant, file: string): ChangedExport['uses'] =>
        linksFrom(file)
          .filter(({ names }) => names.includes(change.name))
          .slice(0, 1)
          .map(({ at }) => ({ agent, file, at }));
      // A file that both have is an overlap already.
      const uses = ownership.agents
        .filter((other) => ownership.concurrent(change.agent, other))
        .flatMap((other) =>
          other.writes
            .flatMap((claim) => (isSweep(claim) ? [] : claim.files))
            .filter((file) => !change.agent.files.includes(file))
            .flatMap((file) => useIn(other, file)),
        );
      return { ...change, uses };
    })
    .filter(({ uses }) => uses.length);
}
