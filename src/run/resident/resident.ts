import type { Payload } from '../../harnesses/harness.ts';
import { callerOf, phaseOf } from '../../harnesses/payload.ts';
import { dialectOf } from '../../harnesses/registry.ts';
import type { Judgement, Session } from '../session.ts';
/**
 * The guard in a process that stays. The client need not wait for what a call changed to be recorded, so that is done
 * after the reply, and before the next call is judged. What it has to tell goes with that caller's next reply.
 */
export class Resident {
  private recording: Promise<void> = Promise.resolve();
  private readonly untold = new Map<string, Judgement[]>();

  constructor(
    private readonly session: () => Session,
    private readonly isOurs: (payload: Payload) => boolean,
  ) {}

  /** Resolves once every call so far is on record. */
  settled = (): Promise<void> => this.recording;

  async answer(payload: Payload): Promise<object | undefined> {
    if (!this.isOurs(payload)) return undefined;
    const dialect = dialectOf(payload);
    const caller = callerOf(payload);
    await this.recording;
    const earlier = this.untold.get(caller) ?? [];
    const now =
      phaseOf(payload, dialect) === 'before' ? await this.session().judge(payload) : this.recordSoon(payload, caller);
    if (now.refusal || !earlier.length) return now.reply;
    this.untold.delete(caller);
    const all = [...earlier, now];
    const text = all.flatMap(({ notices, reason }) => (notices ? reason : [])).join('\n');
    return {
      ...all.find(({ failure }) => failure)?.reply,
      ...(text && dialect.notify?.(`lint-briefs: ${text}`, payload)),
    };
  }

  private recordSoon(payload: Payload, caller: string): Judgement {
    this.recording = this.recording.then(async () => {
      await new Promise((resume) => setImmediate(resume));
      const judgement = await this.session().judge(payload);
      if (judgement.reply) this.untold.set(caller, [...(this.untold.get(caller) ?? []), judgement]);
    });
    return {};
  }
}
