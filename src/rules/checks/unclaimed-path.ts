import { uniqueBy } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { readMarkdown } from '../../base/markdown/read.ts';
import { isAbsolute, looksLikeFile } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { narrow, type Text } from '../../base/source.ts';
import { pathsIn } from '../../formats/prose/paths.ts';
import { formatNamed } from '../../formats/registry.ts';
import type { Plan, PlannedAgent } from '../../plan/plan.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Rule } from '../rule.ts';
import { files, MOST_RELATED } from '../support/wording.ts';

/** The files that an agent's text tells it to change. */
function toldToChange({ tasks }: PlannedAgent, repo: Repo): Text[] {
  return tasks.flatMap(({ text }) => {
    if (!pathsIn(text.value).length) return [];
    const prose = readMarkdown(text.value)
      .lines.filter(({ kind }) => kind === 'text')
      .map((line) => line.text)
      .join('\n');
    // Code to write is often a path too, so a name must be one that the tree has or could have.
    return pathsIn(prose)
      .filter(({ role, path }) => role === 'changed' && looksLikeFile(path) && !/[*?{]/.test(path) && !isAbsolute(path))
      .filter(({ path }) => repo.kind(path.replace(/^\.\//, '')) || (path.includes('/') && !path.startsWith('.')))
      .map(({ path }) => ({ value: path.replace(/^\.\//, ''), at: narrow(text.at, path) }));
  });
}

function unclaimed(agent: PlannedAgent, plan: Plan, repo: Repo): Text[] {
  const mentioned = plan.manifest.traits.exactClaims ? toldToChange(agent, repo) : (agent.spec.mentions ?? []);
  if (!mentioned.length || (!agent.writes.length && agent.op !== 'read-only')) return [];
  const isOwn = (path: string): boolean =>
    anyHolds(agent.writes, path) ||
    [...agent.files, ...agent.tests].some((file) => `/${file}`.endsWith(`/${path}`) || file.startsWith(path));
  return uniqueBy(mentioned, ({ value }) => value).filter(
    ({ value }) => !isOwn(value) && !(!repo.kind(value) && plan.manifest.traits.exactClaims && repo.ignored(value)),
  );
}

export const rule: Rule = {
  id: 'unclaimed-path',
  severity: 'warning',
  summary: 'The text tells an agent to change a file outside its claim.',
  check: (plan, repo) =>
    plan.agents.flatMap((agent) => {
      const [first, ...rest] = unclaimed(agent, plan, repo);
      if (!first) return [];
      const paths = [first, ...rest].map(({ value }) => value);
      return {
        message: `The text of ${code(agent.id)} has it change ${files(paths)}, outside its claim.`,
        help: `Add ${paths.length > 1 ? 'them' : 'it'} to ${code(formatNamed(plan.manifest.format)?.claimKey ?? 'owns')}, or take the step out of the task.`,
        at: first.at,
        agents: [agent.id],
        paths,
        related: rest.slice(0, MOST_RELATED).map(({ at }) => ({ message: 'also outside the claim', at })),
      };
    }),
};
