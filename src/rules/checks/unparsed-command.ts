import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import type { Rule } from '../rule.ts';

export const rule: Rule = {
  id: 'unparsed-command',
  severity: 'warning',
  summary: 'A command is not valid shell, so not all of it could be checked.',
  check: ({ agents, manifest }) =>
    (manifest.traits.instructs ? agents : []).flatMap(({ id, commands }) =>
      commands.flatMap(({ text, effects }) =>
        effects
          .filter(({ kind }) => kind === 'unparsed')
          .slice(0, 1)
          .map(({ command, why }) => ({
            message: `${code(id)} runs ${code(clip(command))}, which could not be checked in full: ${why}.`,
            help: 'Mend the command. It is read as Bash.',
            at: text.at,
            agents: [id],
          })),
      ),
    ),
};
