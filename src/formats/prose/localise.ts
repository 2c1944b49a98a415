import { once, unique } from '../../base/collections.ts';
import { child, dirOf, isAbsolute, looksLikeFile, nameOf } from '../../base/paths.ts';
import type { Text } from '../../base/source.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Manifest } from '../manifest.ts';
import { AT_THE_ROOT } from './paths.ts';

const ABOVE_A_CHECKOUT =
  /^(?:[A-Za-z]:)?\/(?:(?:mnt\/\w\/)?(?:Users|home)\/[^/]+|root|workspaces?|mnt\/\w|Volumes\/[^/]+|var\/www|opt|srv)(?:\/(?:projects?|code|dev|develop\w*|repos?|git|github|work\w*|documents|desktop|source|src|sites))*\/[^/]+\//i;

const IN_EVERY_DIRECTORY = /^(?:index|mod|__init__|types|page|route|layout|utils)\.(?!html)\w+$/;

/** A bare `index.ts` in a list is the one in the directory that the list is about. */
function besideItsSiblings(texts: Text[], repo: Repo): Text[] {
  let dir = '';
  return texts.map(({ value, at }) => {
    if (IN_EVERY_DIRECTORY.test(value) && !repo.kind(value)) return { value: child(dir, value), at };
    if (value.includes('/') && !value.startsWith('!'))
      dir = looksLikeFile(value) && !value.includes('*') ? dirOf(value) : value.replace(/\/?(?:\*.*)?$/, '');
    return { value, at };
  });
}

/** Makes the paths of another tool's plan ours: it may name them from another machine, or by their last part alone. */
export function localise(manifest: Manifest, repo: Repo): Manifest {
  const all = unique(
    manifest.agents.flatMap(({ owns, tests, deletes }) => [...owns, ...tests, ...deletes].map(({ value }) => value)),
  );
  const topLevel = new Set([
    ...repo.children(''),
    ...all.filter((path) => !isAbsolute(path)).map((path) => path.split('/', 1)[0]),
  ]);
  const plannedByName = Map.groupBy(
    all.filter((path) => !isAbsolute(path)),
    nameOf,
  );
  const existingByName = once(() => Map.groupBy(repo.files, nameOf));

  function fromElsewhere(path: string): string {
    if (!isAbsolute(repo.real(path))) return path;
    const segments = path.split('/');
    const tails = segments.map((_, n) => segments.slice(n).join('/')).slice(1);
    const likely = path.replace(ABOVE_A_CHECKOUT, '');
    const rooted = (tail: string): boolean => topLevel.has(tail.split('/', 1)[0]) && tail.length <= likely.length;
    return (
      tails.find((tail) => tail && repo.kind(tail) === 'file') ??
      tails.find(rooted) ??
      (/^\/(?:tmp|etc|usr|var|dev)\//.test(likely) ? path : likely.replace(/^\//, ''))
    );
  }

  function inFull(path: string): string {
    if (repo.kind(path) || path.includes('/') || !looksLikeFile(path) || AT_THE_ROOT.test(path)) return path;
    const planned = plannedByName.get(path)?.filter((other) => other !== path) ?? [];
    const fuller = planned.length ? planned : (existingByName().get(path) ?? []);
    return fuller.length === 1 ? (fuller[0] as string) : path;
  }

  const ours = (texts: Text[] = []): Text[] =>
    besideItsSiblings(texts, repo).map(({ value, at }) => {
      const [, sign = '', path = ''] = /^(!?)(.*)$/s.exec(value) ?? [];
      return { value: sign + (isAbsolute(path) ? fromElsewhere(path) : inFull(path)), at };
    });
  const agents = manifest.agents.map((agent) => ({
    ...agent,
    owns: ours(agent.owns),
    tests: ours(agent.tests),
    deletes: ours(agent.deletes),
    mentions: ours(agent.mentions),
  }));
  return { ...manifest, agents };
}
