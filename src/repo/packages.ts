import { posix } from 'node:path';
import { addTo, memoize, once, unique } from '../base/collections.ts';
import { patternMatcher } from '../base/globs/glob.ts';
import { below, child, dirOf, isWithin, nameOf } from '../base/paths.ts';
import type { RepoView } from './repo.ts';

export interface Package {
  dir: string;
  json: {
    name?: string;
    main?: unknown;
    module?: unknown;
    source?: unknown;
    types?: unknown;
    exports?: unknown;
    imports?: unknown;
    scripts?: Record<string, unknown>;
    workspaces?: string[] | { packages?: string[] };
    dependencies?: Record<string, unknown>;
    devDependencies?: Record<string, unknown>;
  };
}

export interface Packages {
  /** The package that a directory belongs to. It never lists the tree, which the guard would pay for. */
  enclosing(dir: string): Package | undefined;
  /** The package of this repository that `name` means in `dir`: itself, a linked one, or a workspace sibling. */
  named(name: string, dir: string): Package | undefined;
  /** The members of the workspaces that hold `dir`, or every package if none is declared. Never the root package. */
  members(dir: string): Package[];
}

export type ReportFault = (file: string, reason: string, offset?: number) => void;

interface Workspace {
  dirs: string[];
  named(name: string): Package | undefined;
}

/** The npm packages of a repository, each read only when asked for. */
export function findPackages(view: RepoView, fault: ReportFault = () => {}): Packages {
  const packageAt = memoize((dir: string): Package | undefined => {
    const file = child(dir, 'package.json');
    return view.kind(file) === 'file' ? { dir, json: parseFile(view, file, JSON.parse, fault) ?? {} } : undefined;
  });
  const enclosing: Packages['enclosing'] = memoize(
    (dir) => packageAt(dir) ?? (dir ? enclosing(dirOf(dir)) : undefined),
  );
  const packageDirs = once(() =>
    view
      .filesUnder('')
      .filter((file) => file.endsWith('/package.json') || file === 'package.json')
      .map(dirOf),
  );

  function memberPatterns(dir: string): unknown {
    const pnpm = child(dir, 'pnpm-workspace.yaml');
    const listed = view.kind(pnpm) === 'file' ? parseFile(view, pnpm, parsePnpmWorkspace, fault)?.packages : undefined;
    const declared = packageAt(dir)?.json.workspaces;
    return listed || (Array.isArray(declared) ? declared : declared?.packages);
  }

  /** The workspaces declared in a directory or above it, the nearest first. */
  const workspacesOf: (dir: string) => Workspace[] = memoize((dir) => {
    const outer = dir ? workspacesOf(dirOf(dir)) : [];
    const patterns = memberPatterns(dir);
    if (!Array.isArray(patterns)) return outer;
    const dirs = packageDirs().filter(
      memberMatcher(
        dir,
        patterns.filter((pattern) => typeof pattern === 'string'),
      ),
    );
    return [{ dirs, named: indexByName(view, dirs, packageAt) }, ...outer];
  });

  return {
    enclosing,
    named(name, dir) {
      const own = enclosing(dir);
      if (own?.json.name === name) return own;
      const version = own?.json.dependencies?.[name] ?? own?.json.devDependencies?.[name];
      const linked = /^(?:file|link|portal|workspace(?=:\.)):(.+)/.exec(String(version))?.[1];
      if (own && linked) return packageAt(posix.relative(view.root, posix.resolve(view.root, own.dir, linked)));
      return workspacesOf(own?.dir ?? dir)
        .find((workspace) => workspace.named(name))
        ?.named(name);
    },
    members(dir) {
      const workspaces = workspacesOf(dir);
      const dirs = workspaces.length ? unique(workspaces.flatMap((workspace) => workspace.dirs)) : packageDirs();
      return dirs.flatMap((member) => (member && packageAt(member)) || []);
    },
  };
}

function parseFile<Value>(
  view: RepoView,
  file: string,
  parse: (text: string) => Value,
  fault: ReportFault,
): Value | undefined {
  try {
    return parse((view.read(file) ?? '').replace(/^\ufeff/, ''));
  } catch (error) {
    // The YAML parser says where.
    const { message, pos } = error as Error & { pos?: number[] };
    fault(file, message, pos?.[0]);
    return undefined;
  }
}

function parsePnpmWorkspace(text: string): { packages?: unknown } | null {
  // `import()` would make every caller asynchronous.
  const { parse }: typeof import('yaml') = require('yaml');
  // The library's check for repeated keys is quadratic, and it prints its warnings.
  return parse(text, { schema: 'failsafe', prettyErrors: false, uniqueKeys: false, logLevel: 'error' });
}

/** Tells whether the patterns of the workspace at `root` take in the package in a directory. */
function memberMatcher(root: string, patterns: string[]): (dir: string) => boolean {
  const test = (list: string[]): ((path: string) => boolean) =>
    patternMatcher(list.map((pattern) => `/${child(pattern.replace(/^!?(?:\.\/|\.$)?|\/$/g, ''), 'package.json')}`));
  const included = test(patterns.filter((pattern) => !pattern.startsWith('!')));
  const excluded = test(patterns.filter((pattern) => pattern.startsWith('!')));
  return (dir) => {
    const path = child(below(root, dir), 'package.json');
    return isWithin(root, dir) && included(path) && !excluded(path);
  };
}

/** Finds a package among `dirs` by its name, and parses as few of them as it can. */
function indexByName(
  view: RepoView,
  dirs: string[],
  packageAt: (dir: string) => Package | undefined,
): Workspace['named'] {
  // Most packages lie in a directory of their name, which saves reading hundreds of others.
  const byDirectory = Map.groupBy(dirs, nameOf);
  const byQuotedName = once(() => {
    const index = new Map<string, string[]>();
    for (const dir of dirs) {
      const text = view.read(child(dir, 'package.json')) ?? '';
      for (const [, quoted] of text.matchAll(/"name"\s*:\s*("[^"]*")/g)) addTo(index, quoted as string, dir);
    }
    return index;
  });
  const among = (candidates: string[] | undefined, name: string): Package | undefined =>
    candidates?.map(packageAt).find((found) => found?.json.name === name);
  return memoize(
    (name) => among(byDirectory.get(nameOf(name)), name) ?? among(byQuotedName().get(JSON.stringify(name)), name),
  );
}
