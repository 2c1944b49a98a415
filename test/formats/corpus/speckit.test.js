import { corpus } from './corpus.js';

corpus({
  'a run of [P] tasks is one wave, until a plain task or a heading': `
    - [ ] T001 Create src/hive.py
    - [ ] T002 [P] Create src/bee.py
    - [ ] T003 [P] [US1] Create src/comb.py
    - [ ] T004 Update src/hive.py
    - [ ] T005 [P] Create src/wax.py
    ## Harvest
    - [ ] T006 [P] Create src/jar.py
    => speckit
    => T001; wave 1; owns src/hive.py
    => T002; wave 2; owns src/bee.py
    => T003; wave 2; owns src/comb.py
    => T004; wave 3; owns src/hive.py
    => T005; wave 4; owns src/wax.py
    => T006; wave 5; owns src/jar.py`,

  'spellings of a task line': `
    - [ ] **T001** [P] Create a.py
    * [ ] [P] T002 Create b.py
    1. [ ] \`T-003\` [P] Create c.py
    - **T004a** [P]: Create d.py
    - [ ] [T005.1] \\[P\\] Create e.py

    **T006** [P] Create f.py
    => speckit
    => T001; wave 1; owns a.py
    => T002; wave 1; owns b.py
    => T-003; wave 1; owns c.py
    => T004a; wave 1; owns d.py
    => T005.1; wave 1; owns e.py
    => T006; wave 1; owns f.py`,

  'ticked tasks and samples in fences are skipped': `
    - [x] T001 [P] Create src/hive.py
    - [X] T002 [P] Create src/bee.py
    - [ ] T003 [P] Create src/comb.py
    ~~~
    - [ ] T999 Create src/sample.py
    ~~~
    => speckit; finished 2
    => T003; wave 1; owns src/comb.py`,

  'tasks as headings, finished when all their boxes are ticked': `
    ### T001 [P] Weigh the hives
    - [x] Create src/scale.py
    ### T002 [P] Count the bees
    **File**: \`src/bee.py\`
    ### [ ] T003 [P] Label the jars
    Files:
    - \`src/jar.py\`
    - \`src/label.py\`
    => speckit; finished 1
    => T002; wave 1; owns src/bee.py
    => T003; wave 1; owns src/jar.py src/label.py`,

  'cited files and the documents of the feature are not written': `
    - [ ] T001 Create src/bee.py following src/wasp.py
    - [ ] T002 Cover contracts/hive.yaml in tests/test_hive.py
    - [ ] T003 Update quickstart.md
    => speckit
    => T001; wave 1; owns src/bee.py
    => T002; wave 2; owns tests/test_hive.py
    => T003; wave 3; owns quickstart.md`,

  'a bare name joins its directory, unless it belongs at the root': `
    - [ ] T001 Create \`bee.py\` in \`src/insects/\`
    - [ ] T002 Update README.md to explain \`src/insects/\`
    => speckit
    => T001; wave 1; owns src/insects/bee.py
    => T002; wave 2; owns README.md`,

  'only a sweep takes a directory': `
    - [ ] T001 Create a fixture in tests/data/
    - [ ] T002 Rename every use of Drone across src/insects/
    => speckit
    => T001; wave 1
    => T002; wave 2; owns src/insects/`,

  'a wrapped sentence, and steps below a task that names no file': `
    - [ ] T001 Add the weight of each frame to
      src/hive.py
    - [ ] T002 Track swarms
      - Read src/hive.py
      - Create src/swarm.py
    => speckit
    => T001; wave 1; owns src/hive.py
    => T002; wave 2; owns src/swarm.py`,
});
