import { code, shellWord } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { list } from '../../base/words.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import type { Evidence } from '../audit/evidence.ts';
import { type Trespass, trespassesIn } from '../audit/trespasses.ts';
import type { Report, Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

function describe({ run }: Evidence, group: Trespass[]): Report | [] {
  const { kind, agents, during, where, path } = group[0] as Trespass;
  const paths = group.map((one) => one.path);
  const them = paths.length > 1 ? 'them' : 'it';
  const common = { agents, paths, at: atLine(path) };
  const calls = `${during.length > 1 ? 'calls' : 'a call'} of ${list(during.map(code))}`;
  const when = during.length ? `That was during ${calls}.` : 'No recorded call shows who did it.';
  const viewer = agents.find((id) => id !== DISPATCHER) ?? run.agents.find(({ step }) => !step)?.id;
  const undo = `Compare with ${code(`${run.plan.command} run show ${viewer} ${shellWord(path)}`)}, and undo the change. To keep one that was nobody else’s, add ${them} to a claim in the manifest and run \`run start\` again.`;
  const read = { severity: 'warning', help: 'Read the change: no agent’s report covers it.' } as const;
  switch (kind) {
    case 'stray':
      return [];
    case 'proven':
      return {
        ...common,
        severity: agents.join() === DISPATCHER ? 'warning' : undefined,
        message: `${list(agents.map(code))} changed ${files(paths)}${where} without a claim.`,
        help: undo,
      };
    case 'unclaimed':
      return {
        ...common,
        severity: during.join() === DISPATCHER ? 'warning' : undefined,
        message: `${files(paths)} changed during the run, and nobody in this tree claims ${them}. ${when}`,
        help: undo,
      };
    case 'out-of-turn':
      return { ...common, ...read, message: `${files(paths)} changed before or after the owner’s turn. ${when}` };
    case 'beside':
      return {
        ...common,
        ...read,
        message: `${files(paths)} changed during ${calls}, and during none of the owner’s.`,
      };
  }
}

export const rule: Rule = {
  id: 'unclaimed-change',
  severity: 'error',
  summary: 'A file changed outside every claim, or outside its writer’s.',
  audit: { rank: 4, check: (evidence) => trespassesIn(evidence).flatMap((group) => describe(evidence, group)) },
};
