// Scripted agents, a person and background programs work at once in one real tree. Scores the audit against the truth.
// Usage: node bench/races.mjs [races] [first seed] [--json] [--only=<part of a mode's name>]
import { MODES, play, TREE } from './race/play.mjs';
import { env, makeRepo, seeded } from './support.mjs';

const [races = 300, firstSeed = 1] = process.argv.slice(2).map(Number);
const only = process.argv.find((arg) => arg.startsWith('--only='))?.slice(7) ?? '';
process.env.HOME = env.HOME;
const cwd = makeRepo(TREE);

const totals = {};
for (const [name, mode] of Object.entries(MODES).filter(([name]) => name.includes(only))) {
  totals[name] = {};
  for (let seed = firstSeed; seed < firstSeed + races; seed += 1) {
    const result = await play(cwd, seeded(seed), mode);
    if (result.missed || result['false alarms'] || result['innocents named'])
      console.error(`${name}, seed ${seed}:`, JSON.stringify(result));
    for (const [key, n] of Object.entries(result)) totals[name][key] = (totals[name][key] ?? 0) + n;
  }
}
if (process.argv.includes('--json')) console.log(JSON.stringify(totals));
else console.table(totals);
