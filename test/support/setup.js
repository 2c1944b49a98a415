import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';

/** One throwaway home for the whole suite, with the built command on its PATH. */
export default function setup() {
  const home = realpathSync(mkdtempSync(`${tmpdir()}/lint-briefs-test-`));
  writeFileSync(
    `${home}/.gitconfig`,
    '[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n[protocol "file"]\nallow = always\n',
  );
  for (const dir of ['bin', 'tmp']) mkdirSync(`${home}/${dir}`);
  symlinkSync(fileURLToPath(new URL('../../dist/lint-briefs.cjs', import.meta.url)), `${home}/bin/lint-briefs`);
  process.env.TEST_HOME = home;
  return () => rmSync(home, { recursive: true, force: true });
}
