// The part of a brief that says which files are the agent's.

import { unique } from '../base/collections.ts';
import { anyHolds } from '../base/globs/glob.ts';
import { code } from '../base/quote.ts';
import { codeList } from '../base/words.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';
import { bullets, claimItems, type ListedClaim, listed, paragraphs, section } from './markdown.ts';
import { verbOf } from './setting.ts';

const MOST_LEFT_TESTS = 12;
const ASKS_FOR_TESTS =
  /\b(?:add|writ|creat|includ|cover|extend|updat|need|requir|with\b|new\b)[^\n]{0,80}?\b(?:tests?|specs?|coverage)\b|\btest (?:it|them|this|that|the)\b/i;

/** What stays as the manifest has it, whatever is granted or released. */
export interface FilesOutline {
  readOnly: boolean;
  /** The tests that cover its files and that it was not given. */
  leftTests: { path: string; owners: string[] }[];
  /** It is asked for tests and has no file for them. Only a test that exists, and that nobody contests, is handed out. */
  lacksTestFile: boolean;
  reads: string[];
  afterwards: string[];
}

/** Who has what now. */
export interface Holdings {
  writes: ListedClaim[];
  /** Whether another agent has kept a file that the plan gave it. */
  stillOwns(id: string, path: string): boolean;
}

export function outlineFiles(agent: PlannedAgent, plan: Plan): FilesOutline {
  const readOnly = agent.op === 'read-only';
  const asked = [plan.manifest.context ?? '', ...agent.tasks.map(({ text }) => text.value)];
  return {
    readOnly,
    leftTests: plan.tests
      .filter(({ path, covers }) => covers.some((cover) => cover.agent === agent) && !anyHolds(agent.writes, path))
      .map(({ path, owners }) => ({ path, owners: owners.map(({ id }) => id) })),
    lacksTestFile: !readOnly && !agent.tests.length && asked.some((text) => ASKS_FOR_TESTS.test(text)),
    reads: claimItems(agent.reads.map(listed)),
    afterwards: readOnly
      ? []
      : unique(plan.afterwards.filter(({ glob }) => !anyHolds(agent.writes, glob.base)).map(({ text }) => text)),
  };
}

function leftTests({ leftTests: all }: FilesOutline, { writes, stillOwns }: Holdings): string {
  const left = all.filter(({ path }) => !anyHolds(writes, path));
  if (!left.length) return '';
  const items = left.slice(0, MOST_LEFT_TESTS).map(({ path, owners }) => {
    const present = owners.filter((id) => stillOwns(id, path));
    return `${code(path)}${present.length ? ` (${codeList(present)} owns it)` : ''}`;
  });
  return paragraphs(
    'These tests cover your files too. Run them, but leave them; report any change they need:',
    bullets([
      ...items,
      left.length > MOST_LEFT_TESTS &&
        `and any other test that is not listed as yours (${left.length - MOST_LEFT_TESTS} more cover your files)`,
    ]),
  );
}

/** Outside a run nobody can grant a file, so the agent's id keeps its choice apart from a sibling's. */
const newTestFile = (id: string, runCommand: string | undefined): string =>
  `If none of your files suits new tests, ${
    runCommand
      ? `choose a new test file, and claim it with ${verbOf(runCommand, `grant ${id} <path>`)}`
      : `you may also create one test file, with ${code(id)} in its name`
  }.`;

function leadIn(readOnly: boolean, inRun: boolean): string {
  if (readOnly) return 'You are read-only: change no source. Your one permitted output is:';
  return inRun ? 'You may change these, and any granted later:' : 'You may change these, and nothing else:';
}

function noFiles(readOnly: boolean, inRun: boolean): string {
  if (readOnly) return 'You are read-only: change no file. Give your findings in your report.';
  return `No files are listed for you. ${inRun ? 'Get a grant' : 'Ask the dispatcher'} before you change any.`;
}

export function filesSection(
  id: string,
  runCommand: string | undefined,
  outline: FilesOutline,
  holdings: Holdings,
): string {
  const { readOnly, reads, afterwards } = outline;
  const isForTests = ({ via }: ListedClaim): boolean => via === 'tests' || via === 'cover';
  const forTests = holdings.writes.filter((claim) => !claim.shared && isForTests(claim));
  const shared = holdings.writes.filter((claim) => claim.shared);
  const owned = holdings.writes.filter((claim) => !claim.shared && !isForTests(claim));
  return section(
    'Files',
    owned.length
      ? paragraphs(leadIn(readOnly, !!runCommand), bullets(claimItems(owned)))
      : !holdings.writes.length && noFiles(readOnly, !!runCommand),
    forTests.length && paragraphs('Tests that are yours to edit:', bullets(claimItems(forTests))),
    shared.length &&
      paragraphs(
        'Others edit these at the same time. Change only your own lines, by small edits, and never write one whole:',
        bullets(claimItems(shared)),
      ),
    leftTests(outline, holdings),
    outline.lacksTestFile && !forTests.length && newTestFile(id, runCommand),
    reads.length && paragraphs('You read:', bullets(reads)),
    afterwards.length &&
      `The dispatcher updates ${codeList(afterwards, 20)} afterwards. Leave ${afterwards.length > 1 ? 'them' : 'it'}, and report exactly what you need there. Write your own files as if that were done.`,
  );
}
