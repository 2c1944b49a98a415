import { unique } from '../base/collections.ts';
import type { Finding } from '../base/finding.ts';
import { isAbsolute } from '../base/paths.ts';
import type { Location } from '../base/source.ts';

function physicalLocation({ file, line, column, endLine, endColumn }: Location): object {
  const uri = file.toWellFormed().split('/').map(encodeURIComponent).join('/');
  return {
    artifactLocation: isAbsolute(file)
      ? { uri: `file://${uri.replace(/^(?!\/)/, '/')}` }
      : { uri, uriBaseId: '%SRCROOT%' },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

// In a SARIF message, square brackets make links and braces placeholders.
const message = (text: string): object => ({
  text: text.replace(/\[([^\]]*)\](?=\()/g, '\\[$1\\]').replace(/\{(\d+)\}/g, '{{$1}}'),
});

/** SARIF 2.1.0, for code scanning. */
export function formatSarif(
  findings: readonly Finding[],
  version: string,
  rules: readonly { id: string; summary: string }[],
): string {
  const ids = unique(findings.map(({ rule }) => rule));
  const driver = {
    name: 'lint-briefs',
    version,
    rules: ids.map((id) => ({
      id,
      shortDescription: { text: rules.find((rule) => rule.id === id)?.summary ?? id },
      help: { text: `Run \`lint-briefs explain ${id}\`.` },
    })),
  };
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: ids.indexOf(finding.rule),
    level: finding.severity,
    message: message(`${finding.message} ${finding.help}`),
    locations: [{ physicalLocation: physicalLocation(finding.location) }],
    relatedLocations: finding.related.map((other, id) => ({
      id,
      message: message(other.message),
      physicalLocation: physicalLocation(other),
    })),
    properties: { agents: finding.agents, paths: finding.paths },
  }));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
