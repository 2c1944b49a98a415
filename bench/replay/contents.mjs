// What the file tools did to a file's text, and from that, what the file must have held before them.

const FILLER = 'A line that the transcript does not show.\n';

export const editsOf = ({ tool, input }) =>
  tool === 'Edit' ? [input] : tool === 'MultiEdit' ? (input.edits ?? []) : [];

/** The text after an edit, or undefined if the edit does not fit. */
export function edited(text, { old_string: old = '', new_string: replacement = '', replace_all: all }) {
  if (!old) return replacement;
  return text.includes(old) ? text[all ? 'replaceAll' : 'replace'](old, () => replacement) : undefined;
}

function textRead({ response, text }) {
  const numbered = () => [...text.matchAll(/^ *\d+[→\t](.*)$/gm)].map(([, line]) => `${line}\n`).join('');
  return response?.file?.content ?? numbered();
}

const creates = (call) =>
  call.tool === 'Write'
    ? call.response?.type === 'create' || call.text.startsWith('File created')
    : editsOf(call)[0]?.old_string === '';

/** The best evidence of a file before its first change. `present` is what an earlier spell left there. */
function shownBefore(calls, present) {
  const change = calls.findIndex(({ tool }) => tool !== 'Read');
  const reads = change < 0 ? calls : calls.slice(0, change);
  const whole = reads.find(({ input }) => !input.offset && !input.limit);
  const parts = () => [...new Set(reads.map(textRead))].join('\n');
  return calls[change]?.response?.originalFile || (whole && textRead(whole)) || present || parts() || FILLER;
}

/**
 * What a file held before these successful calls on it, or null if they made it. Text that an edit expects and nothing
 * explains, such as a formatter's, is added at the end: a change in mid-replay would pass for somebody's work.
 */
export function originalOf(calls, present) {
  if (creates(calls[0])) return null;
  let original = shownBefore(calls, present);
  let text = original;
  for (const call of calls) {
    if (call.tool === 'Write') break;
    for (const edit of editsOf(call)) {
      const missing = edited(text, edit) === undefined ? `\n${edit.old_string}\n` : '';
      original += missing;
      text = edited(text + missing, edit);
    }
  }
  return original;
}
