import { code, shellWord } from '../../base/quote.ts';
import { clip, codeList, list } from '../../base/words.ts';
import type { PeerHarm } from '../../ownership/peers.ts';
import { findCheckout } from '../../repo/checkout.ts';
import { FILE_TOOL } from './effects.ts';
import { typedFrom } from './notices.ts';
import type { Words } from './refusal.ts';
/** `root` is the checkout, `from` the caller's directory, and `lead` the caller's own if it is a subagent. */
export type PeerRefusal = PeerHarm & { root: string; from: string; lead?: string };

const MOST_NAMED = 12;

function whoseWork({ agents, lead }: PeerRefusal): string {
  const names = agents.map((id) => (id === lead ? 'your lead' : code(id)));
  return names.length ? `the unsaved work of ${list(names)}` : 'unsaved work that is not yours';
}

/** The same end, reached with the caller's own files alone. Git is told where, if that is not where the caller stands. */
function ownWay({ kind, own, untracked, paths, root, from, commits }: PeerRefusal): string {
  const isInside = findCheckout(from)?.root === root;
  const git = isInside ? 'git' : `git -C ${shellWord(root)}`;
  const typed = (files: string[]): string =>
    files
      .slice(0, MOST_NAMED)
      .map((path) => shellWord(isInside ? typedFrom(from, root, path) : path))
      .join(' ');
  const more = own.length > MOST_NAMED ? ', and your other files likewise' : '';
  if (kind === 'takes-work') {
    if (!own.length)
      return 'No file holds your work alone. Leave the commit until they have finished, and say so in your report.';
    const add = `${git} add -- ${typed(own)}`;
    return `Name your own files: ${code(commits ? `${add} && ${git} commit -m message -- ${typed(own)}` : add)}${more}.`;
  }
  if (kind === 'rewrites-work')
    return own.length
      ? `Run it on your own files alone: ${code(typed(own))}${more}.`
      : 'Run it on your own files alone, by name.';
  const tracked = own.filter((path) => !untracked.includes(path));
  const baseline = `Read earlier content with ${code(`${git} show HEAD:<path>`)}.`;
  if (kind === 'removes-work')
    return `To take out lines of your own, edit ${paths.length > 1 ? 'the files' : 'the file'}. Otherwise leave it, and say in your report what is needed.`;
  if (tracked.length)
    return `${baseline} To undo only your own edits: ${code(`${git} restore -- ${typed(tracked)}`)}${more}.`;
  return own.length ? `Remove your own files by name: ${codeList(own, MOST_NAMED)}.` : baseline;
}

export function wordPeerHarm(refusal: PeerRefusal): Words {
  const { kind, command, paths, agents, lead } = refusal;
  const subject = command === FILE_TOOL ? 'This call' : code(clip(command, 160));
  const others = codeList(agents);
  const later = lead
    ? 'Leave it, and say in your report that it is needed.'
    : `Wait until ${agents.length > 1 ? 'they have' : 'it has'} finished`;
  if (kind === 'kills-processes')
    return [
      `${subject} picks processes by pattern, and ${others} may have one running.`,
      'Stop only what you started, by its id: `kill "$pid"`.',
    ];
  if (kind === 'replaces-packages')
    return [
      `${subject} changes the installed packages under ${others}, who ${agents.length > 1 ? 'are' : 'is'} at work here.`,
      lead ? later : `${later}, or ask the user.`,
    ];
  if (kind === 'moves-ground')
    return [
      `${subject} moves the checkout under ${others}, who ${agents.length > 1 ? 'are' : 'is'} at work in it.`,
      lead ? later : `${later}, or do it in a worktree of your own, made with \`git worktree add\`.`,
    ];
  const does = {
    'discards-work': 'throw away',
    'removes-work': 'remove',
    'rewrites-work': 'rewrite',
    'takes-work': 'take in',
  }[kind];
  return [
    `${subject} would ${does} ${whoseWork(refusal)}, in ${codeList(
      paths.map((path) => clip(path, 160)),
      5,
    )}.`,
    ownWay(refusal),
  ];
}
