import { RUN_DIR } from '../../repo/checkout.ts';
import { harnessesWith } from '../registry.ts';
import { LAUNCHER } from './launcher.ts';

/** Marks a hook as ours. It is the shell's do-nothing command, with our name. */
export const HOOK_MARK = ': lint-briefs guard;';

/**
 * The command that a harness runs around each tool. It uses the shell's built-ins alone until it has found an open
 * run, holds no path of this machine, and never changes, since a harness may ask for trust anew when a hook does.
 */
export function hookCommand(oneWriter: boolean): string {
  const launch = `exec sh "$g/${LAUNCHER}" guard${oneWriter ? ' --one-writer' : ''}`;
  const project = harnessesWith('projectVariable').reduceRight(
    (otherwise, { projectVariable }) => `\${${projectVariable}:-${otherwise}}`,
    '$PWD',
  );
  return [
    `${HOOK_MARK} d=${project}/.;`,
    // Each checkout from here up, since a submodule falls under its parent's run.
    'while case $d in */*) d=${d%/*};; *) false;; esac; do g=$d/.git;',
    'if [ -f "$g" ]; then read -r x g <"$g"; case $g in /*|?:*) ;; *) g=$d/$g;; esac; [ -f "$g/commondir" ] && g=$g/../..; fi;',
    `[ -e "$g/${oneWriter ? LAUNCHER : RUN_DIR}" ] && ${launch};`,
    // Left unread, the payload would give the harness a broken pipe.
    'done; read -r x; exit 0',
  ].join(' ');
}
