import { patternMatcher } from '../claims/glob.ts';
import { memoize, once } from '../core/collections.ts';
import { below, child, dirOf, nameOf } from '../core/paths.ts';
import type { Repo } from '../repo/repo.ts';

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

export async function findPackages(
  repo: Repo,
  fault: ReportFault,
  join: (dir: string, path: string) => string,
): Promise<Packages> {
  const manifests = repo.files.filter((file) => file.endsWith('package.json') || file.endsWith('pnpm-workspace.yaml'));
  const yaml = manifests.some((file) => file.endsWith('.yaml')) ? await import('yaml') : undefined;
  const packageDirs = new Set(manifests.filter((file) => nameOf(file) === 'package.json').map(dirOf));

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
    const listed = repo.kind(pnpm) && parsed(pnpm, (text) => yaml?.parse(text, { logLevel: 'error' }))?.packages;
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
    const byName = once(() => new Map(members.map((dir) => [packageAt(dir)?.json.name, packageAt(dir)])));
    return (name) => byName().get(name);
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
