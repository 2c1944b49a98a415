import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

/** In each, the last two files declare `Cart.total` and use it on line 4, after a word that is spelled alike. */
const PROJECTS = {
  Python: {
    'cart.py': 'class Cart:\n    def total(self): pass\n',
    'user.py': 'from cart import Cart\ntotal = 1\n\nCart().total()\n',
  },
  Go: {
    'go.mod': 'module m\n',
    'cart.go': 'package m\ntype Cart struct{}\nfunc (c *Cart) total() {}\n',
    'user.go': 'package m\nvar total = 1\nfunc f(c *Cart) {\n\tc.total()\n}\n',
  },
  Rust: {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': 'mod cart;\nmod user;\n',
    'src/cart.rs': 'pub struct Cart;\nimpl Cart { pub fn total(&self) {} }\n',
    'src/user.rs': 'use crate::cart::Cart;\nfn total() {}\nfn f(c: Cart) {\n    c.total()\n}\n',
  },
  Java: {
    'Cart.java': 'class Cart { void total() {} }\n',
    'User.java': 'class User {\n  int total;\n  void f(Cart c) {\n    c.total();\n  }\n}\n',
  },
  TypeScript: {
    'cart.ts': 'export class Cart { total() {} }\n',
    'user.ts': "import { Cart } from './cart';\nlet total;\n\nnew Cart().total();\n",
  },
};

/** The rules that report, each with the line of the user that it shows. */
function shown(files, task, symbol) {
  const [cart, user] = Object.keys(files).slice(-2);
  const more = { task, op: 'targeted', ...(symbol && { symbols: `${cart}#${symbol}` }) };
  return new Repo(files)
    .check({ agents: [agent('a', cart, more), agent('b', user)] })
    .map(({ rule, related }) => `${rule} ${related?.find(({ file }) => file === user)?.line}`);
}

test.each(Object.keys(PROJECTS))('%s shows the line that uses a changed member', (language) => {
  const files = PROJECTS[language];
  expect(shown(files, 'Rename `Cart.total` to `sum`.')).toEqual(['broken-import 4']);
  expect(shown(files, 'Rename it.', 'Cart.total')).toContain('sweep-overlap 4');
  expect(shown(files, 'Rename `Cart.other` to `sum`.')).toEqual([]);
});

test.each(['Cart::total', '(*Cart).total', 'total()'])('a symbol may be written %s', (symbol) => {
  expect(shown(PROJECTS.Go, 'Rename it.', symbol)).toContain('sweep-overlap 4');
});

test.each([
  'Rename Cart to Basket.',
  'Rename `cart.Cart`.',
  'Rename the total method.',
  'Remove Cart.total().',
  'Change the signature of total to take a country.',
])('“%s” gets a suggestion of symbols', (task) => {
  expect(shown(PROJECTS.Python, task)).toEqual([expect.stringMatching(/^broken-import \d/)]);
});

test('a member in a language that is not read is found by its word', () => {
  const files = { 'cart.rb': 'class Cart\n  def total; end\nend\n', 'user.rb': 'cart.total\n' };
  expect(shown(files, 'Rename it.', 'Cart.total')).toContain('sweep-overlap undefined');
});
