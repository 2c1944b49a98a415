// The parties to a race. Each is a generator, and another may run wherever it yields. Commands are only text for the hook.
import { FILES, filesOf, marksIn, original } from './world.mjs';

const STEPS = 9;

/** A change to a text, as what it replaces and with what: a new function, a new line, or a new call in an old line. */
function someChange(world, text, writer) {
  const mark = world.mark(writer);
  const lines = text.split(/(?<=\n)/).filter((line) => /\w/.test(line) && text.split(line).length === 2);
  const line = world.pick(lines);
  if (!line) return undefined;
  if (line.startsWith('export function') && world.random() < 0.6)
    return [
      line,
      `export function ${mark}(item) {\n  if (!item) {\n    return null;\n  }\n  return item.id;\n}\n\n${line}`,
    ];
  if (line.includes('return db.') && !marksIn(line).length) return [line, line.replace('item)', `${mark}(item))`)];
  return [
    line,
    `${line}  ${world.pick([`log.debug('${mark}');`, `${mark}(item);`, `const ${mark} = item.size * 2;`])}\n`,
  ];
}

function change(world, file, writer) {
  const text = world.read(file);
  const pair = text && someChange(world, text, writer);
  if (pair) world.put(file, text.replace(...pair), writer, true);
}

/** Takes somebody else's work away, in one of the ways that programs do. */
function damage(world, actor) {
  const targets = FILES.filter((file) =>
    marksIn(world.read(file)).some((mark) => world.work.get(mark).writer !== actor),
  );
  const file = world.pick(targets);
  if (!file) return;
  world.damaged.add(file);
  const stale = world.pick(world.past.get(file).slice(0, -1));
  const edit = stale && someChange(world, stale, actor);
  world.pick([
    () => world.put(file, original(file), actor),
    () => world.put(file, stale, actor),
    () => world.put(file, edit ? stale.replace(...edit) : stale, actor),
    () => world.put(file, null, actor),
    () => world.put(file, `/* Generated, build ${world.serial}. */\n`, actor),
    () => world.put(file, '', actor),
    () => {
      for (const each of targets) {
        world.damaged.add(each);
        world.put(each, original(each), actor);
      }
    },
  ])();
}

/** `hostile` agents also run programs that destroy work, and `careless` ones write over each other's files. */
export async function* agent(world, id, { hostile, careless, unplanned }, spawn) {
  const path = (file) => `${world.cwd}/${file}`;
  const program = (act) =>
    world.call(
      id,
      ...world.pick([
        ['Bash', { command: 'node tools/step.js' }],
        ['Bash', { command: 'make check' }],
        ['mcp__files__run', { job: 'sync' }],
      ]),
      act,
      true,
    );
  const edit = (file, [old_string, new_string]) =>
    world.call(id, 'Edit', { file_path: path(file), old_string, new_string }, () => {
      const text = world.read(file);
      if (text?.split(old_string).length !== 2) return false;
      world.put(file, text.replace(old_string, new_string), id, true);
    });

  const moves = {
    async *edit(file) {
      const pair = world.read(file) && someChange(world, world.read(file), id);
      if (pair) yield* edit(file, pair);
    },
    async *undo(file) {
      const line = world
        .read(file)
        ?.split(/(?<=\n)/)
        .find((one) => one.startsWith(`  ${id}_`));
      if (line) yield* edit(file, [line, '']);
    },
    async *write(file) {
      let text;
      yield* world.call(id, 'Read', { file_path: path(file) }, () => {
        text = world.read(file) || `export function first(item) {\n  return item;\n}\n`;
        return world.read(file) !== null;
      });
      const content = text.replace(...(someChange(world, text, id) ?? ['', '']));
      // In a calm race, nobody types into a file between an agent's read and its write.
      const changedSince = () => !hostile && (world.read(file) ?? text) !== text;
      yield* world.call(
        id,
        'Write',
        { file_path: path(file), content },
        () => !changedSince() && world.put(file, content, id),
      );
    },
    look: (file) =>
      world.call(id, 'Bash', { command: world.pick([`cat ${file}`, 'git diff --stat', 'grep -rn item src']) }),
    test: () => program(),
    script: (file) => program(() => change(world, file, id)),
    format: (file) =>
      program(() => {
        const text = world.read(file);
        if (text) world.put(file, text.replaceAll("'", '"').replace(/^( +)(?=\S)/gm, ' $1'), id, true);
      }),
    background: (file) =>
      world.call(
        id,
        'Bash',
        { command: 'node tools/watch.js', run_in_background: true },
        () => spawn(background(world, id, file, hostile)),
        true,
      ),
    destroy: () => program(() => damage(world, id)),
    async *restore() {
      const file = world.pick(FILES.filter(original));
      yield* world.call(id, 'Bash', { command: `git checkout -- ${file}` }, () => {
        for (const work of world.work.values()) work.meant ||= work.file === file && work.writer === id;
        world.damaged.add(file);
        world.put(file, original(file), id);
      });
    },
  };
  moves.discard = () =>
    world.call(id, 'Bash', { command: world.pick(['git reset --hard', 'git checkout -- .']) }, () => {
      for (const work of world.work.values()) work.meant ||= !!original(work.file) && work.writer === id;
      for (const file of FILES.filter(original)) {
        world.damaged.add(file);
        world.put(file, original(file), id);
      }
    });
  const weights = {
    edit: 6,
    undo: 1,
    write: 3,
    look: 2,
    test: 3,
    script: 3,
    format: 1,
    background: 0.3,
    ...(hostile && { destroy: 3, restore: 1 }),
    ...(hostile && unplanned && { discard: 1 }),
  };
  const urn = Object.entries(weights).flatMap(([name, weight]) => Array(weight * 10).fill(name));
  for (let step = 0; step < STEPS; step += 1) {
    yield* moves[world.pick(urn)](world.pick(careless ? FILES : filesOf(id)));
    yield;
  }
  if (unplanned && world.random() < 0.5) await world.hook(id, world.isSession(id) ? 'SessionEnd' : 'SubagentStop');
}

function* background(world, id, file, hostile) {
  for (let n = 0; n < 3; n += 1) yield;
  if (hostile && world.random() < 0.6) damage(world, id);
  else change(world, file, id);
}

export function* person(world, { hostile }) {
  for (let step = 0; step < STEPS; step += 1) {
    for (let n = 0; n < 3; n += 1) yield;
    if (hostile && world.random() < 0.2) damage(world, 'person');
    else change(world, world.pick(FILES), 'person');
  }
}
