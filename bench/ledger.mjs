// What the ledger costs: the audit of a file with a long history, and the store beside a growing log.
// Usage: node bench/ledger.mjs
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { guard } from '../dist/index.js';
import { alternate, BIN, cli, env, makeRepo, report, seeded } from './support.mjs';

process.env.HOME = env.HOME;
const random = seeded(1);
const lines = (count, text) => Array.from({ length: count }, (_, n) => `${text(n)}\n`).join('');

function started(text) {
  const allow = [{ rule: 'write-overlap', reason: 'Only timed.' }];
  const agents = ['a', 'b'].map((id) => ({ id, task: 'Fix it.', owns: 'big.js', allow }));
  const cwd = makeRepo({ 'big.js': text, 'dispatch.json': { agents } });
  cli(cwd, 'run', 'start');
  return cwd;
}

/** A program that the guard does not know. */
async function program(cwd, id, act) {
  const call = { cwd, agent_id: id, agent_type: id, tool_name: 'Bash', tool_input: { command: 'node step.js' } };
  await guard({ ...call, hook_event_name: 'PreToolUse' });
  act();
  await guard({ ...call, hook_event_name: 'PostToolUse' });
}

const HISTORIES = {
  'one line at a time': (text, n) =>
    text.replace(new RegExp(`^const v${Math.floor(random() * 2000)} .*`, 'm'), `$&\nlog('step${n}');`),
  'a tenth of the lines each time': (text, n) =>
    text.replace(/= .*/g, (old) => (random() < 0.1 ? `= step${n}();` : old)),
  'rewritten each time': (_, n) => lines(2000, (line) => `let w${n}_${line} = other${n}(${line});`),
};
const audits = {};
for (const [name, next] of Object.entries(HISTORIES)) {
  const cwd = started(lines(2000, (n) => `const v${n} = compute(${n});`));
  for (let n = 0; n < 400; n += 1)
    await program(cwd, 'ab'[n % 2], () =>
      writeFileSync(`${cwd}/big.js`, next(readFileSync(`${cwd}/big.js`, 'utf8'), n)),
    );
  audits[name] = { cwd, command: [process.execPath, BIN, 'run', 'audit'] };
}

const cwd = started('');
writeFileSync(
  `${cwd}/server.log`,
  lines(160_000, (n) => `request ${n} took ${random()} ms, and ${random()} more`),
);
for (let n = 0; n < 40; n += 1) await program(cwd, 'a', () => appendFileSync(`${cwd}/server.log`, `call ${n}\n`));
const store = `${cwd}/.git/lint-briefs`;
const sizeOf = (files) => (files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6).toFixed(1);
const stored = sizeOf(readdirSync(store, { recursive: true }).map((file) => `${store}/${file}`));
console.log(`A log of ${sizeOf([`${cwd}/server.log`])} MB that grew in 40 calls: the run stores ${stored} MB`);
audits['that log'] = { cwd, command: [process.execPath, BIN, 'run', 'audit'] };
report('`run audit` after 400 versions of 2,000 lines, by two agents in turn', alternate(audits, 3));
