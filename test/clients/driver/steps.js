// What the mock model does, in words that fit every client. Paths are absolute, or relative to the repository.
// A step may also be a list of these (one message), a text (it ends the agent's turn), or a function that gives a step.
// A function is passed the text that the model was last shown and the request, and may take its time.

/** `more` is added to the input of the client's own tool. */
export const shell = (command, more) => ({ kind: 'shell', command, more });
/** `lines` is the first and the last to read. */
export const read = (path, lines) => ({ kind: 'read', path, lines });
/** Replaces a whole line. */
export const edit = (path, before, after) => ({ kind: 'edit', path, before, after });
export const write = (path, content) => ({ kind: 'write', path, content });
/** Starts a subagent on the script `who`, and waits for it. With no `type`, it is of the client's general one. */
export const spawn = (who, { type, prompt = '', ...more } = {}) => ({
  kind: 'spawn',
  who,
  type,
  prompt: `${prompt} @@${who}@@`.trim(),
  more,
});
/** A call of one client's tool, as it is. */
export const tool = (name, input) => ({ kind: 'tool', name, input });

/** Lets one agent's step wait for another's: `reach(step)` frees `await(step)`. */
export function meeting() {
  let open;
  const reached = new Promise((resolve) => {
    open = resolve;
  });
  return { reach: (step) => () => open() ?? step, await: (step) => () => reached.then(() => step) };
}
