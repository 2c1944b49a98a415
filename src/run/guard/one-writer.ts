import { toGlob } from '../../base/globs/glob.ts';
import { below, worktreesDir } from '../../base/paths.ts';
import { shellWord } from '../../base/quote.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import { type Checkout, findCheckout, realPath, statOf } from '../../repo/checkout.ts';
import { liveView } from '../../repo/live-view.ts';
import type { Effect } from '../../shell/effects.ts';
import { type Presence, sessionIdOf } from '../agents/presence.ts';
import { changesAnything } from './effects.ts';
import type { Refusal } from './refusal.ts';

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

/** The stricter policy: the session that came to a checkout first writes there, and a later one is sent to a worktree. */
export function secondWriter(
  effects: Effect[],
  event: ToolEvent,
  checkout: Checkout,
  presence: Presence,
  command: string,
): Refusal | undefined {
  const { root } = checkout;
  const isHere = (place: string): boolean => findCheckout(place)?.root === root && !isIgnored(checkout, place);
  const [own, worktreeOf] = [
    sessionIdOf(event.session),
    (session: string): string => `${worktreesDir(root)}/${sessionIdOf(session)}`,
  ];
  const queue = presence
    .live()
    .filter(({ checkouts }) => Object.hasOwn(checkouts, root))
    .sort((a, b) => Number(a.checkouts[root]) - Number(b.checkouts[root]));
  // A session that has taken its worktree has given up its place in the queue.
  const holder = queue.find(({ session }) => !statOf(worktreeOf(session))) ?? queue[0];
  if (!holder || holder.session === event.session) return undefined;
  if (
    !effects
      .filter(changesAnything)
      .flatMap((effect) => placeOf(effect) ?? [])
      .some(isHere)
  )
    return undefined;
  const elsewhere = findCheckout(event.cwd)?.root === root ? '' : ` --repo ${shellWord(root)}`;
  return {
    kind: 'other-session',
    root,
    lastSeen: holder.lastSeen,
    worktree: worktreeOf(event.session),
    prepare: `${command} worktree ${own}${elsewhere}`,
  };
}
