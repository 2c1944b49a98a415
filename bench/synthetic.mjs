// Made-up projects and plans of any size.
import { seeded } from './support.mjs';

const dirOf = (n) => `src/d${Math.floor(n / 50)}`;
export const sourceAt = (n) => `${dirOf(n)}/m${n}.ts`;

/** About so many files: modules, and a test for every tenth. */
export function project(files) {
  const tree = {};
  for (let n = 0; n < files * 0.9; n += 1) {
    tree[sourceAt(n)] = `export const m${n} = ${n};\n`;
    if (n % 9 === 0) tree[`${dirOf(n)}/m${n}.test.ts`] = `import { m${n} } from './m${n}';\ntest('m', () => m${n});\n`;
  }
  return tree;
}

/** Agents with three files each, drawn so that some collide. */
export function collidingAgents(agents, files) {
  const random = seeded(agents);
  const pool = Math.min(files * 0.9, agents * 9);
  return Array.from({ length: agents }, (_, n) => ({
    id: `a${n}`,
    task: 'Fix the error handling.',
    owns: [...new Set([0, 1, 2].map(() => sourceAt(Math.floor(random() * pool))))],
  }));
}

const PROSE = 'The handler should return a typed error, and `retry` must stop after three tries. Keep the names.\n';

/** A plan of so many bytes in each of three other formats. */
export function longPlans(bytes, files) {
  const path = (n) => sourceAt(n % (files * 0.9));
  const fill = (head, piece) => {
    let text = head;
    for (let n = 1; text.length < bytes; n += 1) text += piece(n);
    return text;
  };
  const steps = `${PROSE.repeat(6)}\n\`\`\`ts\n${'const value = compute(input);\n'.repeat(12)}\`\`\`\n\n\`\`\`sh\nnpm test\n\`\`\`\n\n`;
  return {
    'tasks.md': fill(
      '# Tasks\n',
      (n) =>
        `${n % 8 === 1 ? `\n## Phase ${n}\n\n${PROSE.repeat(40)}\n` : ''}- [ ] T${String(n).padStart(3, '0')} [P] Add validation to ${path(n)}\n`,
    ),
    'superpowers.md': fill(
      '# Implementation Plan\n\n',
      (n) => `### Task ${n}: Retries\n\n**Files:**\n- Modify: \`${path(n)}:10-20\`\n\n${steps}`,
    ),
    'free-form.md': fill(
      '# Parallel work\n\n',
      (n) => `## Track ${n}: Retries\n\n**Owns:**\n- \`${path(n)}\`\n\n**Steps:**\n\n${steps}`,
    ),
  };
}
