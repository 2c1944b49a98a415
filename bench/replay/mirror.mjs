// The recorded machine's paths, moved below a scratch folder, so that nothing in a replay names a real path.
import { readdirSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';

const USUAL_TOPS = 'Applications Library System Users Volumes home mnt opt private tmp var workspace workspaces';
const PATH_FIELDS = ['file_path', 'notebook_path', 'filePath', 'movedTo'];

const literal = (text) => text.replace(/[^\w-]/g, '\\$&');

export class Mirror {
  /** `root` is the sessions' directory as they knew it. */
  constructor(base, root) {
    Object.assign(this, { base, recordedRoot: root, root: join(base, root) });
    this.home = join(base, /^\/(?:Users|home)\/[^/]+/.exec(root)?.[0] ?? '/home/user');
    // Other text that starts with a slash is more often a pattern or a route, and names nothing on this machine.
    const tops = [...USUAL_TOPS.split(' '), ...readdirSync('/'), root.split('/')[1]].map(literal).join('|');
    const start = String.raw`(?<![\w.~*/\\})\]-])`;
    const stream = '/dev/(?:null|std|tty|fd/|zero|u?random)';
    this.absolute = new RegExp(String.raw`(?:${start}|(?<=\s-\w))(?!${stream})(?=/(?:${tops})(?![\w.-]))`, 'g');
  }

  /** Text with each path in it moved. */
  text = (text) =>
    text
      .replace(this.absolute, this.base)
      .replace(/(?<=\b(?:cd|find|ls|du|df|rm)(?: -\w+)* )\/(?![^\s;&|*])/g, `${this.base}/`)
      .replace(/(?<![^\s=])~(?=\/)|\$HOME\b|\$\{HOME\}/g, this.home);

  /** A publisher's redaction can take the start of a path, and then nobody knows where it was. */
  path(path, cwd = this.recordedRoot) {
    return join(this.base, resolve(!isAbsolute(path) && path.includes('REDACTED') ? '/redacted' : cwd, path));
  }

  #data(value, cwd, key) {
    if (typeof value === 'string') return PATH_FIELDS.includes(key) ? this.path(value, cwd) : this.text(value);
    if (Array.isArray(value)) return value.map((item) => this.#data(item, cwd));
    if (!value || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.#data(item, cwd, name)]));
  }

  /** File contents move too, since the guard follows the scripts in them. */
  call(call) {
    const cwd = resolve(this.recordedRoot, call.cwd ?? '.');
    const [input, response, text] = [call.input, call.response, call.text].map((part) => this.#data(part, cwd));
    return { ...call, input, response, text, cwd: this.path(cwd) };
  }

  /** For a reader: paths in the repository as relative ones, and the others as they were recorded. */
  shorten = (text) => text.replaceAll(`${this.root}/`, '').replaceAll(this.root, '.').replaceAll(this.base, '');
}
