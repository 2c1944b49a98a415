// PowerShell, rewritten as the shell text that runs the same commands on the same paths. Values are not computed.

/** Text, or what stands between brackets. */
type Part = string | Group;
interface Group {
  open: string;
  words: Word[];
}
/** Parts with no space between them, or one operator. */
type Word = Part[];

const TOKEN =
  /@'\n[\s\S]*?(?:\n'@|$)|@"\n[\s\S]*?(?:\n"@|$)|(?:'[^']*')+|(?:"[^"`]*(?:`[\s\S][^"`]*)*")+|<#[\s\S]*?(?:#>|$)|(?<!\S)#.*|(?:[^\S\n]|`\n)+|\$\{[^}]*\}|[$@]?\(|@?\{|[\d*]?>>?(?:&\d)?|&&|\|\|?\s*|,\s*|=|(?:[^\s'"`(){};|&,=>$@]|[$@](?![({'"])|`.)+|[\s\S]/g;
const OPERATOR = /^(?:[;\n&]|&&|\|\|?|[\d*]?>>?(?:&\d)?)$/;
const VARIABLE = /\$\{([\w:]+)\}|\$((?:env:)?\w+)/gi;
const KEYWORD = /^(?:if|elseif|else|try|catch|finally|while|do|for|switch|function)$/i;
/** The properties by which an item stands for itself. */
const ITSELF = /^\.(?:FullName|Path|PSPath|Id|OwningProcess)$/i;
const NOT_KNOWN = '"$_unknown"';

function wordsIn(text: string): Word[] {
  const top: Group = { open: '', words: [[]] };
  const open = [top];
  for (const [token] of text.matchAll(TOKEN)) {
    const { words } = open.at(-1) as Group;
    const operator = token.startsWith('|') ? token.trim() : token;
    if (OPERATOR.test(operator)) words.push([operator], []);
    else if (/^(?:\s|`\n|#|<#)/.test(token)) words.push([]);
    else if (/^[)}]$/.test(token)) open.length = Math.max(1, open.length - 1);
    else if (/^[$@]?[({]$/.test(token)) {
      const group = { open: token, words: [[]] };
      // `if(…){…}` needs no spaces.
      if (token === '{' || KEYWORD.test(textOf(words.at(-1))) || /^foreach$/i.test(textOf(words.at(-1))))
        words.push([]);
      words.at(-1)?.push(group);
      open.push(group);
    } else words.at(-1)?.push(token.startsWith(',') ? ',' : token);
  }
  return top.words;
}

const textOf = (word: Word | undefined): string => (word?.length === 1 && typeof word[0] === 'string' ? word[0] : '');

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

function nameOfVariable(name: string): string {
  if (/^env:|^(?:home|pwd)$/i.test(name)) return name.replace(/^env:/i, '').toUpperCase();
  return /^(?:_|psitem)$/i.test(name) ? '_item' : name.toLowerCase().replace(/\W/g, '_');
}

/** Text in which variables are expanded. Without quotes, wildcards are too. */
function interpolated(text: string, isQuoted: boolean): string {
  const literal = (piece: string): string =>
    isQuoted
      ? piece && quote(piece.replace(/`(.)/gs, '$1'))
      : piece.replace(/`(.)/g, '$1').replace(/[^\w*?./:,+-]/g, '\\$&');
  let result = '';
  let from = 0;
  for (const { 0: whole, 1: braced, 2: plain, index } of text.matchAll(VARIABLE)) {
    result += `${literal(text.slice(from, index))}"\${${nameOfVariable(braced ?? plain ?? '')}}"`;
    from = index + whole.length;
  }
  return result + literal(text.slice(from)) || "''";
}

function partAsShell(part: Part, previous: Part | undefined): string {
  if (typeof part !== 'string') return part.open.endsWith('(') ? `"$( ${script(part.words)}\n)"` : NOT_KNOWN;
  if (/^@['"]\n/.test(part)) return quote(part.slice(3, -3));
  if (/^'.*'$/s.test(part)) return quote(part.slice(1, -1).replaceAll("''", "'"));
  if (/^".*"$/s.test(part)) {
    const text = part
      .slice(1, -1)
      .replace(/\$\((\$[\w:]+)(\.\w+)?\)/g, (whole, name: string, property?: string) =>
        !property || ITSELF.test(property) ? `\${${name.slice(1)}}` : whole,
      );
    return interpolated(text.replace(/\$\([^)]*\)/g, '$_unknown'), true);
  }
  if (/^\$null$/i.test(part)) return '/dev/null';
  const [, variable = '', property] = /^(\$\w+)?(\.\w+)$/.exec(part) ?? [];
  if (!property || !(variable || typeof previous === 'object')) return interpolated(part, false);
  return ITSELF.test(property) ? variable && interpolated(variable, false) : NOT_KNOWN;
}

function wordAsShell(word: Word): string {
  const text = textOf(word);
  if (OPERATOR.test(text)) return text.replace('*', '');
  return word.map((part, n) => partAsShell(part, word[n - 1])).join('');
}

const groupsIn = (words: Word[]): Group[] => words.flat().filter((part) => typeof part !== 'string');
const block = (groups: Group[]): string => groups.map(({ words }) => `${script(words)}\n`).join('') || ':\n';

/** One stage of a pipeline. */
function command(words: Word[]): string {
  const [first = [], ...rest] = words;
  const name = textOf(first);
  const [head, ...bodies] = groupsIn(rest);
  if (name === '&') return head?.open === '{' ? `{ ${block([head])}}` : rest.map(wordAsShell).join(' ') || ':';
  if (KEYWORD.test(name)) return `{ ${block(groupsIn(rest))}}`;
  if (head && /^(?:foreach(?:-object)?|%)$/i.test(name)) {
    if (head.open === '{') return `{ read _item\n${block([head, ...bodies])}}`;
    const [variable, , ...list] = head.words.filter((word) => word.length);
    return `for ${nameOfVariable(textOf(variable).slice(1)) || '_item'} in "$( ${script(list)}\n)"; do ${block(bodies)}done`;
  }
  const [start] = first;
  if (typeof start === 'string' && !/^(?:['"$@[]|\d+$)/.test(start)) return words.map(wordAsShell).join(' ');
  // An expression: a list of values, or something that is computed from them.
  const end = words.findIndex((word) => OPERATOR.test(textOf(word)));
  const [terms, redirections] = end < 0 ? [words, []] : [words.slice(0, end), words.slice(end)];
  const itemsOf = (word: Word): Word[] =>
    split(
      word.map((part) => [part]),
      /^,$/,
    ).map((item) => item.flat());
  const [program, values] = terms.length > 1 ? [':', terms] : ['printf %s', itemsOf(first)];
  return [program, ...[...values, ...redirections].map(wordAsShell)].join(' ');
}

function split(words: Word[], separator: RegExp): Word[][] {
  const lists: Word[][] = [[]];
  for (const word of words) {
    if (separator.test(textOf(word))) lists.push([]);
    else if (word.length) lists.at(-1)?.push(word);
  }
  return lists.filter((list) => list.length);
}

function statement(words: Word[]): string {
  const [[variable, ...glued] = [], ...rest] = words;
  const [[operator, ...value] = [], ...more] = glued.length ? [glued, ...rest] : rest;
  if (typeof variable === 'string' && /^\$[\w:]+$/.test(variable) && operator === '=')
    return `${nameOfVariable(variable.slice(1))}=$( ${script([value, ...more])}\n)`;
  return split(words, /^\|$/).map(command).join(' | ') || ':';
}

const script = (words: Word[]): string =>
  split(words, /^(?:[;\n]|&&|\|\|)$/)
    .map(statement)
    .join('\n') || ':';

export const powerShellAsShell = (text: string): string => script(wordsIn(text));
