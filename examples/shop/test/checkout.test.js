import assert from 'node:assert/strict';
import test from 'node:test';
import { subtotal } from '../src/cart.js';
import { withTax } from '../src/tax.js';

test('adds tax to the subtotal', () => {
  assert.equal(withTax(subtotal([{ price: 5, count: 2 }])), 12);
});

test('charges nothing for an empty cart', () => {
  assert.equal(withTax(subtotal([])), 0);
});
