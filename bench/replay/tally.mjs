// The counts of a replay, and a refusal in words.
import { isShell } from './transcripts.mjs';

const SHOWN_CHARACTERS = 600;

export function count(counts, key) {
  counts[key] = (counts[key] ?? 0) + 1;
}
const total = (counts) => Object.values(counts).reduce((sum, n) => sum + n, 0);
export const listOf = (counts) =>
  Object.entries(counts)
    .sort((a, b) => b[1] - a[1])
    .map(([kind, n]) => `${kind} ${n}`)
    .join(', ') || 'none';

export class Tally {
  sessions = new Set();
  subagents = new Set();
  /** The subagents whose own calls are in the transcripts. The others only keep company. */
  heard = new Set();
  calls = { all: 0, shell: 0, company: 0, subagents: 0 };
  refusals = {};
  notices = {};
  failures = 0;
  misfits = 0;

  add({ event: { name, session, agent, call }, judgement: { refusal, notices = [], failure }, company, fits }) {
    this.sessions.add(session);
    if (agent) this.subagents.add(`${session} ${agent}`);
    if (name === 'PreToolUse' || call?.tool === 'Read') {
      this.calls.all += 1;
      if (isShell(call)) this.calls.shell += 1;
      if (company.length) this.calls.company += 1;
      if (agent) this.calls.subagents += 1;
      if (agent) this.heard.add(`${session} ${agent}`);
    }
    if (refusal) count(this.refusals, refusal.kind);
    for (const { kind } of notices) count(this.notices, kind);
    if (failure) this.failures += 1;
    if (!fits) this.misfits += 1;
  }

  row() {
    const refusals = total(this.refusals);
    return {
      sessions: this.sessions.size,
      subagents: this.subagents.size,
      calls: this.calls.all,
      shell: this.calls.shell,
      'with company': this.calls.company,
      refusals,
      'per 1,000': Number(((1000 * refusals) / (this.calls.all || 1)).toFixed(2)),
      notices: total(this.notices),
      failures: this.failures,
    };
  }

  details() {
    return [
      `  refusals: ${listOf(this.refusals)}`,
      `  notices: ${listOf(this.notices)}`,
      `  ${this.calls.subagents} calls by ${this.heard.size} subagents; ${this.misfits} edits did not fit the tree`,
    ].join('\n');
  }
}

const nameOf = ({ session, agent, type }) => `${session.slice(0, 8)}/${agent ? `${agent} (${type})` : 'main'}`;

/** A refusal or a failure of the guard, with what it takes to judge it. */
export function describe(repository, { event, judgement: { refusal, reason, failure }, company, shorten }) {
  const { tool, input = {}, cwd, outcome } = event.call ?? {};
  const subject = shorten(input.command ?? input.file_path ?? input.notebook_path ?? '');
  const shown = subject.length > SHOWN_CHARACTERS ? `${subject.slice(0, SHOWN_CHARACTERS)}…` : subject;
  const why = reason ?? failure?.stack ?? JSON.stringify(failure ?? refusal);
  return [
    `${refusal?.kind ?? 'failure'}: ${repository}, ${new Date(event.time).toISOString()}, ${event.name}`,
    `  caller: ${nameOf(event)}${cwd ? `, in ${shorten(cwd)}` : ''}`,
    `  also live: ${company.map(nameOf).join(', ') || 'nobody'}`,
    ...(tool ? [`  ${tool} (${outcome ?? 'no result'}): ${shown.replaceAll('\n', '\n    ')}`] : []),
    `  reason: ${shorten(why)}\n`,
  ].join('\n');
}
