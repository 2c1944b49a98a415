import { groupBy, unique, uniqueBy } from '../../../base/collections.ts';
import { child } from '../../../base/paths.ts';
import { code, shellWord } from '../../../base/quote.ts';
import { clip, list } from '../../../base/words.ts';
import { exists } from '../../../ledger/history.ts';
import { isSequenceDir, sequenceNumber } from '../../../ownership/conflicts/numbers.ts';
import { isHidden } from '../../../repo/git-config.ts';
import { files } from '../../../rules/support/wording.ts';
import { atLine, type Check } from '../report.ts';
import { authorOf } from './reports.ts';

/** `git push -u` and editors write these for a branch, and they harm nobody. */
const HARMLESS =
  /^branch\..+\.(?:remote|merge|vscode-merge-base|description)$|^(?:extensions\.worktreeconfig|core\.repositoryformatversion|lfs\..*)$/;

function valuesByKey(config: string[]): Map<string, string[]> {
  const entries = config.map((entry) => /^(.*)\n?([\s\S]*)$/.exec(entry)?.slice(1) as [string, string]);
  return new Map([...groupBy(entries, ([key]) => key)].map(([key, group]) => [key, group.map(([, value]) => value)]));
}

export const configDrift: Check = ({ run, gitConfig }) => {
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
        rule: 'config-drift',
        message: `The git setting ${code(key)}, which every worktree shares, went from ${shown(old)} to ${shown(fresh)} during the run.`,
        help: old.some(isHidden)
          ? 'If that was not meant, set it again. Its earlier value may be secret, and was not kept.'
          : old.length > 1 || key.includes('…')
            ? 'If that was not meant, change it back with `git config --edit`.'
            : `If that was not meant: ${code(repair)}.`,
        location: atLine(run.plan.manifest),
      };
    });
};

export const droppedCommits: Check = ({ branches }) =>
  branches
    .filter(({ dropped }) => dropped.length)
    .map(({ agent: { id, worktree, turn, location }, dropped }) => ({
      rule: 'lost-update',
      message: `The changes that ${code(id)} handed in to ${files(dropped)} are no longer on ${code(worktree?.branch ?? '')}.`,
      help: `Bring them back with ${code(`git -C ${shellWord(worktree?.dir ?? '')} merge ${turn.handover?.commit?.slice(0, 12)}`)}.`,
      agents: [id],
      paths: dropped,
      location,
    }));

/** No call is recorded in a worktree, so its own agent may have meant it. */
export const abandonedWork: Check = ({ branches }) =>
  branches.flatMap(({ agent: { id, worktree, location }, abandoned }) =>
    abandoned.map(({ commit, paths, stashed }) => ({
      rule: 'lost-update',
      severity: 'warning' as const,
      message: `Changes ${paths.length ? `to ${files(paths)} ` : ''}in the worktree of ${code(id)} are only in ${stashed ? 'a stash' : 'a commit that was reset away'}. That may have been meant.`,
      help: `Bring them back with ${code(`git -C ${shellWord(worktree?.dir ?? '')} ${stashed ? 'stash apply' : 'merge'} ${commit.slice(0, 12)}`)}.`,
      agents: [id],
      paths,
      location,
    })),
  );

/** New entries of a numbered directory, in any tree, that have one number. */
export const duplicateNumbers: Check = ({ repo, histories, branches }) => {
  const created = [...branches.flatMap(({ changes }) => changes), ...histories].filter(
    ({ states }) => !exists(states[0]) && exists(states.at(-1)),
  );
  const createdPaths = new Set(created.map(({ path }) => path));
  const isOld = (path: string): boolean =>
    repo.kind(path) === 'file'
      ? !createdPaths.has(path)
      : repo.filesUnder(path).some((file) => !createdPaths.has(file));
  const takings = created.flatMap(({ path, states }) =>
    path.split('/').flatMap((name, n, names) => {
      const [dir, number] = [names.slice(0, n).join('/'), sequenceNumber(name)];
      const old =
        number && !isOld(child(dir, name)) ? repo.children(dir).filter((entry) => isOld(child(dir, entry))) : undefined;
      return old && isSequenceDir(dir, old)
        ? {
            dir,
            number,
            path,
            entry: name.replace(/(?:[._](?:up|down|undo))?\.\w+$/, ''),
            agent: states.map(authorOf).find(Boolean),
          }
        : [];
    }),
  );
  return [...groupBy(takings, ({ dir, number }) => `${dir}/${number}`).values()].flatMap((all) => {
    const group = uniqueBy(all, ({ entry }) => entry);
    const [first] = group;
    const agents = unique(group.flatMap(({ agent }) => agent ?? []));
    if (!first || group.length < 2 || (agents.length === 1 && group.every(({ agent }) => agent))) return [];
    const paths = group.map(({ path }) => path);
    return {
      rule: 'sequence-collision',
      message: `${files(paths)} have the same number, ${first.number}. Git merges them without a conflict.`,
      help: 'Renumber all but one.',
      mutual: true,
      agents,
      paths,
      location: atLine(first.path),
    };
  });
};
