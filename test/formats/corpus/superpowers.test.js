import { corpus } from './corpus.js';

corpus({
  'files are sorted by their action': `
    ### Task 1: Tides
    **Files:**
    - Create: \`src/tide.ts\`
    - Modify: \`src/moon.ts:12-30\` (as in \`src/sun.ts\`)
    - Test: \`test/tide.test.ts\`
    - Delete: \`src/ebb.ts\`
    - Reference: \`src/chart.ts\`
    => superpowers
    => task-1; wave 1; owns src/tide.ts src/moon.ts; tests test/tide.test.ts; deletes src/ebb.ts`,

  'a move deletes its source': `
    ### Task 1: Tidy the harbour
    **Files:**
    - Modify: \`src/port.ts\`
    - Move: \`src/boat.ts\` → \`src/fleet/boat.ts\`
    - Rename: \`src/pier.ts\` to \`src/quay.ts\`
    => superpowers
    => task-1; wave 1; owns src/port.ts src/fleet/boat.ts src/quay.ts; deletes src/boat.ts src/pier.ts`,

  'an action holds for the items below it, and the steps end the list': `
    ### Task 1: Buoys
    **Files:**
    - Test:
      - \`test/red.test.ts\`
      - \`test/green.test.ts\`
    - \`src/buoy.ts\`
    - [ ] **Step 1:** \`src/light.ts\` shows how
    => superpowers
    => task-1; wave 1; owns src/buoy.ts; tests test/red.test.ts test/green.test.ts`,

  'tasks run in turn, however they are numbered; a ticked one is finished': `
    Follow superpowers:executing-plans.
    ## Task 1: Sound the channel
    - [x] Measure it
    ### Task 2a - Draw the chart
    **Files:** \`src/chart.ts\`, \`src/depth.ts\`
    #### Task B3.1: Print the chart
    File: \`src/print.ts\`
    => superpowers; finished 1
    => task-2a; wave 2; owns src/chart.ts src/depth.ts
    => task-B3.1; wave 3; owns src/print.ts`,

  'tasks that are said to run together share a wave': `
    Follow superpowers:executing-plans.
    After Task 1, Tasks 2-3 may go in parallel. Tasks 3 and 4 must not go in parallel.
    ### Task 1: Hull
    ### Task 2: Mast
    ### Task 3: Keel
    ### Task 4: Sail
    => superpowers
    => task-1; wave 1
    => task-2; wave 2
    => task-3; wave 2
    => task-4; wave 3`,
});
