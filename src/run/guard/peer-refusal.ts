import { code } from '../../base/quote.ts';
import { clip, codeList, list } from '../../base/words.ts';
import type { PeerHarm } from '../../ownership/peers.ts';
import type { Verb } from '../outcomes/verb.ts';
import { FILE_TOOL } from './effects.ts';
import type { Words } from './refusal.ts';

/** `agent` is the caller, and `lead` its own, if it is a subagent. */
export type PeerRefusal = PeerHarm & { agent: string; lead: string | null };

const ON_FILES = {
  'discards-work': ['throw away', 'Leave those changes, and undo your own by editing.'],
  'removes-work': ['remove', 'Leave those changes, and take out your own lines by editing.'],
  'rewrites-work': ['rewrite', 'Leave those files, and change your own by name.'],
  'unstages-work': ['unstage', 'Leave the index as it is.'],
  'takes-work': ['take in'],
};

export function wordPeerHarm({ kind, command, paths, agent, agents, lead, advice }: PeerRefusal, verb: Verb): Words {
  const subject = command === FILE_TOOL ? 'This call' : code(clip(command, 160));
  const [others, are] = [codeList(agents), agents.length > 1 ? 'are' : 'is'];
  const later = (otherwise: string): string =>
    lead ? 'Leave it, and say in your report that it is needed.' : otherwise;
  const words = (what: string, next: string): Words => [`${subject} ${what}.`, advice?.text ?? next];
  switch (kind) {
    case 'kills-processes':
      return words(
        `picks processes by pattern, and ${others} may have one running`,
        'Stop only what you started, by its process id.',
      );
    case 'replaces-packages':
      return words(
        `changes the installed packages under ${others}, who ${are} at work here`,
        later('Ask the user whether to wait for that.'),
      );
    case 'moves-ground':
      return words(
        `moves the checkout under ${others}, who ${are} at work in it`,
        later('Make a worktree of your own, and do it there.'),
      );
    case 'rewrites-commit':
      return words(`rewrites the last commit, which is that of ${others}`, 'Make a new commit instead.');
    case 'touches-branch':
    case 'touches-worktree':
      return words(
        `changes a ${kind === 'touches-branch' ? 'branch' : 'worktree'} in which ${others} ${are} at work`,
        later('Ask the user whether to wait for that.'),
      );
    default: {
      const names = agents.map((id) => (id === lead ? 'your lead' : code(id)));
      const whose = names.length ? `the unsaved work of ${list(names)}` : 'unsaved work that is not yours';
      const [does, next = `Commit your own lines alone with ${verb(`commit ${agent}`)}.`] = ON_FILES[kind];
      return words(
        `would ${does} ${whose}, in ${codeList(
          paths.map((path) => clip(path, 160)),
          5,
        )}`,
        next,
      );
    }
  }
}
