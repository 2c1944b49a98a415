// Text for PowerShell and cmd.

import { forwardSlashes } from '../../base/paths.ts';
import { type Arg, absolute, type Invocation, opaque, type Shell, subshell, UNKNOWN } from '../shell.ts';
import { type CommandTable, settingOf } from '../table.ts';
import { powerShellAsShell } from './powershell.ts';

/** PowerShell always sets it, so a row can ask for it in `when`. */
const MARKER = 'PSHOME';

const INERT = /@'\n[\s\S]*?(?:\n'@|$)|@"\n[\s\S]*?(?:\n"@|$)|'[^']*'|"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|(?<!\S)#.*/g;
const HERE_DOCUMENT = /<<-? ?['"]?\w+['"]?.{0,200}\n/;
const ONLY_SH = /[;\n][ \t]*(?:then|fi|done|esac)\b|(?:^|[;&\n])[ \t]*(?:export )?\w+=/;
const ONLY_POWERSHELL = /(?:^|[;\n])[ \t]*\$(?:env:\w+ ?=|\w+ = )|^& |\| ?[%?] ?\{|> ?\$null\b/i;
const STAGE = /(?:^|[;|&({\n])[ \t]*([a-z][\w-]*)([^;|&({\n]*)/gi;
const PARAMETER =
  / -(?:recurse|force|(?:literal)?path|destination|filter|include|name|id|itemtype|erroraction|whatif)\b/i;

/** Whether text can only be PowerShell: it has a cmdlet, an alias of one with its parameters, or its own syntax. */
export function isPowerShell(text: string, table: CommandTable): boolean {
  const code = text.replace(INERT, "''");
  if (ONLY_SH.test(code) || (!/^@['"]$| @['"]$/m.test(text) && HERE_DOCUMENT.test(text))) return false;
  return (
    ONLY_POWERSHELL.test(code) ||
    [...code.matchAll(STAGE)].some(([, name = '', rest = '']) => {
      if (!name.includes('-') && name !== 'gci' && !PARAMETER.test(rest)) return false;
      const rows = table(name);
      return settingOf(rows, 'style') === 'powershell' || rows.some(({ when }) => when === MARKER);
    })
  );
}

export function runPowerShell(text: string, shell: Shell): Arg[] {
  shell.variables.set(MARKER, [{ text: UNKNOWN }]);
  return shell.run(powerShellAsShell(forwardSlashes(text)), shell);
}

/** Both shells join their arguments into one line. */
const lineOf = (args: Arg[]): string =>
  args
    .map(({ text }, n) => (n > 0 && /^[^'"|;&]*\s[^'"|;&]*$/.test(text) ? `"${text}"` : text))
    .join(' ')
    .replaceAll(UNKNOWN, '${_unknown}');

export function powershell(call: Invocation, shell: Shell): Arg[] {
  const args = call.args.slice(1);
  const indexOf = (flag: RegExp): number => args.findIndex(({ text }) => flag.test(text));
  const [command, file, dir] = [
    /^[-/]c(?:om(?:mand)?)?$/i,
    /^-(?:f|file|e|ec|encodedcommand)$|^\S*\.ps1$/i,
    /^-(?:wd|workingdirectory)$/i,
  ].map(indexOf) as [number, number, number];
  // Windows PowerShell takes a command with no flag before it.
  const at = command < 0 ? indexOf(/\s/) : command + 1;
  if (at < 0 || (file >= 0 && file < at)) return opaque(call, shell);
  const cwd = dir >= 0 && dir < at ? absolute(forwardSlashes(args[dir + 1]?.text ?? UNKNOWN), shell.cwd) : shell.cwd;
  return runPowerShell(lineOf(args[at]?.text === '-' ? call.stdin : args.slice(at)), subshell(shell, cwd));
}

export function cmd(call: Invocation, shell: Shell): Arg[] {
  const at = call.args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text));
  if (at < 0) return opaque(call, shell);
  const inner = subshell(shell);
  inner.variables.delete(MARKER);
  const text = forwardSlashes(lineOf(call.args.slice(at + 1)))
    .replace(/"[^"]*"|['`]|(?<![&>])&(?!&)/g, (mark) => (mark === '&' ? ';' : mark.length > 1 ? mark : `\\${mark}`))
    .replace(/%(\w+)%/g, (_, name: string) => `\${${name.toUpperCase()}}`)
    .replace(/>\s*nul\b/gi, '>/dev/null')
    .replace(/(?<=^|[;&|(]) *@?(?:if (?:not )?exist (?:"[^"]*"|\S+)|call) /gi, ' ')
    .replace(
      /(?<=^|[;&|(]) *set (?:"(\w+)=([^"]*)"|(\w+)=([^\s;&|]*))/gi,
      (_, a, b, c, d) => ` ${(a ?? c).toUpperCase()}="${b ?? d}"`,
    );
  return shell.run(text, inner);
}
