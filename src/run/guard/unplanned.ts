// The guard in checkouts that no run covers.

import { unique, uniqueBy } from '../../base/collections.ts';
import { toGlob } from '../../base/globs/glob.ts';
import { isAbsolute, isWithin } from '../../base/paths.ts';
import { NO_ROLES } from '../../ledger/roles.ts';
import { type Checkout, checkoutsOf, findCheckout, realPath } from '../../repo/checkout.ts';
import { liveView, viewWithout } from '../../repo/live-view.ts';
import type { RepoView } from '../../repo/repo.ts';
import { type Effect, effectsOf } from '../../shell/effects.ts';
import { enrol } from '../agents/ledgers.ts';
import { harmInCompany, noteBackground, relationTo, type Standpoint, surroundingsOf } from './company.ts';
import { configuredCommands } from './configured.ts';
import { changesAnything, isLifted, type Reading, readCall } from './effects.ts';
import { filesEdited, noticesFor } from './inbox.ts';
import { noteRefusal } from './incidents.ts';
import type { Notice } from './notices.ts';
import { secondWriter } from './one-writer.ts';
import { inTurn } from './queue.ts';
import { recordAfter, recordBefore, type ToolCall } from './recording.ts';
import type { Refusal } from './refusal.ts';
import type { Visit } from './visit.ts';

/** What came of one hook call. */
export interface Answer {
  refusal?: Refusal;
  notices?: Notice[];
  /** A subagent that wants to stop is sent back with this. */
  hold?: Notice;
}

/** Every directory or file that a call is known to touch. */
const placesOf = (effects: Effect[]): string[] =>
  effects.flatMap((effect) => {
    if (effect.kind === 'write' && effect.target)
      return effect.target.path.startsWith('/dev/') ? [] : toGlob(effect.target.path).base;
    return effect.kind === 'read' ? effect.path : (effect.cwd ?? []);
  });

/** The checkouts that a call concerns, the caller's own first. A submodule belongs to the checkout that holds it. */
export function checkoutsTouched({ home, here }: Visit, effects: Effect[]): Checkout[] {
  const found = unique(placesOf(effects))
    .slice(0, 64)
    .flatMap((place) => findCheckout(place) ?? []);
  const isOwn = ({ root, commonDir }: Checkout): boolean => commonDir === home.commonDir || !isWithin(here.root, root);
  // Whoever removes a folder removes the worktrees in it.
  const doomed = effectsOf(effects, 'write').flatMap(({ action, affects, target }) =>
    target && (action === 'delete' || affects === 'repositories') ? toGlob(target.path).base : [],
  );
  const inside = doomed.length
    ? checkoutsOf(home)
        .filter((root) => doomed.some((dir) => isWithin(realPath(dir), root)))
        .flatMap((root) => findCheckout(root) ?? [])
    : [];
  return uniqueBy([here, ...found.filter(isOwn), ...inside], ({ root }) => root);
}

async function guardCheckout(visit: Visit, checkout: Checkout, reading: Reading, view: RepoView): Promise<Answer> {
  const { effects } = reading;
  const { event, options, ledgers } = visit;
  const attendance = visit.attendanceIn(checkout);
  if (!attendance) return {};
  const { presence, self } = attendance;
  if (changesAnywhere(effects, view) || checkout.root === visit.here.root) presence.visit(self, checkout.root);
  const isJudged = event.phase === 'before' && !isLifted(options.env);
  const isRecorded = event.knows === 'subagents' && !!presence.period()?.watched;
  const queued = (): Refusal | undefined =>
    isJudged && options.oneWriter
      ? secondWriter(effects, event, checkout, presence, options.command(checkout.root))
      : undefined;
  if (!isRecorded) return { refusal: queued() };

  const ledger = ledgers.current(checkout, presence, 'record');
  enrol(ledger, [...presence.present.filter(({ id }) => id === self.lead), self]);
  const call: ToolCall = { ledger, author: self.id, event, mayChange: () => true, ...reading, view };
  const standpoint: Standpoint = { presence, self, relate: (author) => relationTo(presence, self, author) };
  const isOwn = (author: string): boolean => standpoint.relate(author).is === 'own';
  if (event.phase !== 'before') {
    await recordAfter(call, async () => call);
    return { notices: event.phase === 'after' ? await noticesFor(call, NO_ROLES, isOwn) : [] };
  }
  const hasCompany = presence.live().length > 1;
  const refusal =
    queued() ??
    (isJudged && hasCompany
      ? await inTurn(call, options.waitMs, () =>
          recordBefore(call, (opening) => harmInCompany(call, opening, standpoint)),
        )
      : recordBefore(call, () => undefined));
  if (refusal) {
    noteRefusal(ledger, self.id, refusal, options.command(checkout.root));
    return { refusal };
  }
  noteBackground(call, standpoint);
  return {
    notices: await noticesFor(call, NO_ROLES, isOwn, {
      paths: filesEdited(call),
      around: surroundingsOf(call, standpoint),
    }),
  };
}

const changesAnywhere = (effects: Effect[], view: RepoView): boolean =>
  placesOf(effects.filter(changesAnything)).some((place) => !isAbsolute(view.real(place)));

/** Judges and records a tool call in each checkout that it touches, but for those that `isCovered` by a run. */
export async function guardUnplanned(
  visit: Visit,
  isCovered: (root: string) => boolean = () => false,
): Promise<Answer> {
  const { event, here } = visit;
  const rows = event.action.kind === 'shell' ? await configuredCommands(here, visit.presence.dir) : [];
  const reading = await readCall(event, { view: liveView(here.root), rows });
  const checkouts = checkoutsTouched(visit, reading.effects);
  const notices: Notice[] = [];
  for (const checkout of checkouts.filter(({ root }) => !isCovered(root))) {
    const answer = await guardCheckout(
      visit,
      checkout,
      reading,
      viewWithout(
        checkout.root,
        checkouts.map(({ root }) => root),
      ),
    );
    if (answer.refusal) return answer;
    notices.push(...(answer.notices ?? []));
  }
  return { notices };
}
