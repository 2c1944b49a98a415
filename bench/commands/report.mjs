// The verdicts on shell calls, as counts, as distinct refusals, and as a sample of what passed.
// A verdict is `{name, isolation, id, command, cwd, failed, isSeen?, refusal?: {kind, simple, reason, grantable}}`.
import { count, listOf } from '../replay/tally.mjs';
import { seeded, shuffled } from '../support.mjs';

export const ISOLATIONS = ['shared', 'worktree'];

const clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);
const withoutHeredocs = (text) => text.replace(/(<<-?\s*\\?['"]?(\w+)['"]?[^\n]*)\n.*?\n\s*\2\b/gs, '$1 …');
const oneLine = (text, length) => clip(withoutHeredocs(text).replace(/\s*\n\s*/g, ' ⏎ '), length);
/** Commits that differ only in their message are one command. */
const withoutMessage = (simple) =>
  /^git (?:-[Cc] \S+ )*commit /.test(simple)
    ? simple.replace(/( -[a-z]*m| --message)[ =](?:'[^']*'|\\.|"[^"]*"|[^\s'"])+/g, '$1 …')
    : simple;
const placeOf = ({ name, cwd }) => `${name}${cwd ? `, in ${cwd}` : ''}`;

function programOf(simple) {
  const [first, ...rest] = simple.replace(/^(?:\w+=\S* )+| -[Cc] \S+/g, '').split(/\s+/);
  const program = first.split('/').at(-1);
  const hasVerbs = /^(?:git|gh|go|npm|pnpm|yarn|bun|uv|mix|docker)$/.test(program);
  return hasVerbs ? `${program} ${rest.find((word) => !word.startsWith('-')) ?? ''}`.trim() : program;
}

function grouped(items, keyOf) {
  const groups = new Map(items.map((item) => [keyOf(item), []]));
  for (const item of items) groups.get(keyOf(item)).push(item);
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

function row(verdicts) {
  const refusals = verdicts.flatMap(({ refusal }) => refusal ?? []);
  const grantable = refusals.filter((one) => one.grantable).length;
  return {
    shell: verdicts.length,
    refusals: refusals.length,
    grantable,
    rest: refusals.length - grantable,
    'rest per 1,000': Number(((1000 * (refusals.length - grantable)) / (verdicts.length || 1)).toFixed(1)),
    failures: verdicts.filter(({ failed }) => failed).length,
  };
}

export function printCounts(verdicts, names) {
  for (const isolation of ISOLATIONS) {
    const overall = verdicts.filter((one) => one.isolation === isolation);
    const parts = [...names.map((name) => [name, overall.filter((one) => one.name === name)]), ['overall', overall]];
    console.log(`\nisolation: ${isolation}. The refusals that \`run grant\` does not settle:`);
    for (const [name, own] of parts) {
      console.log(name);
      const rest = own.flatMap(({ refusal }) => (refusal && !refusal.grantable ? refusal : []));
      for (const [kind, refusals] of grouped(rest, (one) => one.kind)) {
        const programs = {};
        for (const { simple } of refusals) count(programs, programOf(simple));
        console.log(`  ${kind} ${refusals.length}: ${listOf(programs)}`);
      }
    }
    console.table(Object.fromEntries(parts.map(([name, own]) => [name, row(own)])));
  }
}

export function printRefusals(verdicts) {
  const refused = verdicts.filter(({ refusal }) => refusal);
  const keyOf = ({ isolation, refusal }) => `${isolation} ${refusal.kind} ${withoutMessage(refusal.simple)}`;
  for (const [, group] of grouped(refused, keyOf)) {
    const example = group.reduce((best, one) => (one.command.length < best.command.length ? one : best));
    const { kind, simple, reason } = example.refusal;
    const grantable = group.filter(({ refusal }) => refusal.grantable).length;
    const note = grantable ? ` (${grantable} grantable)` : '';
    console.log(`${group.length}× ${example.isolation} ${kind}${note}: ${oneLine(withoutMessage(simple), 160)}`);
    console.log(`  ${placeOf(example)}: ${oneLine(example.command, 200)}\n  ${reason.replace(/\s*\n\s*/g, ' ⏎ ')}`);
  }
}

/** Draws from the calls that look as if they write, and prints those that passed for a caller who may write nothing. */
export function printSample(verdicts, size, seed) {
  const writing = verdicts.filter(({ isSeen }) => isSeen !== undefined);
  const drawn = shuffled(writing, seeded(seed)).slice(0, size);
  const passed = drawn.filter(({ isSeen }) => !isSeen);
  console.log(
    `\n${writing.length} calls look as if they write. Of ${drawn.length}, these ${passed.length} pass even with no claim:`,
  );
  for (const [n, one] of passed.entries())
    console.log(`${n + 1}. ${placeOf(one)}\n  ${clip(one.command.replace(/\s*\n\s*/g, ' ⏎ '), 2000)}`);
}
