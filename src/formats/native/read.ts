import { get, itemsOf, type MapNode, type Node, textNode, textOf, textsOf, toPlain } from '../../base/data/node.ts';
import { parseData } from '../../base/data/parse.ts';
import { validate } from '../../base/data/validate.ts';
import type { Problem } from '../../base/errors.ts';
import { fold } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { locate, type Source, type Text } from '../../base/source.ts';
import { clip } from '../../base/words.ts';
import { validateManifest } from '../../generated/validators.js';
import {
  type Agent,
  DISPATCHER,
  emptyManifest,
  type Isolation,
  type Manifest,
  plainTask,
  type Task,
  type Work,
} from '../manifest.ts';
import type { Op } from '../ops.ts';
import { NATIVE_TRAITS, type NativeSpelling } from './format.ts';

/** Reads a manifest in one of our three spellings, as it is or else as it was meant before it was pasted. */
export async function readNative(source: Source, format: NativeSpelling): Promise<Manifest> {
  let best = await readAsItIs(source, format);
  if (!best.problems.length) return best;
  for (const repair of await (await import('./pasted.ts')).repairsOf({ source, format })) {
    const manifest = await readAsItIs(repair.source, repair.format);
    if (!manifest.problems.length) return manifest;
    // What is still wrong is then no knock-on error.
    if (
      manifest.agents.length > best.agents.length ||
      (!best.agents.length &&
        manifest.format === format &&
        manifest.problems[0]?.at.start !== best.problems[0]?.at.start)
    )
      best = manifest;
  }
  return best;
}

async function readAsItIs(source: Source, format: NativeSpelling): Promise<Manifest> {
  const manifest = emptyManifest({ name: format, traits: NATIVE_TRAITS }, [source]);
  const { problems } = manifest;
  const root =
    format === 'markdown'
      ? await (await import('./markdown.ts')).parseMarkdown(source, problems)
      : await parseData(source, format === 'json', problems);
  if (!root) return manifest;
  foldCase(root);
  for (const problem of validate(root, toPlain(root, ['wave', 'concurrency']), validateManifest))
    problems.push(problem);

  const valid = !problems.length;
  const agents = itemsOf(get(root, 'agents')).flatMap((node) => toAgent(node) ?? []);
  if (valid) checkAgents(agents, problems);
  const dispatcher = get(root, 'dispatcher');
  return {
    ...manifest,
    name: textOf(get(root, 'name'))?.value,
    context: textOf(get(root, 'context'))?.value,
    isolation: oneOf<Isolation>(get(root, 'isolation'), ['shared', 'worktree']),
    concurrency: Number(textOf(get(root, 'concurrency'))?.value) || undefined,
    gates: textsOf(get(root, 'gates')),
    dispatcher: { owns: textsOf(get(dispatcher, 'owns')), afterwards: textsOf(get(dispatcher, 'afterwards')) },
    base: textOf(get(root, 'base')),
    setup: textsOf(get(root, 'setup')),
    agents,
  };
}

/** `Owns:` and `op: Read only` mean what they say. */
function foldCase(node: Node | undefined): void {
  if (node?.kind === 'list') node.items.forEach(foldCase);
  if (node?.kind !== 'map') return;
  for (const entry of node.entries) {
    const key = entry.key.value.trim().toLowerCase();
    entry.key = { ...entry.key, value: key };
    if (entry.value?.kind === 'text' && (key === 'op' || key === 'isolation')) {
      entry.value = textNode(
        entry.value.value
          .trim()
          .toLowerCase()
          .replace(/^read[ _]?only$/, 'read-only'),
        entry.value.at,
      );
    } else foldCase(entry.value);
  }
}

function oneOf<Value extends string>(node: Node | undefined, values: readonly Value[]): Text<Value> | undefined {
  const text = textOf(node);
  return values.includes(text?.value as Value) ? (text as Text<Value>) : undefined;
}

const toWork = (node: Node): Work => ({
  op: oneOf<Op>(get(node, 'op'), ['sweep', 'targeted', 'authoring', 'read-only']),
  owns: textsOf(get(node, 'owns')),
  find: textOf(get(node, 'find')),
  replace: textOf(get(node, 'replace')),
  run: textsOf(get(node, 'run')),
});

function toTask(node: Node): Task[] {
  const text = textOf(node.kind === 'map' ? get(node, 'text') : node);
  return text?.value.trim() ? [{ ...plainTask({ ...text, value: text.value.trim() }), ...toWork(node) }] : [];
}

const trimmed = (text: Text): Text => ({ ...text, value: text.value.trim() });

/** Names hold no comma, so `after: a, b` is two of them. */
const names = (node: Node | undefined): Text[] =>
  textsOf(node).flatMap(({ value, at }) =>
    value
      .split(',')
      .map((name) => trimmed({ value: name, at }))
      .filter((name) => name.value),
  );

function toAgent(node: Node): Agent | undefined {
  const id = textOf(get(node, 'id'));
  if (!id) return undefined;
  const wave = textOf(get(node, 'wave'));
  return {
    ...toWork(node),
    id: { ...id, value: id.value.trim().normalize('NFC') },
    tasks: [...itemsOf(get(node, 'task')), ...itemsOf(get(node, 'tasks'))].flatMap(toTask),
    shares: textsOf(get(node, 'shares')),
    tests: textsOf(get(node, 'tests')),
    reads: textsOf(get(node, 'reads')),
    deletes: textsOf(get(node, 'deletes')),
    symbols: names(get(node, 'symbols')),
    uses: names(get(node, 'uses')),
    after: names(get(node, 'after')),
    wave: wave && Number.isFinite(Number(wave.value)) ? { ...wave, value: Number(wave.value) } : undefined,
    isolation: oneOf<Isolation>(get(node, 'isolation'), ['shared', 'worktree']),
    allow: itemsOf(get(node, 'allow')).flatMap((item) => {
      const rule = textOf(get(item, 'rule'));
      return rule ? [{ rule, reason: textOf(get(item, 'reason'))?.value ?? '' }] : [];
    }),
    syntax: node as MapNode,
  };
}

const SAFE_ID = /^(?!.*\.\.|.*\.(?:lock)?$|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w[\w.-]{0,63}$/i;

// A Unicode class takes milliseconds to compile, so only an id that needs one meets it.
const isSafeId = (id: string): boolean =>
  SAFE_ID.test(id) || SAFE_ID.test(id.replace(/[\p{L}\p{M}\p{N}]/gu, (letter) => (letter > '~' ? 'x' : letter)));

/** What the schema cannot say well. */
function checkAgents(agents: Agent[], problems: Problem[]): void {
  const seen = new Map<string, Text>();
  for (const { id, tasks, symbols, find, replace } of agents) {
    const name = code(clip(id.value) || ' ');
    const report = (message: string, help: string, at = id.at): number => problems.push({ message, help, at });
    const earlier = seen.get(fold(id.value));
    if (!isSafeId(id.value)) {
      report(`${name} cannot be a file and branch name.`, 'Use up to 64 letters, digits, `.`, `_` and `-` for an id.');
    } else if (fold(id.value) === DISPATCHER) {
      report(
        'The id `dispatcher` is reserved.',
        'Rename the agent, or put these files under the top-level `dispatcher.owns`.',
      );
    } else if (earlier)
      report(`The id ${name} is taken, on line ${locate(earlier.at).line}.`, 'Give each agent its own id.');
    else seen.set(fold(id.value), id);
    if (!tasks.length) report(`${name} has no task.`, 'Say what it should do, under `task` or below its keys.');
    for (const symbol of symbols.filter(({ value }) => !/^[^#]+#[^#\s]+$/.test(value))) {
      report(
        `${code(clip(symbol.value))} is not a symbol.`,
        'Write `path#name`, such as `src/user.ts#getUser`.',
        symbol.at,
      );
    }
    for (const work of [{ find, replace }, ...tasks]) {
      if (work.replace && !work.find && !find && !tasks.some((task) => task.find)) {
        report('`replace` has no `find`.', 'Add `find`, with the text to be replaced.', work.replace.at);
      }
    }
  }
}
