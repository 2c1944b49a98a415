import { clip } from '../base/words.ts';
import { type Classification, OPS, type Op } from '../formats/ops.ts';
import { classifyWording } from '../formats/prose/task-wording.ts';
import { isReportFile } from '../ownership/conflicts/read-only.ts';

/** What the structure of a task shows. */
export interface ClassEvidence {
  text: string;
  declared?: Op;
  find: boolean;
  symbols: boolean;
  deletes: boolean;
  reads: boolean;
  /** Existing files that it names, files that it names and that do not exist yet, and its directories and patterns. */
  existing: string[];
  created: string[];
  patterns: { matches: number }[];
  /** A command that writes in the repository, and one that rewrites files chosen by pattern. */
  writingCommand?: string;
  sweepingCommand?: string;
  /** Those that rewrite by pattern are all formatters or linters, which any task may run on its own files. */
  tidiesOnly?: boolean;
}

export const mostHazardous = (ops: Op[]): Op => OPS.find((op) => ops.includes(op)) ?? 'targeted';

/** What makes a task a sweep, whatever it is called. */
export function sweepEvidence({ find, symbols, sweepingCommand }: ClassEvidence): string | undefined {
  if (find) return 'it has `find`';
  if (symbols) return 'it changes `symbols` wherever they are used';
  return sweepingCommand && `\`${clip(sweepingCommand, 50)}\` rewrites files chosen by pattern`;
}

const OUTRIGHT = /\b(?:all|every|each|across|throughout|everywhere|re-?write|rebuild|recreate|reimplement)\b/i;

/** Structure first, wording second. */
export function classify(evidence: ClassEvidence): Classification {
  const { declared, existing, created, patterns } = evidence;
  const structure = (op: Op, reason: string): Classification => ({ op, reason, basis: 'structure' });
  if (declared) return { op: declared, reason: 'declared with `op`', basis: 'declared' };
  const sweeps = sweepEvidence(evidence);
  if (sweeps) return structure('sweep', sweeps);

  // Changing files that it names one by one is a targeted edit, unless the words say otherwise outright.
  const plainEdit = existing.length && !created.length && !patterns.length && !OUTRIGHT.test(evidence.text);
  if (plainEdit) return structure('targeted', 'it claims files that exist');

  const wording = classifyWording(evidence.text);
  const says = wording.evidence
    ? `it says “${clip(wording.evidence, 50)}”`
    : 'nothing in its wording suggests another class';
  const guess = (op: Op, reason = says): Classification => ({ op, reason, basis: 'wording' });
  const named = existing.length + created.length;
  const writes = evidence.writingCommand || evidence.deletes;
  if (
    wording.op === 'read-only' &&
    !writes &&
    !patterns.length &&
    !existing.length &&
    created.length < 2 &&
    created.every(isReportFile)
  ) {
    if (created.length) return structure('read-only', `${says}, and it claims only a new report`);
    return evidence.reads ? structure('read-only', `${says}, and it has \`reads\` but no claim`) : guess('read-only');
  }
  if (!named && !patterns.length) {
    if (evidence.reads && !writes && !wording.evidence) return structure('read-only', 'it has `reads` but no claim');
    return wording.op === 'read-only' ? structure('targeted', 'it runs a command that writes') : guess(wording.op);
  }
  if (wording.op === 'sweep' && (patterns.some(({ matches }) => matches !== 1) || existing.length > 1))
    return guess('sweep');
  if (!existing.length && patterns.every(({ matches }) => !matches))
    return structure('authoring', 'the files that it claims are new');
  if (wording.whole || (wording.op === 'authoring' && (created.length || patterns.length))) return guess('authoring');
  return structure('targeted', 'it claims files that exist');
}
