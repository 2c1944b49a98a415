# Processes and services.

- { run: pgrep|pidof|ps|lsof|ss|netstat, does: select }
- { run: pkill, when: -P --parent -F --pidfile -0, does: nothing }
- {
    run: pkill|killall|killall5|kill-port|fkill,
    names: process,
    unless: -l,
    reaches: [host],
    why: &byName "kills processes by name or port, the other agents’ among them",
  }
- { run: fuser, when: -k --kill, reaches: [host], names: process, why: *byName }
- { run: fuser, does: select }
- { run: kill, when: -0 -l, does: nothing }
- { run: kill, values: -s -n, needs: selection, reaches: [host], names: process, why: *byName }
- { run: kill, matching: "^\\S+.* -1$|(^| )0$", reaches: [host], names: process, why: "signals every process it can" }
- { run: pm2 kill, reaches: [host], names: process }
- { run: pm2 stop|delete|restart|reload all, reaches: [host] }
- { run: tmux kill-server, reaches: [host], names: process }
- {
    run: systemctl stop|restart|kill|disable|reboot|poweroff,
    reaches: [host],
    why: &service "stops a service that the other agents may be using",
    instead: &report "Leave it, and report the problem to the dispatcher.",
  }
- {
    run: service|pg_ctl|pg_ctlcluster|launchctl,
    matching: "\\b(stop|restart|unload|bootout)\\b",
    reaches: [host],
    why: *service,
    instead: *report,
  }
- { run: brew services stop|restart, reaches: [host], why: *service, instead: *report }
- { run: reboot|shutdown|poweroff|halt, values: -h, reaches: [host], instead: *report }
