// One hook call's dealings with the agents of its clone: who comes, who goes, and whether anyone needs watching.

import { unique } from '../../base/collections.ts';
import { clip } from '../../base/words.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import { NO_ROLES } from '../../ledger/roles.ts';
import { pruneLedgers } from '../../ledger/series.ts';
import { type Checkout, findCheckout, MARKER_DIR, RUN_DIR, statOf } from '../../repo/checkout.ts';
import type { Ledgers } from '../agents/ledgers.ts';
import { soloIn, updateMarker } from '../agents/marker.ts';
import { type Attendee, idleTimeIn, Presence } from '../agents/presence.ts';
import type { Run } from '../state/run.ts';

export interface GuardSettings {
  env: NodeJS.ProcessEnv;
  /** The command that starts lint-briefs in a checkout. */
  command(root: string): string;
  oneWriter?: boolean;
  waitMs?: number;
}

export interface Attendance {
  presence: Presence;
  self: Attendee;
}

export class Visit {
  readonly presence: Presence;
  /** The checkout that the caller works in: that of its directory, or else the session's. */
  readonly here: Checkout;
  /** Undefined at an end. */
  self?: Attendee;
  /** Who an end is of, if that agent was known. */
  readonly leaver?: Attendee;

  /** `home` is the checkout in which the session started. */
  constructor(
    readonly event: ToolEvent,
    readonly home: Checkout,
    readonly options: GuardSettings,
    readonly ledgers: Ledgers,
  ) {
    const inner = event.cwd === home.root ? home : findCheckout(event.cwd);
    this.here = inner?.commonDir === home.commonDir ? inner : home;
    this.presence = new Presence(home.commonDir, idleTimeIn(options.env));
    // Some harnesses name only a subagent's parent, which may be a subagent too.
    const kin = this.presence.present.find(({ key, lead }) => lead && [event.subagent, event.session].includes(key));
    if (kin && event.subagent && event.sessionIsParent) event.session = kin.session;
    this.leaver =
      event.phase === 'end'
        ? this.presence.present.find(({ key }) => key === (event.subagent ?? event.session))
        : undefined;
  }

  /** Notes the caller's sign of life. From here on, calls are recorded if it has company. */
  arrive(): void {
    const { presence, event } = this;
    const earlier = presence.period();
    if (event.phase !== 'end') this.self = presence.attend(event, this.home.root, this.here.root);
    const task = event.subagent && this.self && !this.self.task && event.spawnOf?.(event.subagent).task;
    if (task && this.self) presence.save(Object.assign(this.self, { task: clip(task) }));
    presence.sweep();
    const solo = earlier && !earlier.watched && earlier.solo ? presence.known(earlier.solo.id) : undefined;
    // What an agent did alone is on no record. If it has dropped out, the next one could wipe that without a trace.
    if (solo && this.self && solo.session !== event.session && (solo.lapsed || !presence.isLive(solo)))
      this.preserve(solo);
    if (!soloIn(presence) && this.self) updateMarker(presence);
  }

  private preserve({ checkouts }: Attendee): void {
    for (const root of Object.keys(checkouts)) {
      const checkout = findCheckout(root);
      if (
        checkout?.root === root &&
        checkout.commonDir === this.home.commonDir &&
        !statOf(`${checkout.commonDir}/${RUN_DIR}`)
      )
        this.ledgers.current(checkout, this.presence, 'record');
    }
  }

  /** The caller among the agents of a checkout's clone. Another clone counts only if it is guarded too. */
  attendanceIn({ commonDir, root }: Checkout): Attendance | undefined {
    const { presence, self, event, options } = this;
    if (!self || commonDir === presence.commonDir) return self && { presence, self };
    if (
      statOf(`${commonDir}/${RUN_DIR}`) ||
      !(options.oneWriter || statOf(`${commonDir}/${MARKER_DIR}`)) ||
      event.action.kind === 'read'
    )
      return undefined;
    // Its end is announced only at home, which therefore keeps a list of the others.
    presence.visit(presence.known(self.lead ?? self.id) ?? self, root);
    const abroad = new Presence(commonDir, presence.idleMs);
    const there = abroad.attend(event, root, root);
    abroad.sweep();
    updateMarker(abroad);
    return { presence: abroad, self: there };
  }

  /** Strikes an agent off, here and in the other clones that it has been to. */
  leave(key: string, lapsed = false): void {
    const agent = this.presence.present.find((one) => one.key === key);
    const roots = Object.keys((agent && this.presence.known(agent.lead ?? agent.id))?.checkouts ?? {});
    this.presence.leave(key, lapsed);
    for (const commonDir of unique(roots.flatMap((root) => findCheckout(root)?.commonDir ?? []))) {
      if (commonDir === this.home.commonDir) continue;
      const abroad = new Presence(commonDir, this.presence.idleMs);
      abroad.leave(key, lapsed);
      this.ledgers.seeOff(abroad.departed);
      updateMarker(abroad, abroad.period()?.watched);
    }
  }

  /** Whether an agent that is left alone has lost work and not heard of it. It would not, once its calls pass unseen. */
  private async hasNews(solo: Attendee): Promise<boolean> {
    const { Inbox } = await import('./inbox.ts');
    for (const root of Object.keys(solo.checkouts)) {
      const checkout = findCheckout(root);
      const ledger = checkout?.root === root ? this.ledgers.existing(checkout) : undefined;
      const isOwn = (author: string): boolean => this.presence.holderOf(author)?.id === solo.id;
      if (ledger && (await new Inbox(ledger, solo.id, isOwn).losses(NO_ROLES, root)).length) return true;
    }
    return false;
  }

  /** Tells the ledgers who has gone, and lets an agent that is alone go unwatched. */
  async conclude(run: Run | undefined): Promise<void> {
    const { presence, event } = this;
    this.ledgers.seeOff(presence.departed, run?.ledger);
    const solo = soloIn(presence);
    if (!solo && presence.present.length) return;
    const wasWatched = !!presence.period()?.watched;
    // A call that was recorded has to be seen to its end.
    const isMidCall = event.phase === 'before' && event.action.kind !== 'other';
    updateMarker(presence, wasWatched && !!solo && (isMidCall || (!run && (await this.hasNews(solo)))));
    if (event.phase !== 'start' || event.subagent) return;
    presence.prune();
    pruneLedgers(this.here);
  }
}
