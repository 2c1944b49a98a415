import { readFileSync } from 'node:fs';
import { fold } from '../../base/paths.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { dispatcherBriefOf, type FrozenManifest } from '../../plan/frozen.ts';
import { briefsNow, unlessReadOnly } from '../current-briefs.ts';
import type { RunOptions } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { openRun, requireMember } from '../state/run.ts';
import { manifestNamed } from './typed-paths.ts';

/** An agent's brief as it is now, or the dispatcher's of a plan, by default the first. Some harnesses read no file under .git. */
export function readBrief(id: string, { cwd = '.', plan }: RunOptions & { plan?: string } = {}): string {
  const run = openRun(cwd);
  const manifest = plan === undefined ? (run.plan.manifests[0] as FrozenManifest) : manifestNamed(run, plan, cwd);
  const agent = fold(id) === DISPATCHER ? undefined : requireMember(run, id);
  // With no hook, what an agent has left half done has not been recorded yet.
  if (agent?.turn.state === 'ready' && !agent.worktree) unlessReadOnly(() => observeTree(run));
  const [brief] = agent ? briefsNow(run, [agent], []) : briefsNow(run, [], [manifest]);
  const name = agent ? `${agent.id}.md` : dispatcherBriefOf(manifest);
  return brief?.content ?? readFileSync(`${run.dir}/briefs/${name}`, 'utf8');
}
