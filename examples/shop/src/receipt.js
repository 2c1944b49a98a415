import { withTax } from './tax.js';

export const receipt = (amount) => `Total: ${withTax(amount)}`;
