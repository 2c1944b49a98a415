// Judges each shell call of recorded sessions as a call of one agent in a run, beside a peer, under both isolations.
// Each subfolder holds the JSONL transcripts of one repository. No command in them is ever run.
// With --trees, the subfolder of the same name there is a checkout that gives the starting tree. It is only read.
import { fork } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { ISOLATIONS, printCounts, printRefusals, printSample } from './commands/report.mjs';
import { isShell, readSessions } from './replay/transcripts.mjs';
import { env } from './support.mjs';

const USAGE =
  'Usage: node bench/commands.mjs <folder> [--only <subfolder,…>] [--list] [--trees <folder>] [--sample <n> --seed <n>]';

function fail(message) {
  console.error(message);
  process.exit(2);
}

const text = { type: 'string' };
const { values, positionals } = parseArgs({
  options: { list: { type: 'boolean' }, only: text, trees: text, sample: text, seed: text },
  allowPositionals: true,
});
const [size, seed] = [Number(values.sample ?? 0), Number(values.seed ?? 1)];
if (positionals.length !== 1 || !Number.isInteger(size) || size < 0 || !Number.isInteger(seed)) fail(USAGE);
const [folder] = positionals;
if (!existsSync(folder)) fail(`There is no folder ${folder}`);
const present = readdirSync(folder, { withFileTypes: true }).flatMap((one) => (one.isDirectory() ? [one.name] : []));
const names = values.only?.split(',') ?? present.sort();
for (const name of names) {
  if (!present.includes(name)) fail(`${folder} has no subfolder ${name}`);
  if (values.trees && !existsSync(join(values.trees, name))) fail(`${values.trees} has no checkout ${name}`);
}

function* jobs() {
  for (const name of names) {
    const checkout = values.trees && realpathSync(join(values.trees, name));
    const sessions = readSessions(join(folder, name)).filter(({ calls }) => calls.some(isShell));
    const roots = sessions.map(({ root }) => root).sort();
    // A session may have been started in a folder of the repository.
    const topOf = (root) =>
      roots.find((top) => checkout && root.startsWith(`${top}/`) && existsSync(join(checkout, relative(top, root))));
    for (const isolation of ISOLATIONS)
      for (const session of sessions)
        yield {
          name,
          checkout,
          isolation,
          isSampled: size > 0,
          session: { ...session, root: topOf(session.root) ?? session.root },
        };
  }
}

// The guard starts git often, which is slow from a process that holds all the transcripts.
const [queue, results] = [jobs(), []];
async function work() {
  const child = fork(new URL('commands/stage.mjs', import.meta.url), { env });
  child.on('exit', (status) => status === 0 || fail('A session could not be judged.'));
  for (const job of queue) {
    const { name, isolation, session } = job;
    const place = results.push([]) - 1;
    const verdicts = await new Promise((resolve) => child.once('message', resolve).send(job));
    results[place] = verdicts.map((verdict, n) => ({ ...verdict, name, isolation, id: `${name} ${session.id} ${n}` }));
  }
  child.disconnect();
}
await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, work));

const verdicts = results.flat();
if (values.list) printRefusals(verdicts);
if (size) printSample(verdicts, size, seed);
printCounts(verdicts, names);
