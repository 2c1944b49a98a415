import type { Finding } from '../base/finding.ts';
import { visible } from '../base/quote.ts';

const data = (text: string): string =>
  visible(text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A'));
const property = (text: string): string => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** GitHub Actions workflow commands, which show as annotations on a pull request. */
export const formatGithub = (findings: readonly Finding[]): string =>
  findings
    .map(({ severity, rule, message, help, location: { file, line, endLine, column, endColumn } }) => {
      // GitHub refuses columns on a range of several lines.
      const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
      return `::${severity} file=${property(file)},line=${line},endLine=${endLine}${columns},title=${property(rule)}::${data(`${message}\n${help}`)}\n`;
    })
    .join('');
