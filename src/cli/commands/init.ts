import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ToolError } from '../../base/errors.ts';
import { forwardSlashes } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { spellingByName } from '../../formats/native/format.ts';
import { type Draft, draftOf, STARTER, writeManifest } from '../../formats/native/write.ts';
import { findCheckout, statOf } from '../../repo/checkout.ts';
import { choice, parseArguments } from '../arguments.ts';
import { packageFile } from '../installation.ts';
import { loadOnePlan } from '../load.ts';
import { say } from '../output.ts';

const SCHEMA = 'schemas/manifest.schema.json';

/** The schema as an editor finds it from the manifest: in the project's own copy of the package, if it has one. */
function schemaReference(manifest: string): string {
  const local = `${findCheckout(manifest)?.root ?? '.'}/node_modules/lint-briefs/${SCHEMA}`;
  return statOf(local)
    ? forwardSlashes(relative(dirname(resolve(manifest)), local)).replace(/^(?!\.)/, './')
    : pathToFileURL(packageFile(SCHEMA)).href;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArguments('init', args);
  const named = positionals[0] ?? values.out;
  const asked = values.format?.replace(/^md$/i, 'markdown').replace(/^yml$/i, 'yaml') ?? spellingByName(named ?? '');
  const format = choice('--format', asked, ['yaml', 'markdown', 'json']);
  const path = named ?? `dispatch.${format === 'markdown' ? 'md' : format}`;
  if (lstatSync(path, { throwIfNoEntry: false }))
    throw new ToolError(`${path} exists already. Name another file, such as release.dispatch.yaml.`);

  let draft: Draft = STARTER;
  if (values['from-plan']) {
    const { plan } = await loadOnePlan([values['from-plan']], values);
    if (plan.problems[0] || !plan.agents.length)
      throw new ToolError(
        `${values['from-plan']} has no open tasks that can be read. See \`lint-briefs check ${values['from-plan']}\`.`,
      );
    draft = draftOf(plan.manifest);
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, writeManifest(draft, format, schemaReference(path)), { flag: 'wx' });
  say(
    values['from-plan']
      ? `Wrote ${path} with ${count(draft.agents.length, 'agent')}. Next: lint-briefs check ${path} --fix`
      : `Wrote ${path}. Put your own agents in it, then: lint-briefs check ${path}`,
  );
  return 0;
}
