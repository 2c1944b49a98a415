import { agent, brief, Repo } from './repo.js';

export const source = (name) =>
  ['load', 'save', 'list'].map((verb) => `export function ${verb}() {\n  return db.${verb}('${name}');\n}\n`).join('');

/** The file of `a` with its edit. */
export const EDITED = source('a').replace('  return db.save', '  checkQuota(user);\n$&');

/** A run in which `a` owns a.js and `b` owns b.js. `prepare` comes before the start. */
export function pair(files = {}, prepare = () => {}) {
  const agents = [agent('a', ['a.js', 'new.js']), agent('b', 'b.js')];
  const repo = new Repo({ 'a.js': source('a'), 'b.js': source('b'), 'dispatch.json': { agents }, ...files });
  prepare(repo);
  repo.must('run', 'start');
  return repo;
}

export const found = (repo, wanted = 'lost-update') => brief(repo.audit().filter(({ rule }) => rule === wanted));
