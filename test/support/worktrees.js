import { agent, Repo } from './repo.js';

export const FILES = {
  'a.txt': 'a\n',
  'b.txt': 'b\n',
  '.gitignore': '.env\n*.key\n',
  '.worktreeinclude': '.env\n',
  '.env': 'X=1\n',
  'private.key': 'mine\n',
};
export const PAIR = [agent('a', 'a.txt'), agent('b', 'b.txt')];

export const isolated = (agents, top = {}, ...options) =>
  new Repo(FILES).start({ isolation: 'worktree', ...top, agents }, ...options);

/** An agent commits some files in its worktree, and is done. */
export function work(repo, id, files) {
  const { dir } = repo.status(id);
  for (const [file, text] of Object.entries(files))
    repo.write(`${dir}/${file}`, text).git('-C', dir, 'add', '-f', file);
  repo.commit(dir).must('run', 'done', id);
}
