import { code } from '../../base/quote.ts';
import { list } from '../../base/words.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import type { EffectOf } from '../../shell/effects.ts';
import { loadRun, type Member, memberNamed, type Run, record } from '../state/run.ts';
import { type Caller, callerKey } from './caller.ts';
import { joinFirst, verb } from './reasons.ts';

const WRITING_COMMANDS = ['install', 'uninstall', 'init', 'compile', 'guard', 'worktree'];
const TAKES_A_VALUE = ['--note', '--changed', '--format', '--timeout', '--target'];

const operandsOf = (args: string[]): string[] =>
  args.filter((arg, n) => !arg.startsWith('-') && !TAKES_A_VALUE.includes(args[n - 1] ?? ''));

function join(run: Run, caller: Caller, wanted: Member, event: ToolEvent): string | Caller {
  const free =
    caller.role !== 'agent' || caller.by === 'worktree' || (caller.by === 'join' && caller.agent.turn.state === 'done');
  if (caller.agent && caller.agent !== wanted && (!free || (caller.by === 'worktree' && !event.subagent))) {
    return `You are ${code(caller.agent.id)}, and cannot become another agent. Report what is needed to the dispatcher.`;
  }
  const key = callerKey(event);
  if (!key) return caller;
  if (wanted.turn.caller !== key || wanted.turn.vacant) record(run, { type: 'joined', agent: wanted.id, caller: key });
  // Read again, as another caller may have joined in the same instant.
  if (memberNamed(loadRun(run.dir), wanted.id)?.turn.caller === key)
    return { role: 'agent', agent: wanted, by: 'join' };
  return `Someone else has joined as ${code(wanted.id)}. If you replace them, the dispatcher must first run ${verb(run, `reopen ${wanted.id}`)}.`;
}

/** Judges a call of lint-briefs itself. Returns a refusal, or who the caller is afterwards. */
export function judgeVerb(
  run: Run,
  caller: Caller,
  { args }: EffectOf<'lint-briefs'>,
  event: ToolEvent,
): string | Caller {
  const [command = '', name = '', id] = operandsOf(args);
  if (args.includes('--help') || args.includes('-h')) return caller;
  const subject = memberNamed(run, id);
  if (command === 'run' && name === 'join') {
    if (subject) return join(run, caller, subject, event);
    return `Spell out the id of an agent of this run: ${list(
      run.agents.map((agent) => code(agent.id)),
      12,
      'or',
    )}.`;
  }
  if (caller.role === 'dispatcher' || caller.role === 'unknown') return caller;

  const writes = (WRITING_COMMANDS.includes(command) && !args.includes('--check')) || args.includes('--fix');
  const restores = name === 'show' && args.includes('--restore');
  if (command === 'run' ? ['status', 'show', ''].includes(name) && !restores : !writes) return caller;
  if (caller.role !== 'agent') return joinFirst(run);
  const own = command === 'run' && (name === 'grant' || name === 'done' || restores) && subject === caller.agent;
  if (own && !args.includes('--force') && !args.includes('--failed')) return caller;
  const { id: self } = caller.agent;
  const lead = caller.by === 'worktree' ? ' If you are the dispatcher, leave this worktree first.' : '';
  return `That is the dispatcher’s to run. As ${code(self)} you may use \`run status\`, \`run show\`, ${code(`run grant ${self}`)} and ${code(`run done ${self}`)}; report anything else.${lead}`;
}
