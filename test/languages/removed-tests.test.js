import { expect, test } from 'vitest';
import { agent, Repo } from '../support/repo.js';

function lost(path, before, after) {
  const repo = new Repo({ [path]: before }).start({ agents: [agent('a', path)] });
  repo.write(path, after).cli('run', 'done', 'a');
  return repo.audit().flatMap(({ rule, message }) => (rule === 'removed-test' ? message.match(/(?<=“).*?(?=”)/g) : []));
}
const method = (name, value) => `    def ${name}(self):\n        assert run(${value})\n`;

test('a case is missed though its first line stands elsewhere in the file', () => {
  const kept = `class TestA:\n${method('test_one', 1)}class TestB:\n${method('test_two', 2)}`;
  expect(lost('test_a.py', kept + method('test_one', 3), kept)).toEqual(['TestB.test_one']);
  const java = (mark) => `class ATest {\n@Test\nvoid one() {}\n${mark}void two() {}\n}\n`;
  expect(lost('ATest.java', java('@Test\n'), java(''))).toEqual(['two']);
});

test('an edited case of a renamed class is the same case', () => {
  const file = (name, value) => `class ${name}:\n${method('test_one', value)}`;
  expect(lost('test_a.py', file('TestA', 1), file('TestB', 2))).toEqual([]);
});
