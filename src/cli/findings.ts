import { relative, resolve } from 'node:path';
import type { Finding } from '../base/finding.ts';
import { forwardSlashes, isAbsolute } from '../base/paths.ts';
import type { Source } from '../base/source.ts';
import { VERSION } from '../generated/version.ts';
import { formatText } from '../report/text.ts';
import { print, printJson, terminalStyle } from './output.ts';

export const FINDING_FORMATS = ['text', 'json', 'sarif', 'github'] as const;

interface Printing {
  format: (typeof FINDING_FORMATS)[number];
  sources: Source[];
  showFile(file: string): string;
  rules: readonly { id: string; summary: string }[];
  /** More fields for the JSON form. */
  extra?: object;
}

export async function printFindings(
  findings: Finding[],
  { format, sources, showFile, rules, extra }: Printing,
): Promise<void> {
  if (format === 'json') printJson({ findings, ...extra });
  else if (format === 'sarif') print((await import('../report/sarif.ts')).formatSarif(findings, VERSION, rules));
  else if (format === 'github') print((await import('../report/github.ts')).formatGithub(findings));
  else print(formatText(findings, sources, { style: terminalStyle(), showFile }));
}

/** A file's name as seen from the working directory, so that a terminal can link to it. */
export const fromHere =
  (root: string) =>
  (file: string): string =>
    isAbsolute(file) || file.startsWith('<')
      ? file
      : forwardSlashes(relative(process.cwd(), resolve(root, file))) || '.';
