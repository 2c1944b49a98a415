import { claude } from './adapters/claude.js';
import { scenarios } from './scenarios.js';

scenarios(claude);
