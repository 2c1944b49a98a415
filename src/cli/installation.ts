import { fileURLToPath } from 'node:url';
import { forwardSlashes } from '../core/paths.ts';

// Every bundle lies in dist/, one level below the package's root.
export const packageFile = (path: string): string =>
  forwardSlashes(fileURLToPath(new URL(`../${path}`, import.meta.url)));

export const executable = (): string => packageFile('dist/lint-briefs.cjs');
