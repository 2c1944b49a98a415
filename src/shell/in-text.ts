import { codeSpans, type Line } from '../base/markdown/line.ts';
import { readMarkdown } from '../base/markdown/read.ts';
import { BUILTINS } from './builtins.ts';
import { PLACEHOLDER } from './effects.ts';
import { type CommandTable, programName } from './table.ts';

const SHELL_FENCE = /^(?:sh|bash|zsh|shell|console|shell-session|terminal)$/;
const PROHIBITION =
  /\b(?:never|not|no(?! (?:errors?|failures?|warnings?))|don['’]?t|mustn['’]?t|shouldn['’]?t|can['’]?t|cannot|avoid\w*|without|instead of|rather than|forbid\w*|prohibit\w*|bann?(?:ed)?|refrain|stop (?:using|running)|disallow\w*)\b|❌|🚫|⛔/gi;
/** Words that turn a prohibition back into an instruction. */
const REVERSAL =
  /\b(?:but|instead(?! of)|then|always|forget(?:ting)? to|(?:fail|hesitate) to|before (?:you )?(?:run|running))\b|[,—–] *(?:just |only |please )?(?:run|use|do|try)\b/gi;
const LATE_PROHIBITION =
  /^[^.;!?]{0,60}?\b(?:(?:is|are) (?:\w+ )?(?:forbidden|banned|prohibited|not (?:allowed|permitted|safe)|off[- ]limits|unsafe|dangerous)|must (?:not|never) be|(?:would|will) (?:destroy|erase|wipe|clobber|discard))/i;
/** The command is what the task is about, not a step in it. */
const MENTION =
  /\b(?:document\w*|mention\w*|explain\w*|describ\w*|replace|reword|says?|recommends?|detects?|blocks?|rejects?|refuses?|warns?|the (?:string|text|phrase|words?)|tells? users|instructions? (?:for|to)|(?:dispatcher|orchestrator|lead|user|CI|I) (?:will |then )?(?:runs?|handles?))\b/gi;
const INSTRUCTION = /\b(?:run|execute|then|call|invoke)\b/gi;

const lastIndex = (pattern: RegExp, text: string): number => [...text.matchAll(pattern)].at(-1)?.index ?? -1;

/** Whether the words that lead up to a command forbid it, or only speak of it. */
function isForbidden(lead: string): boolean {
  const sentence =
    lead
      .slice(-400)
      .split(/[.;!?](?=\s)/)
      .at(-1) ?? '';
  // "If it does not pass, run …" forbids nothing.
  const main = sentence.replace(/\b(?:if|when|unless|until|once)\b[^,]*,/gi, '');
  const mentioned = lastIndex(MENTION, main);
  const forbidden = lastIndex(PROHIBITION, main) > lastIndex(REVERSAL, main);
  return forbidden || (mentioned >= 0 && lastIndex(INSTRUCTION, main.slice(mentioned).replace(MENTION, '')) < 0);
}

/** `<path>` in prose stands for a path that the agent will choose, and is no redirect. */
const withoutPlaceholders = (command: string): string =>
  command.replace(/(?<!<)<[a-z][\w ./…-]*(?<! )>/gi, PLACEHOLDER);

/** The commands that a text tells its reader to run: shell fences, and code spans that start with a known program. */
export function commandsInText(
  text: string,
  table: CommandTable,
  parsed?: Line[],
): { written: string; command: string }[] {
  if (!/`|~~~/.test(text)) return [];
  const found: string[] = [];
  const isCommand = (span: string, lead: string): boolean => {
    const [first = '', second] = span.replace(/^(?:\w+=\S*\s+)+/, '').split(/\s+/, 2);
    const program = programName(first);
    const known =
      Object.hasOwn(BUILTINS, program) || table(program).some(({ does, word }) => does !== 'nothing' && !word);
    return known && (second ? !/^[=(:{]/.test(second) : /\brun(?:ning)?\s*$/i.test(lead) && !first.includes('.'));
  };
  // Most tasks name no program, and need not be parsed.
  const mayRun = (line: string): boolean =>
    codeSpans(line).some(({ 2: span = '' }) => isCommand(span.trim().replace(/^\$ /, ''), 'run'));
  if (!/```|~~~/.test(text) && !text.split('\n').some(mayRun)) return [];

  // A list or fence inherits the sense of the heading or the "…:" line that introduces it.
  let introduction = '';
  let paragraph = '';
  let fenced: Line[] = [];
  const closeFence = (): void => {
    const language = fenced[0]?.language ?? '';
    const prompted = fenced.filter((line) => /^\s*\$ /.test(line.text));
    const script = (prompted.length ? prompted.map((line) => line.text.replace(/^\s*\$ /, '')) : dedent(fenced)).join(
      '\n',
    );
    const shell = SHELL_FENCE.test(language) || (!language && isCommand(script.trim(), ''));
    const labelled = /^\s*#.*/.exec(script)?.[0] ?? '';
    if (
      shell &&
      !isForbidden(paragraph || introduction) &&
      !/^\s*#\s*(?:never|don['’]?t|do not|wrong|bad|❌)/i.test(labelled)
    )
      found.push(script);
    fenced = [];
  };
  for (const line of parsed ?? readMarkdown(text).lines) {
    if (line.kind === 'code' && line.opening) fenced.push(line);
    else if (line.kind === 'fence') {
      // A list item or a quote may have ended the last one.
      if (line.opening !== line || fenced.length) {
        closeFence();
        paragraph = introduction = '';
      }
    } else if (line.kind === 'heading') [introduction, paragraph] = [line.title, ''];
    else if (!line.text.trim()) paragraph = '';
    else {
      const item = /^\s*(?:[-*+]|\d+[.)])\s/.test(line.text);
      if (item) paragraph = /^\W*(?:run|use|do|always)\b(?! not)/i.test(line.text) ? '' : introduction;
      let from = 0;
      for (const { 0: whole, 2: span = '', index } of codeSpans(line.text)) {
        paragraph = `${paragraph} ${line.text.slice(from, index)}`.slice(-400);
        from = index + whole.length;
        const later = line.text.slice(from, from + 200).replace(/`[^`]*`/g, 'X');
        const command = span.trim().replace(/^\$ /, '');
        if (isCommand(command, paragraph) && !isForbidden(paragraph) && !LATE_PROHIBITION.test(later))
          found.push(command);
        paragraph += 'X';
      }
      paragraph = `${paragraph}${line.text.slice(from)} `.slice(-400);
      if (!item) introduction = /:\W*$/.test(line.text.slice(-40)) ? paragraph : '';
    }
  }
  closeFence();
  return found
    .filter((written) => written.trim())
    .map((written) => ({ written, command: withoutPlaceholders(written) }));
}

function dedent(lines: Line[]): string[] {
  const indent = lines[0]?.opening?.text.search(/[`~]/) ?? 0;
  return lines.map(({ text }) => text.slice(Math.min(indent, Math.max(0, text.search(/\S/)))));
}
