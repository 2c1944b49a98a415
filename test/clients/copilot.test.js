import { describe } from 'vitest';
import { copilot, copilotWithGpt } from './adapters/copilot.js';
import { scenarios } from './scenarios.js';

describe('with a Claude model', () => scenarios(copilot));
describe('with a GPT model', () => scenarios(copilotWithGpt));
