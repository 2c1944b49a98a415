# Names that PowerShell gives to its cmdlets, and that mean something else elsewhere.
# The files are read in order of name, so these rows come before the programs' own.

- { run: rm|ri|rmdir, when: PSHOME, as: remove-item }
- { run: rmdir, matching: "(^| )/s( |/|$)", as: rd }
- { run: cp, when: PSHOME, as: copy-item }
- { run: mv|mi, when: PSHOME, as: move-item }
- { run: ls|dir, when: PSHOME, as: get-childitem }
- { run: cat|gc|type, when: PSHOME, as: get-content }
- { run: sc, when: PSHOME, as: set-content }
- { run: ac, when: PSHOME, as: add-content }
- { run: ni, when: PSHOME, as: new-item }
- { run: tee, when: PSHOME, as: tee-object }
- { run: sl, when: PSHOME, as: set-location }
- { run: ps, when: PSHOME, as: get-process }
- { run: kill, when: PSHOME, as: stop-process }
- { run: where|select|sort, when: PSHOME, as: where-object }
