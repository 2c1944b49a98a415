// On Windows a harness may run the same hook line in PowerShell, and refuse a call whose hook fails.

import { DEFAULT_DIALECT, harnessesWith } from '../registry.ts';
import { LAUNCHER } from './launcher.ts';

interface Circumstances {
  /** The warnings that there is no guard to start, and that it has failed. */
  missing: string;
  failed: string;
  /** Below the git common directory: the note that the first was given, and what must be there for the guard to be needed. */
  told: string;
  onlyWith?: string;
}

/**
 * A command that `sh` skips, and with which PowerShell does the hook's whole job. To `sh`, the `\'` is a quote mark and
 * the rest one quoted word. PowerShell sees an empty string, its script, and a comment to the end of the line.
 * The script may therefore hold no `'`, and nor may the warnings.
 */
export function forPowerShell(guard: string, { told, missing, failed, onlyWith }: Circumstances): string {
  const warn = (text: string): string => `${hashTable(DEFAULT_DIALECT.warn?.(text))} | ConvertTo-Json -Compress`;
  const start = (program: string): string => `{ & ${program} ${guard}; if ($LASTEXITCODE) { ${warn(failed)} } }`;
  const find = (names: string): string => `@(Get-Command ${names} -CommandType Application -ErrorAction Ignore)[0]`;
  const exists = (path: string): string => `(Test-Path -LiteralPath "$h/${path}")`;
  const script = [
    // It covers what came before too, where `:` is no command.
    'trap { continue };',
    ...harnessesWith('projectVariable').map(
      ({ projectVariable: name }) => `if (\${env:${name}}) { Set-Location -LiteralPath \${env:${name}} };`,
    ),
    '$h, $r = git rev-parse --git-common-dir --show-cdup 2>$null;',
    `if ($h${onlyWith ? ` -and ${exists(onlyWith)}` : ''}) {`,
    `if (${exists(LAUNCHER)} -and ${find('sh')}) ${start(`sh "$h/${LAUNCHER}"`)}`,
    `elseif ($x = ${find('"./$($r)node_modules/.bin/lint-briefs", lint-briefs')}) ${start('$x')}`,
    `elseif (-not ${exists(told)}) { $x = New-Item "$h/${told}"; ${warn(missing)} } };`,
    '$x = [Console]::In.ReadToEnd(); exit 0',
  ];
  return `: \\''; ${script.join(' ')} #';`;
}

/** A flat object of plain words, as PowerShell spells it. */
const hashTable = (fields: object = {}): string =>
  `@{ ${Object.entries(fields)
    .map(([key, text]) => `${key} = "${text}"`)
    .join('; ')} }`;
