// The executable.

import { start } from './bundles.ts';

const [, , command = '', option] = process.argv;
// Compiled code takes time to load, so each common use keeps its own.
if (command === 'guard' && option !== '--help' && option !== '-h') start('guard.cjs', 'guard');
else if (command === 'run' && /^(?:status|diff|done|grant)$/.test(option ?? '')) start('cli.cjs', `run-${option}`);
else start('cli.cjs', /^(?:run|plan|compile|init|install|explain)$/.test(command) ? command : 'check');
