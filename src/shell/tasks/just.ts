import { dirOf } from '../../base/paths.ts';
import { shellWord } from '../../base/quote.ts';
import { flagValues, hasFlag, parseOptions, wordsOf } from '../options.ts';
import {
  assignments,
  branchesOn,
  fill,
  GAP,
  ifShell,
  isShell,
  NO_TASKS,
  nearestFile,
  plain,
  positionals,
  type Reader,
  type Site,
  type Task,
  type TaskCall,
  within,
} from './task.ts';

interface Recipe {
  attributes: string;
  parameters: { name: string; sigils: string; fallback?: string }[];
  needs: string;
  body: string[];
}

interface Justfile {
  recipes: Map<string, Recipe>;
  /** Expressions by name. A setting's name starts with `set `, and an alias's with `alias `. */
  values: Map<string, string>;
  first?: string;
}

const NAMES = ['justfile', 'Justfile', 'JUSTFILE', '.justfile', '.Justfile', '.JUSTFILE'];
const STRING = /'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`/.source;
const GROUP = /\((?:[^()]|\([^()]*\))*\)/.source;
const TERM = `${STRING}|[\\w-]+(?:${GROUP})?|${GROUP}`;
const HEADER = new RegExp(`^@?([\\w-]+)((?:${STRING}|[^:'"\`#])*):(?!=)((?:${STRING}|[^'"\`#])*)`);
const all = (pattern: string, text: string): RegExpExecArray[] => [...text.matchAll(new RegExp(pattern, 'g'))];

function parse(path: string, site: Site, into: Justfile): Justfile {
  const text = (site.read(path) ?? '').replace(/^([\w -]+:= *)('''|"""|```).*?(?:\2|$(?!\n))/gms, `$1${GAP}`);
  const imports: string[] = [];
  let attributes = '';
  let body: string[] = [];
  for (const line of text.split(/(?<!\\)\n/)) {
    const [, name, value] = /^(?:export +)?((?:set +|alias +)?[\w-]+) *:=(.*)/s.exec(line) ?? [];
    const [, recipe, signature = '', needs = ''] = HEADER.exec(line.replaceAll('\\\n', ' ')) ?? [];
    if (/^\s|^$/.test(line)) body.push(line.trimStart());
    else if (line.startsWith('[')) attributes += line;
    else if (!line.startsWith('#')) {
      body = [];
      // The recipe for another system stands beside one of the same name.
      const flags = attributes.replace(new RegExp(STRING, 'g'), '');
      const foreign = /\bwindows\b/.test(flags) && !/\b(?:unix|linux|macos)\b/.test(flags);
      if (name) into.values.set(name.replace(/ +/, ' '), value?.trim() ?? '');
      else if (/^set +[\w-]+/.test(line)) into.values.set(wordsOf(line).slice(0, 2).join(' '), 'true');
      else if (/^import\?? +['"]/.test(line)) imports.push(line.split(/['"]/)[1] ?? '');
      else if (recipe && !foreign) {
        const parameters = all(`([+*$]{0,2})([\\w-]+)(?: *= *(${TERM}))?`, signature).map(
          ([, sigils = '', name = '', fallback]) => ({ name, sigils, fallback }),
        );
        into.recipes.set(recipe, { attributes, parameters, needs, body });
        if (!into.first || /\bdefault\b/.test(flags)) into.first = recipe;
      }
      attributes = '';
    }
  }
  for (const file of imports) {
    const { recipes, values } = parse(within(dirOf(path), file), site, { recipes: new Map(), values: new Map() });
    into.recipes = new Map([...recipes, ...into.recipes]);
    into.values = new Map([...values, ...into.values]);
  }
  return into;
}

/** Strings, names and backticks, joined by `+` and `/`. A condition, or a function that is not listed, is a gap. */
function evaluate(expression: string, lookup: (name: string) => string | undefined, site: Site): string {
  const tokens = all(`${TERM}|#.*|[^\\s\\\\]`, expression).flatMap(([token]) => (token[0] === '#' ? [] : token));
  if (tokens.includes('if')) return GAP;
  const values = tokens.map((token) => {
    const [, name = token, inner] = /^([\w-]*)\((.*)\)$/s.exec(token) ?? [];
    if (token === '+' || token === '/') return token.replace('+', '');
    if (/^['"`]./s.test(token))
      return token[0] === '`' ? `$( ${token.slice(1, -1)} )` : token.slice(1, -1).replaceAll('\\"', '"');
    if (!inner) return lookup(token) ?? GAP;
    if (name === '') return evaluate(inner, lookup, site);
    if (name === 'quote') return shellWord(evaluate(inner, lookup, site));
    const [, key, fallback = GAP] = /^env(?:_var|_var_or_default)?\(.(\w+).(?:,(.*))?\)$/s.exec(token) ?? [];
    return key ? (site.environment.get(key) ?? evaluate(fallback, lookup, site)) : GAP;
  });
  const result = values.join('');
  site.spend(1 + (expression.length + result.length) / 16);
  return result;
}

export const readJust: Reader = (args, site) => {
  const options = parseOptions(args, wordsOf('-f --justfile -d --working-directory --color -E --dotenv-path'), 1);
  const lists = '-n --dry-run -l --list --summary -s --show --dump --evaluate --variables --groups --usage';
  if (hasFlag(options, `${lists} -h --help -V --version`)) return NO_TASKS;
  const harmless = /^(?:-[fdEqvu]+|--(?:justfile|working-directory|color|dotenv-path|quiet|verbose|yes|unstable))$/;
  if ([...options.flags.keys()].some((flag) => !harmless.test(flag))) return undefined;
  const [file] = flagValues(options, '-f --justfile').map((arg) => within(site.cwd, plain(arg)));
  const path = file ?? nearestFile(within(site.cwd), NAMES, site);
  if (!path) return undefined;
  const { recipes, values, first } = parse(path, site, { recipes: new Map(), values: new Map() });
  const [home = dirOf(path)] = flagValues(options, '-d --working-directory').map((arg) => within(site.cwd, plain(arg)));
  const recipeOf = (name: string): Recipe | undefined => recipes.get(wordsOf(values.get(`alias ${name}`))[0] ?? name);
  const isSet = (name: string): boolean => !!values.get(`set ${name}`)?.startsWith('true');

  const words = options.operands.map(plain);
  const known = new Map([
    ['justfile()', path],
    ['justfile_directory()', dirOf(path)],
    ['invocation_directory()', within(site.cwd)],
    ['just_executable()', 'just'],
  ]);
  while (words[0]?.includes('=')) for (const pair of assignments(words.splice(0, 1))) known.set(...pair);
  const global = (name: string): string =>
    known.get(name) ?? (values.has(name) ? evaluate(values.get(name) ?? '', global, site) : GAP);

  // Each recipe takes as many words as it has parameters.
  const goals: TaskCall[] = words.length ? [] : [{ name: first ?? GAP }];
  for (let name = words.shift(); name !== undefined; name = words.shift()) {
    const parameters = recipeOf(name)?.parameters;
    if (!parameters) return undefined;
    const variadic = parameters.some(({ sigils }) => /[+*]/.test(sigils));
    goals.push({ name, args: words.splice(0, variadic ? words.length : parameters.length) });
  }

  function find({ name, args = [] }: TaskCall): Task | undefined {
    const recipe = recipeOf(name);
    if (!recipe) return undefined;
    const { attributes, parameters, needs, body } = recipe;
    const own = new Map<string, string>();
    const value = (expression: string): string => evaluate(expression, (one) => own.get(one) ?? global(one), site);
    const positional: string[] = [];
    for (const [n, { name, sigils, fallback }] of parameters.entries()) {
      const given = args.slice(n, /[+*]/.test(sigils) ? undefined : n + 1);
      if (!given.length && fallback) given.push(value(fallback));
      if (!given.length && !sigils.includes('*')) return undefined;
      own.set(name, given.join(' '));
      positional.push(...given);
    }
    const [before = [], after = []] = needs.split('&&').map((part) =>
      all(`${GROUP}|[\\w:-]+`, part).map(([need]) => {
        const [name = '', ...terms] = all(`${TERM}|[+/]`, need.replace(/^\(|\)$/g, '')).map(([term]) => term);
        return { name, args: terms.map((term) => (terms.some((one) => /^[+/]$/.test(one)) ? GAP : value(term))) };
      }),
    );
    const lines = body.filter(Boolean).map((line) => fill(line, site, value));
    const interpreter = /\bscript\b(?:\((.*?)\))?/.exec(attributes.replace(/(?:doc|group)\(.*?\)/g, ''));
    const whole = interpreter || lines[0]?.startsWith('#!');
    const shell = interpreter ? (interpreter[1] ?? values.get('set script-interpreter')) : values.get('set shell');
    const scripts = whole ? [ifShell(lines.join('\n'))] : lines.map((line) => line.replace(/^[@-]+/, ''));
    const moves = [values.get('set working-directory'), /working-directory *[:(] *('.*?'|".*?")/.exec(attributes)?.[1]];
    const stays = /\bno-cd\b/.test(attributes) || (isSet('no-cd') && !moves[1]);
    const numbered = isSet('positional-arguments') || attributes.includes('positional-arguments');
    const clear = isShell(shell ?? 'sh') && !(parameters.length && scripts.some((script) => branchesOn(script)));
    return {
      steps: [...before, ...(clear ? scripts : [GAP]), ...after],
      dir: stays ? site.cwd : within(home, ...moves.flatMap((move) => (move ? value(move) : []))),
      variables: [
        ...[...own].filter((_, n) => isSet('export') || parameters[n]?.sigils.includes('$')),
        ...(numbered ? positionals(positional) : []),
      ],
    };
  }
  return { goals, find };
};
