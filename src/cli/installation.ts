import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { forwardSlashes } from '../base/paths.ts';
import { shellWord } from '../base/quote.ts';
import { realPath, statOf } from '../repo/checkout.ts';

// Every bundle lies in dist/, one level below the package's root.
export const packageFile = (path: string): string =>
  forwardSlashes(fileURLToPath(new URL(`../${path}`, import.meta.url)));

export const executable = (): string => packageFile('dist/lint-briefs.cjs');

/** The shortest command by which an agent can start this installation. `root` is given if the agent works there. */
export function commandLine(root?: string): string {
  const isOurs = (dir: string): boolean =>
    !!statOf(`${dir}/lint-briefs`) &&
    [executable(), packageFile('bin/lint-briefs')].some((own) => realPath(`${dir}/lint-briefs`) === realPath(own));
  // npm lends its own directories to our PATH, and agents will not have them.
  if (process.env.PATH?.split(delimiter).some((dir) => !dir.includes('node_modules') && isOurs(dir)))
    return 'lint-briefs';
  return root && isOurs(`${root}/node_modules/.bin`) ? 'npx lint-briefs' : `node ${shellWord(executable())}`;
}
