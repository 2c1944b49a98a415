// One real tree in which a race is played, with the truth about every line that anyone writes there.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { guard } from '../../dist/index.js';

export const AGENTS = ['a', 'b', 'c', 'd'];
export const filesOf = (id) => [`src/${id}-one.js`, `src/${id}-two.js`, `src/${id}-new.js`];
export const FILES = [...AGENTS.flatMap(filesOf), 'src/unclaimed.js'];

/** Source code repeats its lines, which misleads a diff. Null for a file that starts absent. */
export const original = (file) =>
  file.endsWith('-new.js')
    ? null
    : ['load', 'save', 'list', 'drop']
        .map(
          (verb) =>
            `export function ${verb}(item) {\n  if (!item) {\n    return null;\n  }\n  return db.${verb}('${file}', item);\n}\n`,
        )
        .join('\n');

/** Each piece of work carries a mark of its own. */
export const marksIn = (text) => text?.match(/\b[a-z]+_\d+\b/g) ?? [];

export class World {
  /** By mark: its `file` and `writer`, whether it was ever `seen` on the disk at a hook, and the `loss` that took it. */
  work = new Map();
  /** Every content that each file has had. */
  past = new Map(FILES.map((file) => [file, [original(file)]]));
  /** Who really changed each file, and whose unknown program was the only one running when somebody else did. */
  hands = new Map(FILES.map((file) => [file, new Set()]));
  /** The files from which work was taken that nobody meant to go. */
  damaged = new Set();
  /** The agents with an unknown program running. */
  running = new Set();
  refusals = 0;
  serial = 0;

  constructor(cwd, random, { env = {}, unplanned }) {
    Object.assign(this, { cwd, random, env, unplanned });
  }

  /** With no manifest, the last two agents are sessions of their own. */
  isSession = (id) => !!this.unplanned && AGENTS.indexOf(id) > 1;

  pick = (items) => items[Math.floor(this.random() * items.length)];
  mark = (writer) => `${writer}_${++this.serial}`;
  read = (file) => (existsSync(`${this.cwd}/${file}`) ? readFileSync(`${this.cwd}/${file}`, 'utf8') : null);

  /** `meant` says that the lines which go are taken out on purpose. */
  put(file, text, actor, meant = false) {
    const [had, has] = [marksIn(this.read(file)), marksIn(text)];
    if (text === null) rmSync(`${this.cwd}/${file}`, { force: true });
    else writeFileSync(`${this.cwd}/${file}`, text);
    this.past.get(file).push(text);
    this.hands.get(file).add(actor);
    const alone = this.running.size === 1 ? [...this.running][0] : undefined;
    if (alone) this.hands.get(file).add(alone);
    const loss = { file, actor, alone };
    for (const mark of has) if (!this.work.has(mark)) this.work.set(mark, { file, writer: actor });
    for (const work of had.filter((mark) => !has.includes(mark)).map((mark) => this.work.get(mark))) {
      work.loss = meant || work.writer === actor ? undefined : loss;
      // Somebody has meant it to go, so no later copy makes it work again.
      work.meant ||= meant;
    }
    if (!meant && had.some((mark) => !has.includes(mark))) this.damaged.add(file);
  }

  /** Returns the reason for a refusal. */
  async hook(id, hook_event_name, call) {
    for (const mark of FILES.flatMap((file) => marksIn(this.read(file)))) this.work.get(mark).seen = true;
    const identity = this.isSession(id) ? { session_id: id } : { session_id: 's', agent_id: id, agent_type: id };
    const payload = { ...identity, cwd: this.cwd, hook_event_name, ...call };
    const reason = (await guard(payload, { env: this.env, waitMs: 0 }))?.hookSpecificOutput?.permissionDecisionReason;
    this.refusals += Number(!!reason);
    return reason;
  }

  /** One tool call. Others may run between its hook, its effect and its second hook. `act` returns false to fail. */
  async *call(id, tool_name, tool_input, act = () => {}, unknown = false) {
    const call = { tool_name, tool_input, tool_use_id: `t${++this.serial}` };
    if (await this.hook(id, 'PreToolUse', call)) return;
    if (unknown) this.running.add(id);
    yield;
    const failed = act() === false;
    yield;
    await this.hook(id, failed ? 'PostToolUseFailure' : 'PostToolUse', call);
    this.running.delete(id);
  }
}
