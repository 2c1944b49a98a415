import { flagValues, hasFlag, parseOptions, wordsOf } from '../options.ts';
import { kindOf, repoPath } from '../shell.ts';
import {
  assignments,
  branchesOn,
  fileIn,
  GAP,
  isShell,
  NO_TASKS,
  plain,
  type Reader,
  type Site,
  within,
} from './task.ts';

type Lookup = (name: string) => string | undefined;

interface Rule {
  needs: string[];
  recipe: string[];
  /** Assignments for this target and what it needs. */
  settings: string[];
}

const ASSIGNMENT = /^(?:(?:export|override|private)\s+)*([^\s:=#?+!]+)\s*(:{0,3}=|[?+!]=)\s*(.*)/s;

/** Expands references. `$(shell …)` becomes a command substitution, and any other function a gap. */
function expand(text: string, lookup: Lookup, site: Site): string {
  let result = '';
  let done = 0;
  for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', done)) {
    const open = text.charAt(at + 1);
    const close = { '(': ')', '{': '}' }[open];
    let end = at + 2;
    for (let depth = close ? 1 : 0; depth && end < text.length; end += 1)
      depth += Number(text[end] === open) - Number(text[end] === close);
    const inner = close ? expand(text.slice(at + 2, end - 1), lookup, site) : open;
    // The script may have moved by the time that it meets the substitution.
    const command = /^shell\s(.*)/s.exec(inner)?.[1]?.trim();
    const named = () => expand(lookup(command ? 'CURDIR' : inner) ?? GAP, lookup, site);
    const value = open === '$' ? '$' : command && command !== 'pwd' ? `$( ${command} )` : named();
    site.spend(1 + value.length / 16);
    result += text.slice(done, at) + value;
    done = end;
  }
  return result + text.slice(done);
}

export const readMake: Reader = (args, site) => {
  const values = '-C --directory -f --file --makefile -I --include-dir -o -W';
  const options = parseOptions(args, wordsOf(values));
  if (hasFlag(options, '-n --dry-run --just-print --recon -q --question -h --help -v --version')) return NO_TASKS;
  if (hasFlag(options, '-t --touch -o -e --eval')) return undefined;
  const dir = within(site.cwd, ...flagValues(options, '-C --directory').map(plain));
  // `-j 4` may or may not have its number.
  const words = options.operands.map(plain).filter((word) => !/^\d+$/.test(word));
  const passedDown = wordsOf(site.environment.get('make overrides')).map(decodeURIComponent);
  const overrides = assignments([...passedDown, ...words]);
  const goals = words.filter((word) => !word.includes('='));
  const builtIn = { MAKE: 'make', RM: 'rm -f', CURDIR: dir, PWD: site.cwd ?? GAP, MAKECMDGOALS: goals.join(' ') };
  const globals = new Map([...site.environment, ...Object.entries(builtIn)]);
  const rules = new Map<string, Rule>();

  const expanded = (text: string, own?: ReadonlyMap<string, string>): string =>
    expand(text, (name) => overrides.get(name) ?? own?.get(name) ?? globals.get(name), site);
  const namesIn = (text: string): string[] => wordsOf(expanded(text).replace(/\$\(.*/s, GAP));

  function assign(line: string, into: Map<string, string>): void {
    const [, name = '', operator, value = ''] = ASSIGNMENT.exec(line) ?? [];
    const old = into.get(name) ?? globals.get(name);
    if (operator === '?=') into.set(name, old ?? value);
    else if (operator === '+=') into.set(name, `${old ?? ''} ${value}`.trim());
    else if (operator === '!=') into.set(name, `$(shell ${value})`);
    else into.set(name, operator === '=' ? value : expanded(value, into).split('$').join('$$'));
  }

  function readFile(path: string, branches = 0): void {
    // The rules that the next recipe line belongs to.
    let open: Rule[] = [];
    let fresh = false;
    const source = site.read(within(dir, path)) ?? '';
    // A canned recipe is rarely used but through `$(call …)`.
    const text = source.replace(
      /^ *(?:export +|override +)?define +([^\s:=]+).*?(?:^[\t ]*endef|$(?!\n))/gms,
      '$1 = …',
    );
    for (const raw of text.replace(/\\\n[\t ]*/g, ' ').split('\n')) {
      const line = raw.replace(/(?<!\\)#.*/, '').trim();
      const addLine = (script: string): void => {
        // A second recipe replaces the first, unless they are alternatives.
        for (const { recipe } of open) recipe.splice(fresh && !branches ? 0 : recipe.length, Infinity, script);
        site.spend(open.length);
        fresh = false;
      };
      if (raw.startsWith('\t') && open.length) addLine(raw.slice(1));
      else if (/^if(?:n?eq|n?def)\b/.test(line)) branches += 1;
      else if (/^endif\b/.test(line)) branches = Math.max(0, branches - 1);
      else if (line && !/^else\b/.test(line)) {
        open = [];
        const [, targets, colons, rest = ''] = /^(.*?)&?(::?)(.*)/.exec(line.replace(/\$\(\w+:[^()]*\)/g, GAP)) ?? [];
        // A value that depends on a branch may be `--check` or `--fix`.
        const settled = (setting: string): string => (branches ? setting.replace(/=.*/, `=${GAP}`) : setting);
        if (ASSIGNMENT.test(line)) assign(settled(line), globals);
        else if (/^[-s]?include\s/.test(line)) for (const file of namesIn(line).slice(1)) readFile(file, branches);
        else if (targets && colons) {
          const [needs = '', ...script] = rest.split(';');
          const setting = ASSIGNMENT.test(rest.trim());
          const needed = setting ? [] : namesIn(needs.replace('|', ' '));
          for (const name of namesIn(targets)) {
            const rule = rules.get(name) ?? { needs: [], recipe: [], settings: [] };
            rules.set(name, rule);
            site.spend(needed.length / 16);
            for (const need of needed) rule.needs.push(need);
            if (setting) rule.settings.push(settled(rest.trim()));
            else open.push(rule);
            if (!setting && !/^\.[^/]*$|%/.test(name) && !globals.get('.DEFAULT_GOAL'))
              globals.set('.DEFAULT_GOAL', name);
          }
          fresh = colons === ':';
          if (script.length) addLine(script.join(';'));
        }
      }
    }
  }

  const named = flagValues(options, '-f --file --makefile').map(plain);
  const files = named.length ? named : [fileIn(dir, ['GNUmakefile', 'makefile', 'Makefile'], site) ?? GAP];
  for (const file of files) readFile(file);
  if (!rules.size) return undefined;
  const phony = new Set(rules.get('.PHONY')?.needs);
  const shell = expanded('$(SHELL)');

  return {
    goals: (goals.length ? goals : namesIn('$(.DEFAULT_GOAL)')).map((name) => ({ name })),
    find({ name, variables: inherited }) {
      const rule = rules.get(name);
      const path = within(dir, name);
      const missing = !path.includes(GAP) && repoPath(path, site) !== undefined && !kindOf(path, site);
      if (!rule) return missing || name.includes(GAP) ? undefined : { steps: [] };
      const variables = new Map(inherited);
      for (const setting of rule.settings) assign(setting, variables);
      const own = new Map([...variables, ['@', name], ['<', rule.needs[0] ?? ''], ['^', rule.needs.join(' ')]]);
      // A file that exists is most likely up to date.
      const runs = (phony.has(name) || missing) && (shell.includes(GAP) || isShell(shell));
      const lines = rule.recipe.map((line) =>
        runs && !branchesOn(line, /(?<!\$)\$[({]/) ? expanded(line, own).replace(/^[\s@+-]+/, '') : GAP,
      );
      const scripts = runs && rules.has('.ONESHELL') ? [lines.join('\n')] : lines;
      const passed = [...overrides].map((pair) => encodeURIComponent(pair.join('=').toWellFormed()));
      return {
        steps: [...rule.needs.map((need) => ({ name: need, variables })), ...scripts],
        dir,
        variables: [...overrides, ['make overrides', passed]],
      };
    },
  };
};
