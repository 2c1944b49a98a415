// Repository paths: relative to the root, with forward slashes. The root itself is ''.

export const dirOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** A file's name without its extension. */
export const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]*$/, '');

export const child = (dir: string, name: string): string => (dir && name ? `${dir}/${name}` : dir || name);

/** Whether `path` is `dir` or lies below it. */
export const isWithin = (dir: string, path: string): boolean =>
  dir === '' || dir === '/' || (path.startsWith(dir) && (path.length === dir.length || path[dir.length] === '/'));

/** `path` as seen from `dir`, which holds it. */
export const below = (dir: string, path: string): string => (dir ? path.slice(dir.length + 1) : path);

/** The directories that hold `path`, nearest first and the root last. */
export function ancestors(path: string): string[] {
  const dirs: string[] = [];
  for (let dir = path; dir; dirs.push(dir)) dir = dirOf(dir);
  return dirs;
}

export const forwardSlashes = (path: string): string => path.replaceAll('\\', '/');

export const isAbsolute = (path: string): boolean => /^(?:[A-Za-z]:)?\//.test(path);

/** Git Bash spells `C:/x` as `/c/x`. `near` is a path in the checkout, whose spelling of its drive is kept. */
export function withDrive(path: string, near = ''): string {
  const letter = /^\/([A-Za-z])(?:\/|$)/.exec(path)?.[1]?.toUpperCase();
  const own = /^([A-Za-z]):/.exec(near)?.[1];
  if (!letter || !(own || process.platform === 'win32')) return path;
  return `${own?.toUpperCase() === letter ? own : letter}:/${path.slice(3)}`;
}

/** What two spellings of one file have in common. */
export const fold = (path: string): string => path.normalize('NFC').toLowerCase();

const BARE_FILE =
  /^(?:\.[\w-]+(?:rc|ignore|config|attributes|modules|keep|include|-version)|\.env|(?:Docker|Make|Gem|Rake|Proc|Just|Pod|Jenkins|Vagrant|Brew|Caddy|Pip)file|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE|VERSION)$/;

/** Whether a name that does not exist yet is a file, not a directory. */
export const looksLikeFile = (path: string): boolean => /.\.[^.]+$/.test(nameOf(path)) || BARE_FILE.test(nameOf(path));

/** What editors, `sed -i`, `patch`, merges and writes through a rename leave behind. */
export const isLeftover = (path: string): boolean =>
  /(?:\.(?:bak|orig|rej|tmp(?:\.\w+)*|sw[opx])|~|\.\w+(?:-e|'')|(?:^|\/)(?:sed[A-Za-z\d]{6}|nohup\.out|\.DS_Store))$/.test(
    path,
  );

/** Where a run puts its worktrees: beside the repository, so that no test run collects them. */
export const worktreesDir = (root: string): string => `${root}.worktrees`;
