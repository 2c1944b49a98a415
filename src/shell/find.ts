import { flagValues, parseOptions, wordsOf } from './options.ts';
import { type Arg, type Invocation, kindOf, type Shell, spell, subshell, targetOf, unknown } from './shell.ts';

/** Replaces `{}`, or another marker, by what was found; without a marker, `append` adds it at the end. */
function feed(template: Arg[], found: Arg[], marker: string, append: boolean): Arg[] {
  if (!template.some(({ text }) => text.includes(marker))) return append ? [...template, ...found] : template;
  return template.flatMap((arg) =>
    arg.text.includes(marker)
      ? found.map((item) => ({ ...item, text: arg.text.replaceAll(marker, () => item.text) }))
      : [arg],
  );
}

/** The patterns that bound what a `find` expression can select. */
function bounds(roots: Arg[], tests: string[], shell: Shell): Arg[] {
  const names: string[] = [];
  const except: string[] = [];
  const paths: string[] = [];
  const prunes = tests.includes('-prune') && tests.includes('-o');
  // Whether each open group is negated.
  const groups = [false];
  for (const [n, test] of tests.entries()) {
    const value = (tests[n + 1] ?? '').replace(/\[[^\]]*\]/g, '?');
    const negated = (tests[n - 1] === '!' || tests[n - 1] === '-not') !== !!groups.at(-1);
    if (test === '(') groups.push(negated);
    if (test === ')') groups.pop();
    const pruned = prunes && n < tests.lastIndexOf('-prune');
    if (test === '-name' || test === '-iname')
      (negated || pruned ? except : names).push(negated || pruned ? `**/${value}` : value);
    if (test === '-path')
      (negated || pruned ? except : paths).push(
        value.replace(/(^|\/)\*(?=\/|$)/g, '$1**').replace(/\/\*(?!\*)/, '/**/*'),
      );
  }
  // With alternatives that are not all names, a name no longer narrows the result.
  const alternatives = tests
    .slice(prunes ? tests.lastIndexOf('-prune') + 2 : 0)
    .filter((test) => test === '-o' || test === '-or').length;
  const patterns = names.length > alternatives ? names : ['*'];
  const shallow = tests[tests.indexOf('-maxdepth') + 1] === '1' && tests.includes('-maxdepth');
  const [path] = paths;
  const narrowed =
    path && !alternatives && path.endsWith('/**') && !path.startsWith('*') ? [{ text: path.slice(0, -3) }] : roots;
  return narrowed.flatMap((root) =>
    kindOf(root.text, shell) === 'file'
      ? [root]
      : patterns.map((name) => ({ text: `${root.text}/${shallow ? '' : '**/'}${name}`, except })),
  );
}

export function find(call: Invocation, shell: Shell): Arg[] {
  const args = call.args.slice(1).filter(({ text }, n) => n > 0 || !/^-[HLPE]$/.test(text));
  const firstTest = args.findIndex(({ text }) => /^[-(!]/.test(text));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  const tests: string[] = [];
  const actions: Arg[][] = [];
  let action: Arg[] | undefined;
  for (const arg of firstTest < 0 ? [] : args.slice(firstTest)) {
    if (action && (arg.text === ';' || arg.text === '+')) action = undefined;
    else if (action) action.push(arg);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(arg.text)) {
      action = [];
      actions.push(action);
    } else tests.push(arg.text);
  }
  const found = bounds(roots.length ? roots : [{ text: '.' }], tests, shell);
  for (const arg of tests.includes('-delete') ? found : []) {
    shell.effects.push({
      kind: 'write',
      action: 'delete',
      target: targetOf(arg, shell.cwd),
      command: spell(call.args),
      cwd: shell.cwd,
    });
  }
  for (const template of actions.filter((words) => words.length)) {
    shell.exec({ ...call, args: feed(template, found, '{}', false), stdin: unknown(), prefix: '' }, subshell(shell));
  }
  return found;
}

export function fd(call: Invocation, shell: Shell): Arg[] {
  const exec = call.args.findIndex(({ text }) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(text));
  const options = parseOptions(
    call.args.slice(1, exec < 0 ? undefined : exec),
    wordsOf('-e --extension -t --type -E --exclude -d --max-depth'),
  );
  const extensions = flagValues(options, '-e --extension').map(({ text }) => `*.${text}`);
  const roots = options.operands.length > 1 ? options.operands.slice(1) : [{ text: '.' }];
  const found = roots.flatMap((root) =>
    (extensions.length ? extensions : ['*']).map((name) => ({ text: `${root.text}/**/${name}` })),
  );
  const template = exec < 0 ? [] : call.args.slice(exec + 1).filter(({ text }) => text !== ';');
  if (template.length) shell.exec({ ...call, args: feed(template, found, '{}', true), prefix: '' }, subshell(shell));
  return found;
}

export function xargs(call: Invocation, shell: Shell): Arg[] {
  const options = parseOptions(
    call.args.slice(1),
    wordsOf('-I -J -n -P -L -s -d -a -E -j --max-args --max-procs --delimiter --arg-file'),
    1,
  );
  const inline = options.operands.findIndex(({ text }) => text === ':::');
  const template = inline < 0 ? options.operands : options.operands.slice(0, inline);
  const listed = inline < 0 ? call.stdin : options.operands.slice(inline + 1);
  const input = flagValues(options, '-a --arg-file').length ? unknown() : listed;
  const items = input.flatMap((arg) => arg.text.split(/\s+/).flatMap((text) => (text ? [{ ...arg, text }] : [])));
  const [marker] = flagValues(options, '-I -J');
  if (!template.length) return items;
  return shell.exec(
    { ...call, args: feed(template, items, marker?.text ?? '{}', !marker), stdin: unknown(), prefix: '' },
    subshell(shell),
  );
}
