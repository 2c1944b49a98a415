// Builds on install. A global install from git, as the pre-commit tool makes, comes here without the build's tools.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  const local = ['--global=false', '--location=project', `--prefix=${process.cwd()}`];
  execFileSync(process.execPath, [process.env.npm_execpath, 'install', '--include=dev', '--ignore-scripts', ...local], {
    stdio: 'inherit',
  });
}
await import('./build.mjs');
