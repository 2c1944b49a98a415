# JavaScript's package managers. For `add-package`, `otherwise` names the manifest and then the lockfiles.

- { run: npm, chdir: --prefix -C, values: -w --workspace --registry --tag --loglevel --omit --include --cache }
- { run: pnpm, chdir: -C --dir, values: --filter -F --registry --reporter }
- { run: yarn|bun, chdir: --cwd, values: --filter }
- { run: npm|pnpm|yarn|bun, when: --dry-run, matching: "^(?!run |exec |test )", does: nothing }
- {
    run: npm|pnpm|bun install|i|add|uninstall|remove|rm|update|up|upgrade|link,
    when: -g --global,
    reaches: [host],
    why: &global "changes a tool that every agent on the machine uses",
    instead: "Run it without installing, through `npx`.",
  }
- {
    run: yarn global add|remove|upgrade,
    reaches: [host],
    why: *global,
    instead: "Run it without installing, through `npx`.",
  }
- { run: npm|pnpm|yarn|bun install|i|add, when: --no-save, reaches: [install] }
- {
    run: npm|pnpm|yarn|bun install|i|in|add|uninstall|un|remove|rm|r,
    needs: operand,
    reaches: [install],
    does: add-package,
    otherwise: &node package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb,
    instead: &ask "Report the dependency to the dispatcher, or claim the package manifest and lockfile and install before the others start.",
  }
- {
    run: npm|pnpm|yarn|bun update|up|upgrade|upgrade-interactive|dedupe,
    reaches: [install],
    does: add-package,
    otherwise: *node,
    instead: *ask,
  }
- { run: npm audit fix, reaches: [install], does: add-package, otherwise: *node, instead: *ask }
- { run: pnpm audit, when: --fix, reaches: [install], does: add-package, otherwise: *node, instead: *ask }
- { run: npm|pnpm|yarn|bun install|i|ci|clean-install|install-test|it|prune|rebuild|link|unlink, reaches: [install] }
- { run: npm|pnpm pkg set|delete|fix, does: add-package, otherwise: package.json }
- { run: npm|pnpm|yarn init, does: add-package, otherwise: package.json }
- { run: ncu|npm-check-updates, when: -u --upgrade, does: add-package, otherwise: package.json }
- { run: npm|pnpm|yarn version, needs: operand, when: --no-git-tag-version, does: add-package, otherwise: *node }
- {
    run: npm|pnpm|yarn version,
    needs: operand,
    reaches: [tree],
    does: add-package,
    otherwise: *node,
    why: "commits and tags the whole tree",
  }
- { run: npm|pnpm|yarn|bun publish|unpublish, reaches: [deploy] }
- { run: yarn npm publish, reaches: [deploy] }
- {
    run: npm|pnpm|yarn config set|delete,
    reaches: [host],
    why: "changes the settings of every agent on the machine",
    instead: "Pass the setting as a flag of the one command that needs it.",
  }
- {
    run: npm|yarn cache clean|clear|purge,
    reaches: [host],
    why: &cache "empties a cache that other agents may be reading",
    instead: "Leave the cache alone, and report the problem.",
  }
- { run: pnpm store prune, reaches: [host], why: *cache, instead: "Leave the cache alone, and report the problem." }
- { run: npm|pnpm|yarn|bun exec|dlx|x, values: --package -p, does: wrap }
- { run: npm|pnpm|yarn|bun run|run-script, does: script }
- { run: npm|pnpm|yarn test|t|tst|start|stop|restart, paths: none, does: script }
- { run: yarn workspace, does: script }
- { run: yarn workspaces foreach|run, does: script }
- { run: pnpm|yarn|bun, needs: operand, does: script }
- { run: yarn, unless: -v -h, reaches: [install] }
- { run: turbo|lerna, values: --filter -F --scope }
- { run: lerna|changeset publish, reaches: [deploy] }
- { run: lerna|changeset version, paths: none, otherwise: ":/", does: edit }
- { run: turbo|lerna, does: script }
- { run: semantic-release|release-it|np, unless: --dry-run -d, reaches: [deploy] }
