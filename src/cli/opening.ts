import { findCheckout, requireCheckout } from '../repo/checkout.ts';
import { openRepo } from '../repo/git-repo.ts';
import type { Repo } from '../repo/repo.ts';

export interface Opening {
  root: string;
  repo: Promise<Repo>;
}

const started = new Map<string, Opening>();

/** Has git start listing the repository of the first plan named, or else of the working directory. */
export function startOpening(paths: string[], staged: boolean): Opening {
  const [path] = paths;
  const { root } = (path && path !== '-' && findCheckout(path)) || requireCheckout('.');
  const key = `${staged} ${root}`;
  const opening = started.get(key) ?? { root, repo: openRepo(root, { staged }) };
  // Whoever awaits it reports the failure; a command that fails sooner never does.
  opening.repo.catch(() => {});
  started.set(key, opening);
  return opening;
}
