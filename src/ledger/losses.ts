// Finds the work that a file's history has lost. A loss is found from the content, and needs no culprit.

import { type Revision, revise } from './blame.ts';
import { isExecutable } from './disk.ts';
import { Docket, type Pending as Entry } from './docket.ts';
import type { Removal } from './fates.ts';
import { type Frame, framesOf, harmIn, isTiny, type LineHarm, type Stage, sharesLittle } from './harm.ts';
import { hasWords, keysOf } from './lines.ts';
import type { Roles } from './roles.ts';
import { type Graveyard, UNWRITTEN } from './sheet.ts';
import type { FileHistory, State } from './states.ts';
import { type Damage, erasingWriter, type Verdict, verdictOn } from './verdict.ts';
import type { Roster, Writer } from './writers.ts';

export interface Loss {
  path: string;
  /** The state that brought the work. */
  work: State;
  eraser: Writer;
  damage: Damage;
  verdict: Verdict;
  /** The last state that had the work, and the later one that `repair` applies to. */
  before: State;
  after: State;
  /** The lost lines; none for a deletion, a mode or a binary file. */
  lines: string[];
  /** Unset where the whole file has to go back. */
  repair?: Removal['repair'];
}

export interface Setting {
  roster: Roster;
  roles: Roles;
  /** Whether lines that a step took out of a file have turned up in another. */
  haveMoved(keys: string[], path: string, work: State, erasure: State): boolean;
}

export interface Trace {
  /** The latest first. */
  losses: Loss[];
  /** The lines that each state wrote, and those that it meant to remove. */
  work: { state: State; written: string[]; removed: string[] }[];
}

type Pending = Entry<Loss>;

/** A file as it was before it was deleted or overwritten. */
interface Wreck {
  stage: Stage;
  erasure: Frame;
  damage: Damage;
  pending: Pending[];
}

/** A file comes back from git or from a recent copy, so only the first wreck and this many of the latest are kept. */
const RECENT_WRECKS = 2;

const NO_REPAIR = { from: 0, to: 0, added: [] };

/** What a recovery puts back: all that was lost, or failing that, the last thing that its own writer seems to have dropped. */
export function toRecover<One extends Loss>(losses: One[]): One[] {
  const lost = losses.filter(({ verdict }) => verdict !== 'dropped');
  return lost.length ? lost : losses.filter(({ after }) => after === losses[0]?.after);
}

/** Follows one file through its states. */
class Tracer {
  readonly docket = new Docket<Loss>();
  readonly work: Trace['work'] = [];
  private readonly graveyard: Graveyard = new Map();
  /** Steps that only took work away. Undoing them takes nothing from anybody. */
  private readonly erasures = new Set<number>();
  private wrecks: Wreck[] = [];
  private modeWriter?: number;
  private readonly isNew: boolean;

  constructor(
    private readonly history: FileHistory,
    private readonly states: State[],
    private readonly setting: Setting,
    private stage: Stage,
  ) {
    this.isNew = !stage.frame.content;
  }

  private revise(stage: Stage, next: Frame): Revision {
    const { n, state, lines } = next;
    return revise(stage.sheet, lines, n, state.writer.how === 'restore' ? [] : [n], this.graveyard, () =>
      sharesLittle(stage, next),
    );
  }

  /** `erasure` is the step that answers for the harm, which shows in `next`. */
  private judge(harms: LineHarm[], { frame, sheet }: Stage, erasure: Frame, next: Frame): Pending[] {
    const { history, isNew, setting } = this;
    const wholesale = next.first < next.n || erasure !== next || harms.some(({ repair }) => !repair);
    // One reverted block shows that the whole write was made from an earlier state.
    const stale = harms.some(
      ({ damage, lines, vanished }) => damage === 'reverted' && !vanished && lines.some(hasWords),
    );
    const eraser = erasingWriter(erasure.state, wholesale);
    const tiny = isTiny(sheet);
    return harms.flatMap(({ writers, damage: seen, lines, returned, vanished, repair }) => {
      const keys = keysOf(lines);
      if (!keys.length && !returned.length && !wholesale && !stale) return [];
      const damage = stale && seen !== 'kept' && repair && !repair?.conflicts ? 'reverted' : seen;
      return writers.flatMap((writer): Pending | [] => {
        const work = this.states[writer] as State;
        const facts = { history, work, erasure: erasure.state, damage, wholesale, isNew, isTiny: tiny };
        const verdict = this.erasures.has(writer) ? undefined : verdictOn(facts, setting.roster, setting.roles);
        const leaving = repair || keys.length ? keys : keysOf(sheet.lines);
        if (!verdict || (vanished && setting.haveMoved(leaving, history.path, work, erasure.state))) return [];
        const places = { before: frame.state, after: next.state, repair, lines: frame.solid ? [] : lines };
        const loss = { path: history.path, work, eraser, damage, verdict, ...places };
        return { loss, missing: keys, unwanted: returned, content: frame.first };
      });
    });
  }

  /** Strikes off the losses that a step makes good. */
  private mend(next: Frame, { added, removed }: Revision): void {
    if (next.state.writer.how === 'recovery') {
      const pending = this.docket.all();
      const recovered = new Set(toRecover(pending.map(({ loss }) => loss)));
      this.docket.strike(pending.filter(({ loss }) => recovered.has(loss)));
    }
    this.docket.mend({ added, removed, content: next.first, executable: isExecutable(next.state.mode) });
  }

  private judgeMode(next: Frame): Pending[] {
    const { frame } = this.stage;
    const executable = isExecutable(frame.state.mode);
    if (!frame.state.mode || !next.state.mode || executable === isExecutable(next.state.mode)) return [];
    const writers = this.modeWriter === undefined ? [] : [this.modeWriter];
    this.modeWriter = writers.length ? undefined : next.n;
    const harm: LineHarm = { writers, damage: 'reverted', lines: [], returned: [], vanished: false, repair: NO_REPAIR };
    return this.judge([harm], this.stage, next, { ...next, first: 0 }).map((one) => ({
      ...one,
      content: undefined,
      executable,
    }));
  }

  /** When a wrecked file comes back, as from git, what it still lacks is what the wreck has cost. */
  private salvage(next: Frame): { from: Stage; revision: Revision; found: Pending[] } | undefined {
    for (const wreck of next.content ? this.wrecks.toReversed() : []) {
      if (next.first === wreck.erasure.first || sharesLittle(wreck.stage, next)) continue;
      const revision = this.revise(wreck.stage, next);
      this.wrecks = this.wrecks.slice(0, this.wrecks.indexOf(wreck));
      this.docket.strike(wreck.pending);
      // However like the old lines the new ones are, they were not made from them.
      const harms = harmIn(wreck.stage, next, revision).flatMap((harm) =>
        harm.damage === 'kept' ? [] : { ...harm, damage: wreck.damage },
      );
      const found = this.judge(harms, wreck.stage, wreck.erasure, next);
      return { from: wreck.stage, revision, found: next.state.writer.how === 'recovery' ? [] : found };
    }
    return undefined;
  }

  advance(next: Frame): void {
    const { stage } = this;
    const direct = this.revise(stage, next);

    const harms = harmIn(stage, next, direct);
    const found = [...this.judge(harms, stage, next, next), ...this.judgeMode(next)];
    this.mend(next, direct);
    const salvaged = this.salvage(next);
    const { from, revision } = salvaged ?? { from: stage, revision: direct };
    // What was written into a wreck has no place in the file that came back.
    for (const { loss } of salvaged ? found : []) loss.repair &&= { ...loss.repair, conflicts: true };
    this.docket.add([...(salvaged?.found ?? []), ...found]);

    const lost = found.filter(({ loss }) => loss.verdict !== 'dropped');
    const ruins = !!stage.frame.content && (!next.content || direct.overwrites);
    if (ruins && lost.length && !salvaged)
      this.wrecks.push({ stage, erasure: next, damage: next.content ? 'overwritten' : 'deleted', pending: found });
    this.wrecks.splice(1, this.wrecks.length - 1 - RECENT_WRECKS);
    if (
      lost.length
        ? ruins || !revision.written.length
        : next.first < next.n &&
          next.first !== stage.frame.first &&
          !revision.written.length &&
          next.state.writer.how !== 'edit'
    )
      this.erasures.add(next.n);
    for (const [line, grave] of revision.buried)
      this.graveyard.set(
        line,
        lost.length ? { ...grave, cut: undefined, lost: grave.block.writers.length > 0 } : grave,
      );

    const shapes = !from.frame.content || !next.content || (revision.removed.length > 0 && !revision.added.length);
    const earlier = ruins && !salvaged ? [] : from.shapers.filter((n) => n <= next.first && !!from.frame.content);
    this.stage = { frame: next, sheet: revision.sheet, shapers: shapes ? [...earlier, next.n] : earlier };
    if (!this.erasures.has(next.n) && next.state.writer.how !== 'restore')
      this.work.push({ state: next.state, written: revision.written, removed: lost.length ? [] : revision.removed });
  }
}

export function trace(history: FileHistory, setting: Setting): Trace {
  const states = history.committed ? [history.committed, ...history.states] : history.states;
  let tracer: Tracer | undefined;
  for (const frame of framesOf(states)) {
    if (tracer) tracer.advance(frame);
    else {
      const sheet = { lines: frame.lines, blocks: frame.lines.map(() => UNWRITTEN) };
      tracer = new Tracer(history, states, setting, { frame, sheet, shapers: [] });
    }
  }
  return { losses: tracer?.docket.all().map(({ loss }) => loss) ?? [], work: tracer?.work ?? [] };
}
