import { corpus } from './corpus.js';

corpus({
  'each file is an agent, apart from those about the whole folder': `
    @@ briefs/README.md
    Files: src/all.ts
    @@ briefs/dispatcher.md
    Files: package.json
    @@ briefs/bread.md
    You own \`src/bread/\`.
    Do not touch \`src/bread/yeast.ts\`.
    @@ briefs/cake shop.md
    Add a lemon flavour to src/cake.ts.
    => briefs
    => bread; owns src/bread/ !src/bread/yeast.ts
    => cake-shop; owns src/cake.ts`,

  'a worktree in words or in front matter, and an agent that only reads': `
    @@ briefs/bread.md
    Work only in your worktree.
    @@ briefs/cake.md
    ---
    isolation: worktree
    ---
    Files: src/cake.ts
    @@ briefs/taster.md
    You are read-only. Review src/cake.ts.
    => briefs
    => bread; isolation worktree
    => cake; owns src/cake.ts; isolation worktree
    => taster; op read-only`,

  'a brief waits for another by its name': `
    @@ briefs/dough.md
    Files: src/dough.ts
    @@ briefs/oven.md
    Files: src/oven.ts
    Depends on: dough
    => briefs
    => dough; owns src/dough.ts
    => oven; after dough; owns src/oven.ts`,
});
