import { dirOf, nameOf, stemOf } from '../base/paths.ts';
import { narrow, type Place } from '../base/source.ts';
import { changedNames } from '../formats/prose/changed-names.ts';
import { openImports } from '../languages/imports.ts';
import { lastName, plainSymbol } from '../languages/symbol-names.ts';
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

/** A task may put the module or the package before a name. In Java, the file's name is that of its class. */
function nameIn(file: string, written: string): string {
  const parts = plainSymbol(written).split('.');
  const modules = [nameOf(dirOf(file)), stemOf(file)].filter((one) => !/^[A-Z]/.test(one));
  return parts.slice(parts.slice(0, -1).findLastIndex((part) => modules.includes(part)) + 1).join('.');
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
        .filter((written) => !agent.spec.symbols.some(({ value }) => value.endsWith(`#${written}`)))
        .flatMap((written) =>
          files
            .filter((file) => repo.read(file)?.includes(lastName(plainSymbol(written))))
            .map((file) => ({ agent, file, name: nameIn(file, written), at: narrow(text.at, written) })),
        );
    }),
  );
  const imports = await openImports(
    repo,
    candidates.map(({ file }) => file),
  );
  return candidates
    .map((change) => {
      const findUse = imports.usesOf(change.file, change.name);
      function useIn(agent: Claimant, file: string): ChangedExport['uses'] {
        const at = findUse(file);
        return at ? [{ agent, file, at }] : [];
      }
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
