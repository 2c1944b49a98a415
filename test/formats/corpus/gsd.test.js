import { corpus } from './corpus.js';

corpus({
  'files in brackets, quoted or not, with commas in braces and brackets in routes': `
    @@ p/01-01-PLAN.md
    ---
    wave: 2
    files_modified: [src/kiln.ts, "src/glaze.ts", 'src/clay.ts', src/{hot,cold}.ts, app/[pot]/page.tsx]
    ---
    => gsd
    => 01-01; wave 2; owns src/kiln.ts src/glaze.ts src/clay.ts src/{hot,cold}.ts app/[pot]/page.tsx p/01-01-SUMMARY.md`,

  'brackets over several lines, under a key with a hyphen': `
    @@ p/01-01-PLAN.md
    ---
    files-modified:
      [
        src/kiln.ts, # not src/wheel.ts
        src/glaze.ts
      ]
    ---
    => gsd
    => 01-01; owns src/kiln.ts src/glaze.ts p/01-01-SUMMARY.md`,

  'a block list with comments, remarks and bare names, beside invalid YAML': `
    @@ p/PLAN.md
    ---
    title: kiln: second firing: notes
    files_modified:
      # src/wheel.ts can wait
      - src/kiln.ts # the timer
      - src/glaze.ts (split from src/clay.ts)
    - Justfile
    autonomous: true
    ---
    => gsd
    => plan; owns src/kiln.ts src/glaze.ts Justfile p/SUMMARY.md`,

  'one bare file, none, and no list at all': `
    @@ p/01-01-PLAN.md
    ---
    files_modified: src/kiln.ts
    ---
    @@ p/01-02-PLAN.md
    ---
    files_modified: none
    ---
    @@ p/01-03-PLAN.md
    ---
    must_haves: []
    ---
    => gsd
    => 01-01; owns src/kiln.ts p/01-01-SUMMARY.md
    => 01-02; owns p/01-02-SUMMARY.md
    => 01-03; owns p/01-03-SUMMARY.md`,

  'waves outrank depends_on, and a plan without one is in the first': `
    @@ p/01-01-PLAN.md
    ---
    files_modified: []
    ---
    @@ p/01-02-PLAN.md
    ---
    wave: "1.5"
    depends_on: [01-01]
    ---
    => gsd
    => 01-01; wave 1; owns p/01-01-SUMMARY.md
    => 01-02; wave 1.5; owns p/01-02-SUMMARY.md`,

  'without waves, depends_on names earlier plans by their last number': `
    @@ p/04-01-PLAN.md
    ---
    files_modified: []
    ---
    @@ p/04-02-PLAN.md
    ---
    depends_on: [1]
    ---
    @@ p/04-03-PLAN.md
    ---
    depends_on:
      - "04-01"
      - 04-02-PLAN.md
    ---
    => gsd
    => 04-01; owns p/04-01-SUMMARY.md
    => 04-02; after 04-01; owns p/04-02-SUMMARY.md
    => 04-03; after 04-01 04-02; owns p/04-03-SUMMARY.md`,

  'a gap closure comes after the last wave': `
    @@ p/01-01-PLAN.md
    ---
    wave: 2
    files_modified: []
    ---
    @@ p/01-02-PLAN.md
    ---
    wave: 1
    gap_closure: true
    ---
    => gsd
    => 01-01; wave 2; owns p/01-01-SUMMARY.md
    => 01-02; wave 4; owns p/01-02-SUMMARY.md`,

  'the files of a task are mentioned, not owned; a piped plan has no summary': `
    @@ <stdin>
    ---
    files_modified: [src/kiln.ts]
    ---
    <task><files>src/kiln.ts, src/glaze.ts (like clay.ts)</files></task>
    => gsd
    => stdin; owns src/kiln.ts; mentions src/kiln.ts src/glaze.ts`,
});
