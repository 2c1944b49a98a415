import { corpus } from './corpus.js';

// Labels.
corpus({
  'paths on the line of a label': `
    ## Agent 1
    Files to change: src/fern.ts, src/moss.ts and src/ivy.ts
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts src/ivy.ts`,

  'a bold label above bullets, numbers and boxes': `
    ## Agent 1
    **Deliverables**
    - \`src/fern.ts\`
    1. \`src/moss.ts\`
    - [ ] \`src/ivy.ts\`
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts src/ivy.ts`,

  'a heading as a label, until the next heading': `
    ## Agent 1
    ### Ownership
    - src/fern.ts
    ### Hints
    - src/moss.ts
    ### Scope: \`src/ivy.ts\`
    => freeform
    => agent-1; owns src/fern.ts src/ivy.ts`,

  'a label in an item holds for deeper items only': `
    ## Agent 1
    - Owns:
      - src/fern.ts
      - src/moss.ts
    - src/ivy.ts is worth a look
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts`,

  'the outer label returns after an inner one': `
    ## Agent 1
    Files:
    - Read first:
      - src/soil.ts
    - src/fern.ts
    => freeform
    => agent-1; owns src/fern.ts`,

  'a label in the first cell of a row': `
    ## Agent 1
    | Field | Value |
    |---|---|
    | Owns | \`src/fern.ts\`, \`src/moss.ts\` |
    | Reads | \`src/soil.ts\` |
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts`,

  'a table of files': `
    ## Agent 1
    | File | Why |
    |---|---|
    | \`src/fern.ts\` | Replaces \`src/weed.ts\` |
    | \`src/moss.ts\` | Shade |
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts`,

  'a sentence as a label': `
    ## Agent 1
    You own src/fern.ts and src/moss.ts.
    You may edit \`src/ivy.ts\`.
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts src/ivy.ts`,

  'labels in other languages': `
    ## Agent 1
    Archivos: src/helecho.ts
    Dateien: src/moos.ts
    文件: src/ivy.ts
    => freeform
    => agent-1; owns src/helecho.ts src/moos.ts src/ivy.ts`,

  'labels that only divide a list': `
    ## Agent 1
    ### Files
    New:
    - src/fern.ts

    Existing:
    - src/moss.ts
    - Climbing: src/ivy.ts
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts src/ivy.ts`,

  'labels that give nothing to write': `
    ## Agent 1
    Files: src/fern.ts
    Files to read: src/soil.ts
    Context: docs/garden.md
    Working directory: garden/north/
    Shared files: src/shed.ts
    => freeform
    => agent-1; owns src/fern.ts`,

  'shared files that the agent edits': `
    ## Agent 1
    Files: src/fern.ts
    Shared files (append at the end): src/shed.ts
    => freeform
    => agent-1; owns src/fern.ts src/shed.ts`,

  'a paragraph ends a list, but may introduce one': `
    ## Agent 1
    ### Files
    These two are small.
    - src/fern.ts
    - src/moss.ts

    The next one is just background.
    - src/soil.ts
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts`,
});

// Paths on a line.
corpus({
  'paths in a remark are not listed': `
    ## Agent 1
    Files:
    - \`src/fern.ts\` (copy the shape of \`src/palm.ts\`), \`src/moss.ts\`
    - \`src/ivy.ts\` - called by \`src/wall.ts\`
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts src/ivy.ts`,

  'directories, globs, line numbers and backslashes': `
    ## Agent 1
    Files:
    - src/beds/
    - \`src/pots/**/*.ts\`
    - src/moss.ts:40-55
    - src\\ivy.ts
    - sow/reap logic
    => freeform
    => agent-1; owns src/beds/ src/pots/**/*.ts src/moss.ts src/ivy.ts`,

  'without a label, what the prose changes and what items start with': `
    ## Agent 1
    Read src/soil.ts, then update src/fern.ts.
    - \`src/moss.ts\` needs more shade
    - Water it as in \`src/palm.ts\`
    => freeform
    => agent-1; owns src/fern.ts src/moss.ts`,

  'a labelled list outranks the prose': `
    ## Agent 1
    Update src/shed.ts if there is time.

    Files: src/fern.ts
    => freeform
    => agent-1; owns src/fern.ts`,

  'a directory that only says where the work is': `
    ## Agent 1
    Scope: trim the hedges in \`src/beds/\`
    Files: \`src/beds/box.ts\`
    => freeform
    => agent-1; owns src/beds/box.ts`,

  'a fenced prompt is read, and a program is not': `
    ## Agent 1
    ~~~text
    Files:
    - src/fern.ts
    ~~~
    ~~~python
    files: "src/moss.py"
    ~~~
    => freeform
    => agent-1; owns src/fern.ts`,

  'comments and struck-out text': `
    ## Agent 1
    Files:
    - src/fern.ts
    - ~~src/moss.ts~~
    <!-- - src/ivy.ts -->
    => freeform
    => agent-1; owns src/fern.ts`,
});

// Trees.
corpus({
  'a tree in box characters, where only an empty directory is a claim': `
    ## Agent 1
    Files:
    ~~~
    garden/
    ├── beds/
    │   ├── fern.ts   # new
    │   └── moss.ts
    ├── pots/
    └── shed.ts
    ~~~
    => freeform
    => agent-1; owns garden/beds/fern.ts garden/beds/moss.ts garden/pots/ garden/shed.ts`,

  'a tree in ASCII, with a directory that has no slash': `
    ## Agent 1
    Files:
    ~~~
    garden/
    |-- beds
    |   \`-- fern.ts
    +-- shed.ts
    ~~~
    => freeform
    => agent-1; owns garden/beds/fern.ts garden/shed.ts`,

  'a tree by indentation, without a label': `
    ## Agent 1
    ~~~
    garden/
      beds/
        fern.ts
      shed.ts
    ~~~
    => freeform
    => agent-1; owns garden/beds/fern.ts garden/shed.ts`,

  'each fence starts a new tree': `
    ## Agent 1
    Files:
    ~~~
    garden/
    └── shed.ts
    ~~~
    ~~~
    ├── gate.ts
    ~~~
    => freeform
    => agent-1; owns garden/shed.ts gate.ts`,
});

// What is taken back.
corpus({
  'remarks that take a claim back': `
    ## Agent 1
    Files:
    - \`src/fern.ts\` (Agent 1 owns it)
    - \`src/soil.ts\` (read-only)
    - \`src/moss.ts\` - owned by Agent 2
    - \`src/shed.ts\` (no changes)
    - \`src/gate.ts\` ❌
    => freeform
    => agent-1; owns src/fern.ts`,

  'a barred list cuts holes only inside a claim': `
    ## Agent 1
    Owns: \`src/beds/\`

    Off limits:
    - \`src/beds/rose.ts\`
    - \`src/shed.ts\`
    - \`src/\`
    => freeform
    => agent-1; owns src/beds/ !src/beds/rose.ts`,

  'a barred file is no longer owned': `
    ## Agent 1
    Files: src/fern.ts, src/moss.ts
    ### Out of scope
    - src/moss.ts
    => freeform
    => agent-1; owns src/fern.ts`,

  'a ban in a paragraph': `
    ## Agent 1
    Owns: \`src/beds/**\`

    Whatever happens, hands off \`src/beds/rose.ts\` and these.
    - \`src/beds/herbs/\`
    => freeform
    => agent-1; owns src/beds/** !src/beds/rose.ts !src/beds/herbs/`,

  'an exception on the line of a claim': `
    ## Agent 1
    Owns:
    - \`src/beds/\` except \`src/beds/rose.ts\` (read-only)
    - \`src/pots/*.ts\`, excluding \`src/pots/clay.ts\`
    => freeform
    => agent-1; owns src/beds/ src/pots/*.ts !src/beds/rose.ts !src/pots/clay.ts`,
});
