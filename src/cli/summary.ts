import { count } from '../base/words.ts';
import { planName } from '../formats/manifest.ts';
import { formatNamed } from '../formats/registry.ts';
import type { Plan } from '../plan/plan.ts';

export interface Summary {
  file: string;
  format: string;
  agents: number;
  claims: number;
  waves: number;
  finished: number;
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
  };
}

/** What was read, so that a misreading shows. */
export function describeSummary(
  { file, format, agents, claims, waves, finished }: Summary,
  showFile: (file: string) => string,
): string {
  const read = `${count(agents, 'agent')}, ${count(claims, 'claim')}, ${count(waves, 'wave')}${finished ? `; skipped ${count(finished, 'finished task')}` : ''}`;
  return `${showFile(file)}: ${agents || finished ? `${formatNamed(format)?.title}, ${read}` : 'not understood'}.`;
}
