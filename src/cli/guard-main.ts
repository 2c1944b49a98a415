import { describeError } from '../base/errors.ts';
import { readUpTo, write } from '../repo/descriptors.ts';
import { guard } from '../run/guard/guard.ts';
import { commandLine } from './installation.ts';

async function main(args: string[]): Promise<number> {
  const unknown = args.find((arg) => arg !== '--one-writer');
  // To a harness, exit 2 would mean a refusal of every call.
  if (unknown) write(2, `lint-briefs: there is no option ${unknown} here. See \`lint-briefs guard --help\`.\n`);
  if (unknown) return 1;
  const reply = await guard(readUpTo(0, Infinity).toString(), {
    project: process.env.CLAUDE_PROJECT_DIR || process.cwd(),
    oneWriter: args.length ? { command: commandLine } : undefined,
  });
  if (reply) write(1, `${JSON.stringify(reply)}\n`);
  return 0;
}

main(process.argv.slice(3))
  .catch((error) => {
    write(2, `lint-briefs: ${describeError(error)}\n`);
    return 1;
  })
  .then((code) => process.exit(code));
