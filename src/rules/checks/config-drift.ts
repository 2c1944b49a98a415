import { unique } from '../../base/collections.ts';
import { code, shellWord } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { clip, list } from '../../base/words.ts';
import { isHidden } from '../../repo/git-config.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';

/** `git push -u` and editors write these for a branch, and they harm nobody. */
const HARMLESS =
  /^branch\..+\.(?:remote|merge|vscode-merge-base|description)$|^(?:extensions\.(?:worktreeconfig|relativeworktrees)|core\.repositoryformatversion|lfs\..*)$/;

function valuesByKey(config: string[]): Map<string, string[]> {
  const entries = config.map((entry) => /^(.*)\n?([\s\S]*)$/.exec(entry)?.slice(1) as [string, string]);
  return new Map(
    [...Map.groupBy(entries, ([key]) => key)].map(([key, group]) => [key, group.map(([, value]) => value)]),
  );
}

const configDrift = ({ run, gitConfig }: Evidence): Report[] => {
  const [before, now] = [valuesByKey(run.plan.gitConfig), valuesByKey(gitConfig)];
  const bySetup = valuesByKey(run.agents.flatMap(({ turn }) => turn.configured ?? []));
  return unique([...before.keys(), ...now.keys()])
    .filter((key) => !now.get(key)?.every((value) => bySetup.get(key)?.includes(value)))
    .filter((key) => !HARMLESS.test(key) && JSON.stringify(before.get(key)) !== JSON.stringify(now.get(key)))
    .map((key) => {
      const [old = [], fresh = []] = [before.get(key), now.get(key)];
      const shown = (values: string[]): string =>
        !values.length
          ? 'unset'
          : values.some(isHidden)
            ? 'a hidden value'
            : list(values.map((value) => code(clip(value))));
      const repair = old.length
        ? `git config --replace-all ${shellWord(key)} ${shellWord(old[0] as string)}`
        : `git config --unset-all ${shellWord(key)}`;
      return {
        message: `The git setting ${code(key)}, which every worktree shares, went from ${shown(old)} to ${shown(fresh)} during the run.`,
        help: old.some(isHidden)
          ? 'If that was not meant, set it again. Its earlier value may be secret, and was not kept.'
          : old.length > 1 || key.includes('…')
            ? 'If that was not meant, change it back with `git config --edit`.'
            : `If that was not meant: ${code(repair)}.`,
        at: atLine(run.plan.manifests[0]?.name ?? ''),
      };
    });
};

export const rule: Rule = {
  id: 'config-drift',
  severity: 'error',
  summary: 'The git config that every worktree shares changed during the run.',
  audit: { rank: 9, check: configDrift },
};
