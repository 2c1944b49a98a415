import { join, resolve } from 'node:path';
import { hasErrors } from '../../base/finding.ts';
import { isAbsolute } from '../../base/paths.ts';
import { count, list } from '../../base/words.ts';
import { compile } from '../../briefs/compile.ts';
import { briefTargets, definitionsFor } from '../../briefs/definitions.ts';
import { DISPATCHER_BRIEF } from '../../plan/frozen.ts';
import { formatText, tally } from '../../report/text.ts';
import { lint } from '../../rules/lint.ts';
import { compareBriefs, writeBriefs } from '../../run/brief-files.ts';
import { choice, parseArguments } from '../arguments.ts';
import { displayName } from '../documents.ts';
import { fromHere } from '../findings.ts';
import { loadOnePlan } from '../load.ts';
import { print, say, terminalStyle } from '../output.ts';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('compile', args);
  const target = choice('--target', values.target, briefTargets());
  const { plan, repo } = await loadOnePlan(positionals, values);
  const { findings, sources } = lint(plan, repo);
  const showFile = fromHere(repo.root);
  print(formatText(findings, sources, { style: terminalStyle(), showFile }));
  if (hasErrors(findings) || (values.strict && findings.length)) {
    print(`${tally(findings, terminalStyle())} No briefs were written.\n`);
    return 1;
  }

  const dir = values.out ? resolve(values.out) : join(repo.root, definitionsFor(target).dir);
  const outDir = displayName(dir, repo.root);
  const briefs = compile(plan, {
    target,
    outDir: isAbsolute(outDir) ? undefined : outDir,
    submodules: repo.submodules,
  });
  if (values.check) {
    const { stale, obsolete } = compareBriefs(briefs, dir);
    const differing = [...stale.map(({ name }) => name), ...obsolete];
    say(
      differing.length
        ? `Out of date in ${showFile(outDir)}: ${list(differing, 10)}. Run \`lint-briefs compile\` again.`
        : `The briefs in ${showFile(outDir)} are up to date.`,
    );
    return Number(differing.length > 0);
  }
  const { obsolete } = writeBriefs(briefs, dir);
  say(
    `Wrote ${count(plan.agents.length, 'brief')} to ${showFile(outDir)}${obsolete.length ? `, and removed ${list(obsolete)}` : ''}. Start with ${showFile(join(outDir, DISPATCHER_BRIEF))}.`,
  );
  return 0;
}
