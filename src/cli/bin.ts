// The executable.

import { start } from './bundles.ts';

const [, , command = '', option] = process.argv;
if (command === 'guard' && option !== '--help' && option !== '-h') start('guard.cjs', 'guard');
else start('cli.cjs', /^(?:run|plan|compile|init|install|explain)$/.test(command) ? command : 'check');
