// Works out what an agent has yet to be told, and remembers that it has been.

import { once, unique } from '../../base/collections.ts';
import { isVersion, type Ledger, lookUp, type Version } from '../../ledger/entries.ts';
import { authorsAtStart, readOrigin } from '../../ledger/origin.ts';
import type { Roles } from '../../ledger/roles.ts';
import { callersOf } from '../../ledger/unsaved.ts';
import { isMending } from '../../ledger/writers.ts';
import type { Surroundings } from '../../ownership/peers.ts';
import { readJsonFile, writeJsonFile } from '../../repo/json-file.ts';
import { effectsOf } from '../../shell/effects.ts';
import { type Notice, typedFrom } from './notices.ts';
import { filesNamed, intentOf, type Recorder, type ToolCall } from './recording.ts';

interface Told {
  /** How far the log has been searched for its losses. */
  upTo: number;
  keys: string[];
}

/** A notice that is given once for each `key`. */
export interface News {
  key: string;
  notice: Notice;
}

const MOST_KEYS = 500;

export class Inbox {
  private readonly file: string;
  private readonly told: Told;
  private isChanged = false;

  /** `isOwn` says whether an author's work is the agent's, as that of its finished subagents is. */
  constructor(
    private readonly ledger: Ledger,
    private readonly agent: string,
    private readonly isOwn: (author: string) => boolean,
  ) {
    this.file = `${ledger.dir}/told/${agent}`;
    this.told = readJsonFile<Told>(this.file) ?? { upTo: 0, keys: [] };
  }

  private isNews(key: string): boolean {
    if (this.told.keys.includes(key)) return false;
    this.told.keys = [...this.told.keys.slice(-MOST_KEYS), key];
    this.isChanged = true;
    return true;
  }

  /** The files with work of the agent's in which something has happened since that could have erased it. */
  private filesAtRisk(): string[] {
    const { entries, end } = this.ledger.log.refresh().since(this.told.upTo);
    const versions = entries.filter((entry): entry is Version => entry.type === 'version');
    this.told.upTo = end;
    this.isChanged ||= entries.length > 50 || versions.length > 0;
    const mayErase = (version: Version): boolean => {
      const isInformed =
        version.by?.how === 'edit' || isMending(version.by?.how) || (version.by?.how === 'rewrite' && !version.during);
      const callers = callersOf(version);
      return !isInformed && !version.unchanged && !(callers.length && callers.every((id) => id === this.agent));
    };
    const [log, origin] = [once(() => lookUp(this.ledger)), once(() => readOrigin(this.ledger))];
    const hasOwnWork = (path: string): boolean =>
      log()
        .about(path)
        .some(
          (entry) =>
            isVersion(entry) &&
            (entry.type === 'found' ? authorsAtStart(origin(), path) : callersOf(entry)).some(this.isOwn),
        );
    return unique(versions.filter(mayErase).map(({ path }) => path)).filter(hasOwnWork);
  }

  async losses(roles: Roles, cwd: string): Promise<Notice[]> {
    const paths = this.filesAtRisk();
    if (!paths.length) return [];
    const { recentLosses } = await import('../../ledger/traces.ts');
    const own = recentLosses(this.ledger, roles, paths).filter(
      ({ verdict, branch, work }) => verdict !== 'dropped' && !branch && this.isOwn(work.writer.agent ?? ''),
    );
    const fresh = own.filter(({ path, after }) => this.isNews(`lost ${after.position} ${path}`));
    const lost = unique(fresh.map(({ path }) => path));
    const typed = lost.map((path) => typedFrom(cwd, this.ledger.root, path));
    return lost.length
      ? [{ kind: 'work-lost', paths: lost, typed, sure: fresh.some(({ verdict }) => verdict === 'error') }]
      : [];
  }

  /** For each of some files that the agent is about to edit, once, who else has unsaved work in it. */
  sharedFiles(paths: string[], around: Surroundings): Notice[] {
    const untold = paths.filter((path) => !this.told.keys.includes(`shared ${path}`));
    const files = untold.length ? around.unsaved(untold.map((base) => ({ glob: { base, rest: '' }, except: [] }))) : [];
    return files.flatMap(({ path, changes }): Notice | [] => {
      const certain = changes.filter((makers) => makers.every(({ is }) => is === 'peer')).flat();
      const agents = unique(certain.flatMap((one) => ('id' in one ? one.id : [])));
      return agents.length && this.isNews(`shared ${path}`) ? { kind: 'peer-in-file', path, agents } : [];
    });
  }

  /** Those of some notices that the agent has not had. */
  unheard(news: News[]): Notice[] {
    return news.filter(({ key }) => this.isNews(key)).map(({ notice }) => notice);
  }

  /** Call it once the notices are on their way. */
  save(): void {
    if (this.isChanged) writeJsonFile(this.file, this.told);
  }
}

/** What a caller is to hear beside a call that passes. */
export async function noticesFor(
  recorder: Recorder,
  roles: Roles,
  isOwn: (author: string) => boolean,
  edits?: { paths: string[]; around: Surroundings },
  news: News[] = [],
): Promise<Notice[]> {
  const inbox = new Inbox(recorder.ledger, recorder.author ?? '', isOwn);
  const notices = [
    ...(await inbox.losses(roles, recorder.event.cwd)),
    ...(edits ? inbox.sharedFiles(edits.paths, edits.around) : []),
    ...inbox.unheard(news),
  ];
  inbox.save();
  return notices;
}

/** The files that a call changes in part, or writes whole after a fresh read. */
export const filesEdited = (toolCall: ToolCall): string[] =>
  filesNamed(effectsOf(toolCall.effects, 'write').flatMap((effect) => intentOf(effect, toolCall.view))).slice(0, 32);
