import { unique } from '../../base/collections.ts';
import { shellWord } from '../../base/quote.ts';
import { HAS_LED, MARKER_DIR, RUN_DIR } from '../../repo/checkout.ts';
import { DEFAULT_DIALECT, harnessesWith } from '../registry.ts';
import { LAUNCHER } from './launcher.ts';
/** Marks a hook as ours. It is the shell's do-nothing command, with our name. */
export const HOOK_MARK = ': lint-briefs guard;';

/** What the guard looks after besides runs: any agents that have company, nothing, or also who may write at all. */
export type GuardMode = 'default' | 'runs-only' | 'one-writer';

/** In the git common directory, once the user has heard that the hook has nothing to start. */
const TOLD = 'lint-briefs-missing';
const MISSING =
  'This repository has a lint-briefs hook, but lint-briefs is not installed here, so parallel agents are not protected. Install it, and start a new session.';

/** Sets `h` to the git directory and `r` to the root of the nearest checkout, or of one above it that has a run open. */
function findCheckouts(): string[] {
  const project = harnessesWith('projectVariable').reduceRight(
    (otherwise, { projectVariable }) => `\${${projectVariable}:-${otherwise}}`,
    '$PWD',
  );
  return [
    `d=${project}/. h=;`,
    'while case $d in */*) d=${d%/*};; *) false;; esac; do g=$d/.git;',
    'if [ -f "$g" ]; then read -r x g <"$g"; case $g in /*|?:*) ;; *) g=$d/$g;; esac; [ -f "$g/commondir" ] && g=$g/../..; fi;',
    `[ -e "$g/${RUN_DIR}" ] && h=$g r=$d && break; [ -z "$h" ] && [ -e "$g/HEAD" ] && h=$g r=$d; done;`,
  ];
}

/** The shell's test for a call that the guard has to see. An agent that is alone only leaves a sign of life. */
function isNeeded(mode: GuardMode, forTools: boolean): string {
  const [run, mine] = [`[ -e "$h/${RUN_DIR}" ]`, `"$h/${MARKER_DIR}/$PPID"`];
  if (mode === 'runs-only') return run;
  if (mode === 'one-writer' || !forTools) return 'true';
  const hasCompany = `{ [ -e "$h/${MARKER_DIR}" ] && ! { [ -e ${mine} ] && true 2>/dev/null >${mine}; }; }`;
  return `{ ${run} || ${hasCompany} || ! { [ -e "$h/${LAUNCHER}" ] || [ -e "$h/${TOLD}" ]; }; }`;
}

/** A subagent works on after its end if another hook sends it back, in the very process of a lead that seems alone. */
function passSubagents(): string {
  const fields = unique(harnessesWith('hooks').flatMap(({ vocabulary }) => vocabulary.fields?.subagent ?? []));
  const search = `grep -F ${fields.map((name) => `-e ${shellWord(`"${name}":`)}`).join(' ')} 2>/dev/null`;
  return `[ -e "$h/${MARKER_DIR}/$PPID${HAS_LED}" ] && { x=$(${search}) && printf %s "$x" | sh "$h/${LAUNCHER}" guard; exit 0; };`;
}

/**
 * The command that a harness runs at an event. It uses the shell's built-ins alone until it knows that the guard is
 * needed, holds no path of this machine, and never changes, since a harness may ask for trust anew when a hook does.
 */
export function hookCommand(mode: GuardMode, forTools: boolean): string {
  const guard = mode === 'default' ? 'guard' : `guard --${mode}`;
  return [
    HOOK_MARK,
    ...findCheckouts(),
    `if [ -n "$h" ] && ${isNeeded(mode, forTools)}; then`,
    `[ -f "$h/${LAUNCHER}" ] && exec sh "$h/${LAUNCHER}" ${guard};`,
    // A fresh clone has the hook and no launcher.
    `for x in "$r/node_modules/.bin/lint-briefs" "$(command -v lint-briefs)"; do [ -x "$x" ] && exec "$x" ${guard}; done;`,
    `[ -e "$h/${TOLD}" ] || { true 2>/dev/null >"$h/${TOLD}" && echo ${shellWord(JSON.stringify(DEFAULT_DIALECT.warn?.(MISSING)))}; }; fi;`,
    ...(mode === 'default' && forTools ? [passSubagents()] : []),
    // Left unread, the payload would give the harness a broken pipe. The shell's own `read` takes a byte at a time.
    'command -v cat >/dev/null && exec cat >/dev/null; exit 0',
  ].join(' ');
}
