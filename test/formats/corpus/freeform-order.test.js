import { corpus } from './corpus.js';

// Waves.
corpus({
  'numbered and lettered stages above the agents': `
    ## Wave 1
    ### Agent 1
    ### Agent 2
    ## Batch B
    ### Agent 3
    => freeform
    => agent-1; wave 1
    => agent-2; wave 1
    => agent-3; wave 2`,

  'a wave in the heading or the section of an agent': `
    ## Agent 1 (wave 2)
    ## Agent 2
    **Wave:** 3
    => freeform
    => agent-1; wave 2
    => agent-2; wave 3`,

  'the same number in another wave is another agent': `
    ## Round 1
    ### Agent 1
    Files: a.ts
    ## Round 2
    ### Agent 1
    Files: b.ts
    => freeform
    => agent-1; wave 1; owns a.ts
    => agent-1-2; wave 2; owns b.ts`,

  'a schedule, in which a merge is no run': `
    ## Agent 1
    ## Agent 2
    ## Agent 3
    ## Timetable
    - Phase 1: Agents 1 & 3
    - Phase 2: Agent 2, once Agent 1 is done
    - Phase 3: merge Agent 3
    => freeform
    => agent-1; wave 1
    => agent-2; wave 2
    => agent-3; wave 1`,

  'a schedule in which an agent spans stages': `
    ## Agent 1
    ## Agent 2
    ## Agent 3
    ## Stage 1
    - Agents 1 and 2
    ## Stage 2
    - Agents 2 and 3
    => freeform
    => agent-1
    => agent-2
    => agent-3; after agent-1`,
});

// Waiting.
corpus({
  'phrases for waiting': `
    ## Agent 1
    ## Agent 2
    **Depends on:** Agent 1
    ## Agent 3
    Blocked by Agent 1. Agent 2 can carry on.
    ## Agent 4
    This starts after Agents 2-3.
    ## Agent 5
    After: Agent 4
    => freeform
    => agent-1
    => agent-2; after agent-1
    => agent-3; after agent-1
    => agent-4; after agent-2 agent-3
    => agent-5; after agent-4`,

  'a list of prerequisites': `
    ## Agent 1
    ## Agent 2
    ## Agent 3
    Prerequisites:
    - Agent 1
    - Agent 2
    => freeform
    => agent-1
    => agent-2
    => agent-3; after agent-1 agent-2`,

  'a bare letter, and everyone': `
    ## Track A
    ## Track B
    Wait for A to finish.
    ## Track C
    ## Track D
    Requires: all the others
    => freeform
    => track-a
    => track-b; after track-a
    => track-c
    => track-d; after track-a track-b track-c`,

  'an initial and a number': `
    ## Lane 1
    ## Lane 2
    Requires L1.
    => freeform
    => lane-1
    => lane-2; after lane-1`,

  'a name': `
    ## Agent: Tickets
    ## Agent: Signals
    Waits for Tickets.
    => freeform
    => tickets
    => signals; after tickets`,

  'phrases that are no wait': `
    ## Agent 1
    ## Agent 2
    Dependencies: none, unlike Agent 1
    Depends on Agent 1, though a stub will do.
    It does not wait for Agent 1.
    => freeform
    => agent-1
    => agent-2`,

  'a wait that closes a cycle is dropped': `
    ## Agent 1
    Depends on Agent 2.
    ## Agent 2
    Depends on Agent 1.
    => freeform
    => agent-1; after agent-2
    => agent-2`,

  'an order stated apart from the agents': `
    Start Agent 2 after Agent 1.
    Merge Agent 3 after Agent 2.
    ## Agent 1
    ## Agent 2
    ## Agent 3
    => freeform
    => agent-1
    => agent-2; after agent-1
    => agent-3`,

  'an agent that goes last': `
    Agent 1 goes last.
    ## Agent 1
    ## Agent 2
    ## Agent 3
    => freeform
    => agent-1; after agent-2 agent-3
    => agent-2
    => agent-3`,
});
