import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import { enter, type Incident, type Ledger } from '../../ledger/entries.ts';
import { commandTable, programName } from '../../shell/table.ts';
import { type Refusal, wordRefusal } from './refusal.ts';

/** Only a command's program is kept, with its subcommand if the table knows that. The rest may hold credentials. */
function withoutArguments(command: string): string {
  const words = command.replace(/^(?:\w+=\S*\s+)+/, '').split(/\s+/);
  const program = /^[\w./-]*$/.test(words[0] ?? '') ? programName(words[0] ?? '') : '';
  const known = commandTable([])(program).some((row) =>
    row.run
      .split(' ')[1]
      ?.split('|')
      .includes(words[1] ?? ''),
  );
  const kept = words.slice(0, known ? 2 : 1);
  return command && `${[program, ...kept.slice(1)].join(' ')}${words.length > kept.length || !program ? ' …' : ''}`;
}

function note(ledger: Ledger, agent: string, incident: Omit<Incident, 'agent' | 'at'>): void {
  try {
    enter(ledger, [{ ...incident, agent, what: clip(incident.what, 400), at: Date.now() }]);
  } catch {
    // The verdict stands even if it cannot be noted.
  }
}

const MOST_PATHS = 20;

export function noteRefusal(ledger: Ledger, agent: string, refusal: Refusal, command: string): void {
  const [what] = wordRefusal(
    'command' in refusal ? { ...refusal, command: withoutArguments(refusal.command) } : refusal,
    command,
  );
  const [rule, paths] = [
    'rule' in refusal ? refusal.rule : undefined,
    'paths' in refusal ? refusal.paths.slice(0, MOST_PATHS) : undefined,
  ];
  note(ledger, agent, { type: 'refused', kind: refusal.kind, rule, paths, what });
}

export const noteUnparsed = (ledger: Ledger, agent: string, command: string): void =>
  note(ledger, agent, { type: 'unjudged', what: `${code(withoutArguments(command))} could not be parsed.` });
