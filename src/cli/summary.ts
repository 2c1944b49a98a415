import { sortedUnique } from '../base/collections.ts';
import { count, list } from '../base/words.ts';
import { planName } from '../formats/manifest.ts';
import { formatNamed } from '../formats/registry.ts';
import { languageOf } from '../languages/registry.ts';
import type { Plan } from '../plan/plan.ts';

export interface Summary {
  file: string;
  format: string;
  agents: number;
  claims: number;
  waves: number;
  finished: number;
  /** The languages of claimed files whose imports are not read. */
  unparsed: string[];
}

export function summarise({ manifest, agents, order }: Plan): Summary {
  const claims = manifest.agents
    .flatMap((agent) => [
      agent.owns,
      agent.shares,
      agent.tests,
      agent.reads,
      agent.deletes,
      agent.symbols,
      ...agent.tasks.map(({ owns }) => owns),
    ])
    .flat();
  return {
    file: planName(manifest),
    format: manifest.format,
    agents: agents.length,
    claims: claims.length,
    waves: order.waves.length,
    finished: manifest.finished,
    unparsed: sortedUnique(
      [...new Set(agents.flatMap(({ files }) => files.map(languageOf)))].flatMap((one) =>
        one && !one.imports ? one.name : [],
      ),
    ),
  };
}

/** What was read, so that a misreading shows. */
export function describeSummary(
  { file, format, agents, claims, waves, finished, unparsed }: Summary,
  showFile: (file: string) => string,
): string {
  const read = `${count(agents, 'agent')}, ${count(claims, 'claim')}, ${count(waves, 'wave')}${finished ? `; skipped ${count(finished, 'finished task')}` : ''}`;
  const limit = unparsed.length
    ? ` Imports are not read in ${list(unparsed, 6, 'or')}, where tests are matched by name alone.`
    : '';
  return `${showFile(file)}: ${agents || finished ? `${formatNamed(format)?.title}, ${read}` : 'not understood'}.${limit}`;
}
