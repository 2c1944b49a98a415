import type { Arg, Invocation, Shell } from '../shell.ts';
import { readTaskfile } from './go-task.ts';
import { readJust } from './just.ts';
import { readMake } from './make.ts';
import { isAboutTasks, readMise } from './mise.ts';
import { runTasks } from './run.ts';

type Runner = (call: Invocation, shell: Shell, byTable: (call: Invocation, shell: Shell) => Arg[]) => Arg[];

export const TASK_RUNNERS: Record<string, Runner> = {
  make: (call, shell) => runTasks(readMake, call, shell),
  gmake: (call, shell) => runTasks(readMake, call, shell),
  just: (call, shell) => runTasks(readJust, call, shell),
  task: (call, shell) => runTasks(readTaskfile, call, shell),
  'go-task': (call, shell) => runTasks(readTaskfile, call, shell),
  mise: (call, shell, byTable) =>
    isAboutTasks(call.args.slice(1)) ? runTasks(readMise, call, shell) : byTable(call, shell),
};
