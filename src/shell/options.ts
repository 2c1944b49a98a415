import type { Arg } from './shell.ts';

/** A command line, as most programs would read it. */
export interface Options {
  /** Each flag with its values. `-fd` gives `-fd`, `-f` and `-d`. */
  flags: Map<string, Arg[]>;
  operands: Arg[];
  /** The operands after `--`, if there is one. */
  afterDashes?: Arg[];
  /** The operands that follow a flag which is not known to take a value, each with that flag. */
  afterFlag: Map<Arg, string>;
}

export const wordsOf = (text: string | undefined): string[] => text?.split(/\s+/).filter(Boolean) ?? [];

/** `values` are the flags that take one. After `most` operands everything is an operand, as for a wrapper. */
export function parseOptions(args: readonly Arg[], values: readonly string[], most = Infinity): Options {
  const options: Options = { flags: new Map(), operands: [], afterFlag: new Map() };
  const add = (flag: string, value?: Arg): void => {
    const known = options.flags.get(flag) ?? [];
    options.flags.set(flag, known);
    if (value) known.push(value);
  };
  for (let at = 0; at < args.length; at += 1) {
    const arg = args[at] as Arg;
    const { text } = arg;
    const [, name = text, inline] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    const finished = options.afterDashes || options.operands.length >= most;
    if (!finished && text === '--') options.afterDashes = [];
    else if (finished || !(/^-./s.test(text) || (inline !== undefined && values.includes(name)))) {
      options.operands.push(arg);
      options.afterDashes?.push(arg);
    } else if (inline !== undefined && (text.startsWith('--') || values.includes(name)))
      add(name, { ...arg, text: inline });
    else if (values.includes(text)) add(text, args[++at]);
    else {
      add(name);
      const next = args[at + 1];
      if (next) options.afterFlag.set(next, name);
      for (let n = 1; !text.startsWith('--') && /\w/.test(text.charAt(n)); n += 1) {
        const flag = `-${text[n]}`;
        if (!values.includes(flag)) add(flag);
        else {
          if (next && n + 1 === text.length) options.afterFlag.delete(next);
          add(flag, n + 1 < text.length ? { ...arg, text: text.slice(n + 1) } : args[++at]);
          break;
        }
      }
    }
  }
  return options;
}

export const hasFlag = ({ flags }: Options, names: string | undefined): boolean =>
  wordsOf(names).some((name) => flags.has(name));

export const flagValues = ({ flags }: Options, names: string | undefined): Arg[] =>
  wordsOf(names).flatMap((name) => flags.get(name) ?? []);
