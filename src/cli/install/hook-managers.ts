// lefthook and the pre-commit tool write the hook anew at each install, so the check goes into their own config.

import { readFileSync } from 'node:fs';
import { type Document, isMap, isSeq, parseDocument, stringify } from 'yaml';
import { LAUNCHER } from '../../harnesses/install/launcher.ts';
import { statOf } from '../../repo/checkout.ts';
import { writeAtomically } from '../../repo/write.ts';
import { LEFTHOOK_CONFIGS, PRE_COMMIT_CONFIGS } from '../../shell/commit-hooks.ts';

/** It holds no path of this machine, since the config is committed. */
const COMMAND = `l="$(git rev-parse --git-common-dir)/${LAUNCHER}"; test -f "$l" && exec sh "$l" check --staged; PATH="node_modules/.bin:$PATH" lint-briefs check --staged`;
const NAME = 'lint-briefs';

interface Manager {
  name: string;
  configs: readonly string[];
  /** What makes it read its config again. */
  install: string;
  /** A config that holds only our entry. */
  entry: object;
  add(config: Document): void;
  remove(config: Document): void;
}

const JOB = { glob: '*dispatch.{md,yaml,yml,json}', run: COMMAND };
const HOOK = {
  id: NAME,
  name: NAME,
  language: 'system',
  entry: `sh -c '${COMMAND}'`,
  files: 'dispatch\\.(md|ya?ml|json)$',
  pass_filenames: false,
};
const REPO = { repo: 'local', hooks: [HOOK] };

const MANAGERS: Manager[] = [
  {
    name: 'lefthook',
    configs: LEFTHOOK_CONFIGS,
    install: 'lefthook install',
    entry: { 'pre-commit': { commands: { [NAME]: JOB } } },
    add: (config) => config.setIn(['pre-commit', 'commands', NAME], JOB),
    remove(config) {
      for (const path = ['pre-commit', 'commands', NAME]; path.length; path.pop()) {
        const node = config.getIn(path);
        if (path.at(-1) === NAME || (isMap(node) && !node.items.length)) config.deleteIn(path);
      }
    },
  },
  {
    name: 'the pre-commit tool',
    configs: PRE_COMMIT_CONFIGS,
    install: 'pre-commit install',
    entry: { repos: [REPO] },
    add: (config) => (config.has('repos') ? config.addIn(['repos'], REPO) : config.set('repos', [REPO])),
    remove(config) {
      const repos = config.get('repos');
      if (isSeq(repos))
        repos.items = repos.items.filter(
          (repo) => !isMap(repo) || repo.hasIn(['hooks', 1]) || repo.getIn(['hooks', 0, 'id']) !== NAME,
        );
    },
  },
];

/** The config with a change made, unless it cannot be written back without touching its other lines. */
function edited(file: string, text: string, change: (config: Document) => void): string | undefined {
  const config = parseDocument(text);
  if (!/\.ya?ml$/.test(file) || config.errors.length) return undefined;
  const styles = [true, false].flatMap((indentSeq) =>
    [false, true].map((flowCollectionPadding) => ({ indentSeq, flowCollectionPadding, lineWidth: 0 })),
  );
  const style = styles.find((options) => config.toString(options) === text);
  try {
    change(config);
  } catch {
    // Something else stands where the entry belongs.
    return undefined;
  }
  return style && config.toString(style);
}

/** Adds the check to a hook manager's config, or takes it out. Undefined if the repository uses none. */
export function inHookManager(root: string, undo: boolean): string | undefined {
  const [found] = MANAGERS.flatMap((manager) =>
    manager.configs.filter((file) => statOf(`${root}/${file}`)?.isFile()).map((file) => ({ manager, file })),
  );
  if (!found) return undefined;
  const { manager, file } = found;
  const text = readFileSync(`${root}/${file}`, 'utf8');
  const present = /^[^#\n]*\blint-briefs\b/m.test(text);
  if (undo !== present) return undo ? undefined : `${file} runs lint-briefs already.`;
  const changed = edited(file, text, undo ? manager.remove : manager.add);
  if (changed !== undefined && changed !== text) {
    writeAtomically(`${root}/${file}`, changed);
    return undo
      ? `Removed the check from ${file}.`
      : `Added the check to ${file}. Run \`${manager.install}\` if you have not yet.`;
  }
  return undo
    ? `${file} runs lint-briefs. Take that entry out by hand.`
    : `Nothing was changed: ${manager.name} would erase a line in the hook at its next install, and an edit of ours would reformat its config. Merge this entry into ${file}:\n\n${stringify(manager.entry, { lineWidth: 0 }).trimEnd()}`;
}
