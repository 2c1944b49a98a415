# PowerShell's cmdlets and cmd's commands. With `style`, `-Recurse` and `/S` are spelt `--recurse` and `--s` here.

- { run: pwsh|powershell, style: cmd, grammar: powershell }
- { run: cmd, style: cmd, grammar: cmd }

# What every cmdlet takes
- {
    run: remove-item|del|erase|rd|copy-item|copy|cpi|move-item|move|rename-item|ren|rni|new-item|set-content|add-content|clear-content|clc|out-file|tee-object|export-csv|expand-archive|compress-archive|invoke-webrequest|iwr|invoke-restmethod|irm|get-childitem|gci|get-item|gi|get-content|stop-process|spps|stop-service|restart-service,
    values: --erroraction --ea --warningaction --errorvariable --outvariable --filter --include --exclude --encoding,
    matching: "(^| )-whatif(:\\S*true)?( |$)",
    does: nothing,
  }

# Files
- { run: del|erase|rd|copy|move|ren|xcopy|robocopy|taskkill|tasklist, style: cmd }
- { run: rd, unless: --s --r --recurse, does: nothing }
- {
    run: remove-item|del|erase|rd,
    style: powershell,
    positions: --path|--literalpath,
    piped: true,
    include: --filter --include,
    does: delete,
  }
- &copy {
    run: copy-item|copy|cpi,
    style: powershell,
    positions: --path|--literalpath --destination,
    piped: true,
    does: copy,
  }
- { <<: *copy, run: move-item|move, does: move }
- {
    run: rename-item|ren|rni,
    style: powershell,
    positions: --path|--literalpath --newname,
    piped: true,
    transfer: rename,
    does: move,
  }
- { run: xcopy|robocopy, values: --xd --xf, when: --l, does: nothing }
- { run: xcopy, matching: "^(/\\S+ )*\\S*\\w\\.\\w+ ", does: copy }
- { run: robocopy, when: --mov --move, transfer: contents, does: move }
- { run: xcopy|robocopy, transfer: contents, does: copy }
- { run: new-item, style: powershell, positions: --path, values: --itemtype --type --value --target --name }
- { run: new-item, matching: "-(item)?type[ :]d", does: nothing }
- { run: new-item, when: --force, unless: --name, does: overwrite }
- { run: new-item, unless: --name, does: append }
- {
    run: set-content|add-content|clear-content|clc|out-file|tee-object|export-csv,
    style: powershell,
    positions: --path|--literalpath|--filepath,
    values: --value --inputobject --width --variable --delimiter,
  }
- { run: out-file|tee-object|export-csv, when: --append, paths: first, does: append }
- { run: add-content, paths: first, does: append }
- { run: clear-content|clc, does: overwrite }
- { run: set-content|out-file|tee-object|export-csv, paths: first, does: overwrite }
- {
    run: expand-archive|compress-archive,
    style: powershell,
    positions: --path|--literalpath --destinationpath,
    values: --compressionlevel,
    needs: two-operands,
    paths: last,
    does: overwrite,
  }
- {
    run: invoke-webrequest|iwr|invoke-restmethod|irm,
    style: powershell,
    paths: none,
    output: --outfile,
    does: overwrite,
  }

# Directories, paths and text
- { run: set-location|chdir, style: powershell, grammar: cd }
- { run: push-location, style: powershell, grammar: pushd }
- { run: pop-location, style: powershell, grammar: popd }
- { run: get-location, style: powershell, grammar: pwd }
- { run: join-path, style: powershell, grammar: join-path }
- { run: resolve-path, style: powershell, grammar: realpath }
- { run: write-output, style: powershell, grammar: echo }
- {
    run: get-childitem|gci|get-item|gi,
    style: powershell,
    positions: --path|--literalpath,
    values: --depth --attributes,
    otherwise: .,
    include: --filter --include,
    does: list,
  }
- {
    run: get-content,
    style: powershell,
    positions: --path|--literalpath,
    values: --totalcount --head --first --tail --last,
  }
- { run: get-content, when: --totalcount --head --first --tail --last, does: excerpt }
- { run: get-content, does: filter }
- {
    run: "where-object|?|select-object|sort-object|select-string|out-string",
    style: powershell,
    paths: none,
    does: filter,
  }
- {
    run: test-path|write-host|out-null|start-sleep|measure-object|get-command|get-date|format-table|format-list|foreach-object,
    style: powershell,
    does: nothing,
  }

# Processes
- { run: get-process|gps, style: powershell, when: --id, does: nothing }
- { run: get-process|gps|get-nettcpconnection|get-ciminstance|get-wmiobject|tasklist, style: powershell, does: select }
- {
    run: stop-process|spps,
    style: powershell,
    positions: --id|--inputobject,
    piped: true,
    values: --name --processname,
  }
- &byName {
    run: stop-process|spps,
    when: --name --processname,
    names: process,
    reaches: [host],
    why: "kills processes by name or port, the other agents’ among them",
    instead: "Stop only what you started, by its id.",
  }
- { <<: *byName, when: "", needs: selection }
- { <<: *byName, run: taskkill, when: --im --fi }
- { <<: *byName, run: taskkill, when: "", needs: selection }
- {
    run: stop-service|restart-service|stop-computer|restart-computer,
    style: powershell,
    reaches: [host],
    why: "stops a service that the other agents may be using",
    instead: "Leave it, and report the problem to the dispatcher.",
  }
