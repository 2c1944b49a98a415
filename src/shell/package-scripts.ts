import { matches, toGlob } from '../base/globs/glob.ts';
import { child, nameOf } from '../base/paths.ts';
import { findPackages, type Package } from '../repo/packages.ts';
import type { Match } from './match-row.ts';
import { flagValues, hasFlag } from './options.ts';
import { type Arg, type Invocation, opaque, repoPath, type Shell, subshell, unknown } from './shell.ts';

const scriptsOf = ({ json }: Package): Record<string, unknown> => ({ ...json.scripts });

function nearestPackage(shell: Shell): Package[] {
  const here = repoPath('.', shell);
  const found = here === undefined ? undefined : findPackages(shell.view).enclosing(here);
  return found ? [found] : [];
}

/** The workspace's packages that pass any of the filters, each a pattern for a name or a directory. */
function filteredPackages(filters: string[], shell: Shell): Package[] {
  const globs = filters.map((filter) => toGlob(filter.replace(/^\.{3}|^\.\/|\.{3}$/g, '')));
  const passes = ({ dir, json: { name } }: Package): boolean =>
    globs.some((glob) => [dir, String(name), nameOf(String(name))].some((text) => matches(glob, text)));
  const members = findPackages(shell.view).members(repoPath('.', shell) ?? '');
  return globs.length ? members.filter(passes) : members;
}

/** Runs a script with its `pre` and `post` scripts. Forwarded arguments go to the end of the script itself. */
function runScript(found: Package, name: string, forwarded: Arg[], shell: Shell, hooks = true): void {
  const { dir } = found;
  const scripts = scriptsOf(found);
  const running = `running ${dir} ${name}`;
  if (typeof scripts[name] !== 'string' || shell.variables.has(running)) return;
  for (const step of hooks ? [`pre${name}`, name, `post${name}`] : [name]) {
    const script = scripts[step];
    if (typeof script !== 'string') continue;
    const inner = subshell(shell, child(shell.view.root, dir));
    inner.variables.set(running, []).set('_forwarded', forwarded);
    shell.run(step === name && forwarded.length ? `${script} "$_forwarded"` : script, inner);
  }
}

export function runPackageScript(
  manager: string,
  call: Invocation,
  { row, options, operands }: Match,
  shell: Shell,
): Arg[] {
  // `npm test` names the script by its subcommand; `yarn workspace <name>` names the package first.
  const subcommand = options.operands[options.operands.length - operands.length - 1];
  const workspace = row.run.endsWith(' workspace') ? operands.slice(0, 1) : [];
  const [name, ...rest] =
    row.paths === 'none' && subcommand
      ? [subcommand, ...operands]
      : operands.slice(workspace.length).filter(({ text }, n) => n > 0 || text !== 'run');
  if (!name) return opaque(call, shell);
  // npm keeps the flags before `--` for itself; the others pass everything on.
  const forwarded =
    manager === 'npm' ? rest : call.args.slice(call.args.indexOf(name) + 1).filter(({ text }) => text !== '--');
  const filters = [...workspace, ...flagValues(options, '--filter -F --workspace -w --scope')].map(({ text }) => text);
  const everywhere =
    filters.length || hasFlag(options, '-r --recursive --workspaces -ws') || /^(?:turbo|lerna)$/.test(manager);
  const packages = everywhere ? filteredPackages(filters, shell) : nearestPackage(shell);
  const script = /^(?:t|tst)$/.test(name.text) ? 'test' : name.text;
  for (const found of packages) runScript(found, script, forwarded, shell, !hasFlag(options, '--ignore-scripts'));
  if (packages.some((found) => script in scriptsOf(found))) return unknown();
  if (manager === 'npm' || !packages.length) opaque(call, shell);
  if (manager === 'npm') return unknown();

  // With no such script, these managers run the program of that name.
  const prefix = `${call.prefix}${manager} `;
  const dirs = everywhere ? packages.map(({ dir }) => child(shell.view.root, dir)) : [shell.cwd];
  return dirs.flatMap((dir) => shell.exec({ ...call, args: [name, ...forwarded], prefix }, subshell(shell, dir)));
}

/** `run-s lint:* test` and its kin. */
export function runScriptsByName(patterns: Arg[], shell: Shell): Arg[] {
  for (const found of nearestPackage(shell)) {
    for (const name of Object.keys(scriptsOf(found))) {
      if (patterns.some(({ text }) => matches(toGlob(text), name))) runScript(found, name, [], shell);
    }
  }
  return unknown();
}
