import { toGlob } from '../../base/globs/glob.ts';
import { below, worktreesDir } from '../../base/paths.ts';
import { shellWord } from '../../base/quote.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import { type Checkout, findCheckout, realPath, statOf } from '../../repo/checkout.ts';
import { liveView } from '../../repo/live-view.ts';
import type { Effect } from '../../shell/effects.ts';
import { changesAnything, effectsOfEvent, isLifted } from './effects.ts';
import type { Refusal } from './refusal.ts';
import { attend, leave } from './sessions.ts';

const IDLE_MINUTES = 30;

/** Where an effect changes a working tree, if it changes one. */
function placeOf(effect: Effect): string | undefined {
  if (effect.kind === 'write') return effect.target ? toGlob(effect.target.path).base : effect.cwd;
  return effect.kind === 'reach' && ['tree', 'discard', 'install', 'commit'].includes(effect.reach)
    ? effect.cwd
    : undefined;
}

function isIgnored({ root }: Checkout, place: string): boolean {
  const path = below(root, realPath(place));
  return path !== '' && !path.includes('node_modules') && liveView(root).ignored(path);
}

const worktreeName = (session: string): string =>
  `session-${
    session
      .replace(/[^a-z\d]/gi, '')
      .slice(-8)
      .toLowerCase() || 'new'
  }`;

/** Without a plan: the oldest live session in a checkout writes there, and a later one is sent to a worktree. */
export async function oneWriter(
  event: ToolEvent,
  command: (root: string) => string,
  env: NodeJS.ProcessEnv,
): Promise<Refusal | undefined> {
  const { session } = event;
  if (!session) return undefined;
  const idleMs = (Number(env.LINT_BRIEFS_IDLE_MINUTES) || IDLE_MINUTES) * 60_000;
  const home = findCheckout(event.cwd);
  if (event.phase === 'end') {
    if (home) leave(home.gitDir, session, idleMs);
    return undefined;
  }
  const present = new Map(home ? [[home.gitDir, attend(home.gitDir, session, idleMs)]] : []);
  if (event.phase !== 'before' || isLifted(env)) return undefined;

  const effects = await effectsOfEvent(event, liveView(home?.root ?? event.cwd));
  for (const place of new Set(effects.filter(changesAnything).flatMap((effect) => placeOf(effect) ?? []))) {
    const checkout = findCheckout(place);
    if (!checkout) continue;
    if (!present.has(checkout.gitDir))
      present.set(checkout.gitDir, attend(checkout.gitDir, session, idleMs, home?.gitDir));
    const { root } = checkout;
    const live = present.get(checkout.gitDir) ?? [];
    // A session that has taken its worktree has given up its place in the queue.
    const holder = live.find(({ id }) => !statOf(`${worktreesDir(root)}/${worktreeName(id)}`)) ?? live[0];
    if (!holder || holder.id === session || isIgnored(checkout, place)) continue;

    const name = worktreeName(session);
    const elsewhere = root === home?.root ? '' : ` --repo ${shellWord(root)}`;
    const [worktree, prepare] = [`${worktreesDir(root)}/${name}`, `${command(root)} worktree ${name}${elsewhere}`];
    return { kind: 'other-session', root, lastSeen: holder.lastSeen, worktree, prepare };
  }
  return undefined;
}
