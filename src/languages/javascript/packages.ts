import { groupBy, memoize, once } from '../../base/collections.ts';
import { patternMatcher } from '../../base/globs/glob.ts';
import { below, child, dirOf, nameOf } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';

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
    workspaces?: string[] | { packages?: string[] };
    dependencies?: Record<string, unknown>;
    devDependencies?: Record<string, unknown>;
  };
}

export interface Packages {
  /** The package that a directory belongs to. */
  enclosing(dir: string): Package | undefined;
  /** The package of this repository that `name` means in `dir`: itself, a linked one, or a workspace sibling. */
  named(name: string, dir: string): Package | undefined;
}

export type ReportFault = (file: string, reason: string, offset?: number) => void;

/** The `packages` list of pnpm-workspace.yaml. Loading a YAML parser for it would take a tenth of the whole check. */
function pnpmPackages(text: string): string[] {
  const block = /^\ufeff?["']?packages["']?:((?:.*\r?\n?)(?:(?:[-\s#\]].*)?\r?\n?)*)/m.exec(text)?.[1] ?? '';
  return [...block.matchAll(/#.*|'([^']+)'|"([^"]+)"|([^\s,[\]-][^\s,\]]*)/g)].flatMap(
    (item) => item[1] ?? item[2] ?? item[3] ?? [],
  );
}

export function findPackages(repo: Repo, fault: ReportFault, join: (dir: string, path: string) => string): Packages {
  const packageDirs = new Set(
    repo.files.filter((file) => file.endsWith('/package.json') || file === 'package.json').map(dirOf),
  );

  function parsed<Value>(file: string, parse: (text: string) => Value): Value | undefined {
    try {
      return parse((repo.read(file) ?? '').replace(/^\ufeff/, '')) ?? undefined;
    } catch (error) {
      fault(file, (error as Error).message);
      return undefined;
    }
  }
  const packageAt = memoize((dir: string): Package | undefined =>
    packageDirs.has(dir)
      ? { dir, json: parsed<Package['json']>(child(dir, 'package.json'), JSON.parse) ?? {} }
      : undefined,
  );
  const enclosing: Packages['enclosing'] = memoize(
    (dir) => packageAt(dir) ?? (dir ? enclosing(dirOf(dir)) : undefined),
  );

  function memberPatterns(dir: string): unknown {
    const pnpm = child(dir, 'pnpm-workspace.yaml');
    const listed = repo.kind(pnpm) && pnpmPackages(repo.read(pnpm) ?? '');
    const declared = packageAt(dir)?.json.workspaces;
    return listed || (Array.isArray(declared) ? declared : declared?.packages);
  }

  function workspace(root: string, patterns: string[]): (name: string) => Package | undefined {
    const test = (list: string[]): ((path: string) => boolean) =>
      patternMatcher(list.map((pattern) => `/${pattern.replace(/^!?(?:\.\/)?|\/$/g, '')}/package.json`));
    const included = test(patterns.filter((pattern) => !pattern.startsWith('!')));
    const excluded = test(patterns.filter((pattern) => pattern.startsWith('!')));
    const members = [...packageDirs].filter((dir) => {
      const path = `${below(root, dir)}/package.json`;
      return dir.startsWith(root) && included(path) && !excluded(path);
    });
    // Most packages lie in a directory of their name, which saves reading hundreds of others.
    const byDirectory = groupBy(members, nameOf);
    const mayBe = (name: string): string[] => {
      const quoted = JSON.stringify(name);
      return declaredNames().flatMap(([dir, names]) => (names.includes(quoted) ? dir : []));
    };
    const declaredNames = once(() =>
      members.map((dir): [string, string[]] => [
        dir,
        repo.read(child(dir, 'package.json'))?.match(/(?<="name"\s*:\s*)"[^"]*"/g) ?? [],
      ]),
    );
    const among = (dirs: string[], name: string): Package | undefined =>
      dirs.map(packageAt).find((found) => found?.json.name === name);
    return memoize((name) => among(byDirectory.get(nameOf(name)) ?? [], name) ?? among(mayBe(name), name));
  }

  const siblingsOf: (dir: string) => (name: string) => Package | undefined = memoize((dir) => {
    const outer = dir ? siblingsOf(dirOf(dir)) : () => undefined;
    const patterns = memberPatterns(dir);
    if (!Array.isArray(patterns)) return outer;
    const own = workspace(dir, patterns.map(String));
    return (name) => own(name) ?? outer(name);
  });

  return {
    enclosing,
    named(name, dir) {
      const own = enclosing(dir);
      if (own?.json.name === name) return own;
      const version = own?.json.dependencies?.[name] ?? own?.json.devDependencies?.[name];
      const linked = /^(?:file|link|portal|workspace(?=:\.)):(.+)/.exec(String(version))?.[1];
      return own && linked ? packageAt(join(own.dir, linked)) : siblingsOf(own?.dir ?? dir)(name);
    },
  };
}
