import { readFileSync } from 'node:fs';
import { ToolError } from '../../base/errors.ts';
import { nearest } from '../../base/nearest.ts';
import { EVERY_RULE as rules } from '../../generated/rules.ts';
import { parseArguments } from '../arguments.ts';
import { packageFile } from '../installation.ts';
import { print, say } from '../output.ts';

export async function run(args: string[]): Promise<number> {
  const [id] = parseArguments('explain', args).positionals;

  if (id === undefined) say(...rules.map((rule) => `${rule.id.padEnd(25)} ${rule.severity.padEnd(8)} ${rule.summary}`));
  else if (rules.some((rule) => rule.id === id)) print(readFileSync(packageFile(`rules/${id}.md`)));
  else {
    const meant = nearest(
      id,
      rules.map((rule) => rule.id),
      5,
    );
    throw new ToolError(
      `there is no rule "${id}". ${meant ? `Did you mean ${meant}?` : '`lint-briefs explain` lists them.'}`,
    );
  }
  return 0;
}
