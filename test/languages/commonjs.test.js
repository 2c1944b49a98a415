import { expect, test } from 'vitest';
import { createGraph, memoryRepo } from '../../dist/index.js';

// Only files past a kilobyte are sifted before they are parsed.
const PADDING = `// ${'long '.repeat(300)}\n`;

test.each([
  ["const { sum } = require('./sum');\nmodule.exports = { sum };", true],
  ["const all = require('./sum')\nconst other = 1\nexports.sum = all.sum", true],
  ["const all = require('./sum');\nmodule.exports = /** @type {any} */ (all);", true],
  ["module.exports = {\n  other() {\n    return 1;\n  },\n  ...require('./sum'),\n};", true],
  ["exports['sum'] =\n  require('./sum').sum;", true],
  ["const { sum } = require('./sum');\nconst twice = (n) => sum(n, n);\nexports.sum = twice;", false],
])('a test reaches the source through %j: %s', (barrel, reaches) => {
  const repo = memoryRepo({
    'sum.js': `${PADDING}exports.sum = (a, b) => a + b;`,
    'index.js': PADDING + barrel,
    'a.test.js': "const { sum } = require('./index');",
  });
  const focus = createGraph(repo).focusOn((file) => file === 'sum.js');
  expect(focus.linksFrom('a.test.js').map(({ target }) => target)).toEqual(reaches ? ['sum.js'] : []);
});
