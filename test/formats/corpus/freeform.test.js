import { corpus } from './corpus.js';

// Headings.
corpus({
  'a word and a number or a letter': `
    ## Worker #1: Tickets
    Files: a.ts
    ## Worker B (signals)
    Files: b.ts
    => freeform
    => worker-1; owns a.ts
    => worker-b; owns b.ts`,

  'Greek letters': `
    ## Team Alpha
    Files: a.ts
    ## Team Beta
    Files: b.ts
    => freeform
    => alpha; owns a.ts
    => beta; owns b.ts`,

  'decorated headings, and synonyms': `
    ## 🚂 **Workstream 1** — Tickets
    Files: a.ts
    ## 2. Parallel stream 2
    Files: b.ts
    ## WS3
    Files: c.ts
    => freeform
    => stream-1; owns a.ts
    => stream-2; owns b.ts
    => stream-3; owns c.ts`,

  'a name after a colon, or before the word': `
    ## Agent: Ticket Office (north)
    Files: a.ts
    ## Signal Box Agent
    Files: b.ts
    ## Agent Assignments
    Files: c.ts
    => freeform
    => ticket-office; owns a.ts
    => signal-box; owns b.ts`,

  'any numbered word': `
    ## Parcel 1: Tickets
    Files: a.ts
    ## Parcel 2: Signals
    Files: b.ts
    => freeform
    => parcel-1; owns a.ts
    => parcel-2; owns b.ts`,

  'a numbered word in another language': `
    ## Équipe 1: Billets
    Files: a.ts
    ## Équipe 2: Signaux
    Files: b.ts
    => freeform
    => équipe-1; owns a.ts
    => équipe-2; owns b.ts`,

  'a name before the lane': `
    ## Mira — Lane A
    Files: a.ts
    ## Otto — Lane B
    Files: b.ts
    => freeform
    => lane-a; owns a.ts
    => lane-b; owns b.ts`,

  'plain headings need a labelled list': `
    ## Overview
    Files: all.ts
    ## Tickets
    Files: a.ts
    ## Signals
    Files: b.ts
    ## Ideas
    Update c.ts some day.
    => freeform
    => tickets; owns a.ts
    => signals; owns b.ts`,

  'bold lines and bold items': `
    **Agent 1: Tickets**
    Files: a.ts

    - **Agent 2**: \`b.ts\`, \`c.ts\`
    => freeform
    => agent-1; owns a.ts
    => agent-2; owns b.ts c.ts`,

  'one heading for a range of agents': `
    ## Agent 1-2
    Files:
    - a.ts
    - b.ts (Agent 2)
    => freeform
    => agent-1; owns a.ts
    => agent-2; owns b.ts`,

  'a heading that nested fences turn into code': `
    ## Agent 1
    Files: a.ts
    ~~~
    ~~~sh
    ~~~
    ~~~
    ## Agent 2
    Files: b.ts
    => freeform
    => agent-1; owns a.ts
    => agent-2; owns b.ts`,

  'agents outrank their tasks': `
    ## Agent 1
    ### Task 1
    Files: a.ts
    ### Task 2
    Files: b.ts
    ## Agent 2
    ### Task 3
    Files: c.ts
    => freeform
    => agent-1; owns a.ts b.ts
    => agent-2; owns c.ts`,

  'a numbered agent needs no files, and a ticked one is finished': `
    ## Agent 1
    - [x] Update a.ts
    ## Agent 2
    - [x] Update b.ts
    - [ ] Update c.ts
    ## Agent 3
    Think about timetables.
    => freeform; finished 1
    => agent-2; owns b.ts c.ts
    => agent-3`,

  'one agent in a heading and in a table': `
    | Agent | Files |
    |---|---|
    | 1 | a.ts |
    ## Agent 1
    Files: a.ts, b.ts
    => freeform
    => agent-1; owns a.ts b.ts`,

  'no agents': `
    # Thoughts
    The timetable in a.ts is slow.
    => freeform; problem No agents were found in this document, so nothing was checked.`,
});

// Tables.
corpus({
  'a row for each agent': `
    | Session | Goal | Files | Reads |
    |---|---|---|---|
    | 1 | Tickets | \`a.ts\`<br>\`b.ts\` | \`z.ts\` |
    | 2: Signals | Lights | src/signals/ | |
    => freeform
    => session-1; owns a.ts b.ts
    => session-2; owns src/signals/`,

  'a row for each file, less those with no single owner': `
    | Path | Owner |
    |---|---|
    | a.ts | Mira |
    | b.ts | Otto |
    | c.ts | Mira |
    | d.ts | shared |
    | e.ts | Mira and Otto |
    => freeform
    => mira; owns a.ts c.ts
    => otto; owns b.ts`,

  'rows under any name, with a column of what they own': `
    | Topic | Writes | Shared files |
    |---|---|---|
    | Ticket office | a.ts | z.ts |
    | Signals | b.ts | |
    => freeform
    => ticket-office; owns a.ts z.ts
    => signals; owns b.ts`,

  'a column of ids': `
    | ID | Owner | Files |
    |---|---|---|
    | Lane A | Mira | a.ts |
    | Lane B | Mira | b.ts |
    => freeform
    => lane-a; owns a.ts
    => lane-b; owns b.ts`,

  'a barred column': `
    | Agent | Owns | Must not touch |
    |---|---|---|
    | A | src/rail/ | src/rail/points.ts, b.ts |
    | B | b.ts | src/rail/ |
    => freeform
    => agent-a; owns src/rail/ !src/rail/points.ts
    => agent-b; owns b.ts`,

  'a table under a barred heading': `
    ## Agent 1
    Files: a.ts
    ## Off limits
    | Agent | Files |
    |---|---|
    | 1 | z.ts |
    => freeform
    => agent-1; owns a.ts`,

  'a column of waves': `
    | Agent | Wave | Files |
    |---|---|---|
    | A | 1 | a.ts |
    | B | 2 | b.ts |
    => freeform
    => agent-a; wave 1; owns a.ts
    => agent-b; wave 2; owns b.ts`,

  'a column of dependencies': `
    | Agent | Files | Blocked by |
    |---|---|---|
    | A | a.ts | none |
    | B | b.ts | Agent A (soft) |
    | C | c.ts | A, B |
    => freeform
    => agent-a; owns a.ts
    => agent-b; owns b.ts
    => agent-c; after agent-a agent-b; owns c.ts`,
});

// What holds for every agent.
corpus({
  'a file that every agent writes': `
    Every worker must append to \`LOG.md\`.
    ## Worker 1
    Files: a.ts
    ## Worker 2
    Files: b.ts
    => freeform
    => worker-1; owns a.ts LOG.md
    => worker-2; owns b.ts LOG.md`,

  'worktrees in the prose': `
    Give each one a separate worktree.
    ## Agent 1
    Files: a.ts
    => freeform; isolation worktree
    => agent-1; owns a.ts`,

  'worktrees as the agents': `
    ## Worktree 1
    Files: a.ts
    => freeform; isolation worktree
    => worktree-1; owns a.ts`,
});
