import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';

/** Hundreds of megabytes each, so they are no dependencies, and are kept between runs. */
export const CACHE = resolve(process.env.CLIENTS || `${tmpdir()}/lint-briefs-clients`);

export const PACKAGES = {
  claude: '@anthropic-ai/claude-code@2.1.358',
  codex: '@openai/codex@0.177.4',
  copilot: '@github/copilot@1.0.102',
  gemini: '@google/gemini-cli@0.72.0',
  opencode: 'opencode-ai@1.19.5',
};

export const installed = (client, path) => `${CACHE}/${client}/node_modules/${path}`;

export function install(client) {
  // Written last, so that an install that was cut short is made again.
  const stamp = `${CACHE}/${client}/installed`;
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === PACKAGES[client]) return;
  rmSync(stamp, { force: true });
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--save-exact'];
  execFileSync('npm', ['install', ...flags, '--prefix', `${CACHE}/${client}`, PACKAGES[client]], { stdio: 'inherit' });
  writeFileSync(stamp, PACKAGES[client]);
}
