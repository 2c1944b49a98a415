# Every porcelain command in `git help --all`, and the plumbing that writes. The first row that fits decides.
# docs/configuration.md describes the columns.

# The stash
- { run: git stash list|show|create, does: nothing }
- { run: git stash, values: -m --message }
- &stash
  run: git stash pop|apply|drop|clear|store|branch
  affects: nothing
  reaches: [discard, repo]
  why: moves uncommitted work through the one stash that all agents and worktrees share
  instead: "Read earlier content with `git show HEAD:{file}`."
- {
    <<: *stash,
    run: git stash,
    unless: --pathspec-from-file,
    matching: "^stash (push|.*-- )",
    paths: existing,
    needs: paths,
    affects: named,
  }
- { <<: *stash, run: git stash, when: -u --include-untracked -a --all, affects: all }
- { <<: *stash, run: git stash, affects: tracked }

# The index and commits
- { run: git add|stage, when: -n --dry-run GIT_INDEX_FILE, values: --chmod, does: nothing }
- &stage {
    run: git add|stage,
    when: -A --all --pathspec-from-file,
    does: stage,
    otherwise: ":/",
    widens: -A --all -u --update -p --patch -i --interactive -e --edit,
    instead: "Stage your own files by name: `git add {flags} -- {unstaged}`.",
  }
- { <<: *stage, when: -u --update -p --patch -i --interactive -e --edit --renormalize, affects: tracked }
- { <<: *stage, when: "", otherwise: "" }
- {
    run: git commit,
    values: -m --message -F --file -C -c --reuse-message --reedit-message --author --date --fixup --squash -t --template --trailer --cleanup,
  }
- { run: git commit, when: --dry-run --short --porcelain --long, does: nothing }
- &commit
  run: git commit
  when: GIT_INDEX_FILE
  commits: true
  reaches: [tree, commit]
  why: commits from a private index, which leaves the shared one stale, so the next commit from that undoes this one
  widens: -a --all -i --include --amend --no-edit
  insteadCommits: true
  instead: &by-name
    - "Commit your own files by name: `git add -N -- {new} && git commit {flags} -- {files}`."
    - "Commit your own files by name: `git commit {flags} -- {files}`."
    - "Commit your own files by name, with your own message: `git add -N -- {new} && git commit -m Work -- {files}`."
    - "Commit your own files by name, with your own message: `git commit -m Work -- {files}`."
- &amend
  <<: *commit
  when: --amend
  unless: -a --all -i --include
  affects: last-commit
  why: rewrites the last commit, which may be another agent’s
  instead: &anew
    - "Make a new commit of your own files: `git add -N -- {new} && git commit -m Follow-up -- {files}`."
    - "Make a new commit of your own files: `git commit -m Follow-up -- {files}`."
- { <<: *amend, unless: "", affects: all }
- &commit-paths {
    <<: *commit,
    needs: paths,
    when: -n --no-verify,
    unless: -a --all -i --include,
    does: stage,
    affects: tracked,
    reaches: [],
  }
- { <<: *commit-paths, when: "", reaches: [commit] }
- &commit-staged {
    <<: *commit,
    run: git commit|citool|gui,
    when: -n --no-verify,
    unless: -a --all -i --include,
    affects: staged,
    reaches: [tree],
    why: "commits whatever any agent has staged",
  }
- { <<: *commit-staged, when: "", reaches: [tree, commit] }
- &commit-all { <<: *commit-staged, unless: "", affects: tracked, why: "commits whatever any agent has changed" }
- { <<: *commit-all, when: "", reaches: [tree, commit] }
- { run: git rm|mv, when: -n --dry-run, does: nothing }
- { run: git rm, when: --cached, does: stage }
- { run: git rm, does: delete }
- { run: git mv, does: move }

# Restoring and resetting
- { run: git restore, values: -s --source --conflict }
- &unstage {
    run: git restore,
    when: -S --staged,
    unless: -W --worktree,
    does: stage,
    affects: staged,
    otherwise: ":/",
    instead: &own-staged "Unstage only your own files: `git restore --staged -- {staged}`.",
  }
- {
    run: git restore,
    matching: "(^| )(-s|--source)[= ]?(?!HEAD( |$))[^= ]",
    does: edit,
    source: git,
    otherwise: ":/",
    instead: &show "Read a revision without writing it, as in `git show HEAD:{file}`.",
  }
- { run: git restore, does: restore, otherwise: ":/" }
- { run: git reset, when: --hard --merge --keep, paths: none, needs: revision, reaches: [discard, tree] }
- { run: git reset, when: --hard --merge --keep, reaches: [discard] }
- { run: git reset, paths: after-revision, needs: paths, does: stage, affects: staged, instead: *own-staged }
- run: git reset
  matching: "(^| )(origin|upstream)/|@\\{u"
  reaches: [tree, repo]
  why: resets onto a remote branch that another agent’s fetch may have moved, so the next commit reverts what came in
  instead: *anew
  insteadCommits: true
- &uncommit {
    run: git reset,
    matching: " (HEAD|@)(~1?|\\^)( |$)",
    affects: last-commit,
    reaches: [tree],
    why: "takes back commits that may be another agent’s",
  }
- { <<: *uncommit, matching: "", paths: none, needs: revision, affects: all }
- { run: git reset, affects: staged, reaches: [tree], why: "unstages every agent’s work", instead: *own-staged }
- { run: git clean, values: -e --exclude, when: -n --dry-run, does: nothing }
- &clean {
    run: git clean,
    matching: " (-[a-z]*f[a-z]*f|(-[a-z]*f[a-z]*|--force) (.* )?(-[a-z]*f|--force))",
    does: restore,
    affects: repositories,
    otherwise: .,
    instead: "Remove your own new files by name: `rm -- {new}`.",
  }
- { <<: *clean, matching: "", affects: untracked }

# Moving HEAD
- { run: git checkout, values: -b -B --orphan --conflict }
- { run: git switch, values: -c -C --create --force-create --orphan --conflict }
- {
    run: git checkout|switch,
    when: -B -C --force-create,
    paths: none,
    output: -B -C --force-create,
    names: branch,
    reaches: [tree, repo],
    why: &switch "moves HEAD, and with it the files of every agent in the tree",
    instead: &look "Read another branch without switching, with its name in place of HEAD: `git show HEAD:{file}`.",
  }
- { run: git checkout|switch, when: --ignore-other-worktrees, reaches: [tree, repo], why: *switch, instead: *look }
- {
    run: git checkout,
    matching: "^checkout (-\\S+ )*(?!HEAD |-)\\S+ -- \\S",
    paths: after-revision,
    does: edit,
    source: git,
    instead: *show,
  }
- { run: git checkout, unless: -b --orphan, paths: after-revision, needs: paths, does: restore }
- {
    run: git checkout|switch,
    when: -f --force --discard-changes,
    needs: revision,
    paths: none,
    reaches: [discard, tree],
  }
- { run: git checkout|switch, when: -f --force --discard-changes -p --patch, reaches: [discard] }
- { run: git checkout|switch, needs: operand, reaches: [tree], why: *switch, instead: *look }
- { run: git checkout|switch, when: --orphan, reaches: [tree], why: *switch, instead: *look }
- {
    run: git checkout|switch,
    when: -b -c --create --detach -d,
    reaches: [tree],
    affects: branch,
    why: *switch,
    instead: *look,
  }
- { run: git bisect log|view|visualize|terms|help, does: nothing }
- {
    run: git bisect,
    reaches: [tree],
    why: *switch,
    instead: "Search history without moving HEAD: `git log -p -- :/{file}`.",
  }

# Merging and rewriting
- {
    run: git merge|pull|rebase,
    when: --autostash,
    reaches: [discard, tree, repo],
    why: "stashes every agent’s uncommitted work",
    instead: &fetch "Leave merging to the dispatcher.",
  }
- { run: git merge|rebase|cherry-pick|revert|am, when: --abort --skip, reaches: [discard] }
- { run: git rebase|am, when: --show-current-patch, does: nothing }
- { run: git rebase, when: --update-refs, reaches: [tree, repo] }
- { run: git pull, when: --dry-run, does: nothing }
- {
    run: git merge|pull|rebase|cherry-pick|revert|am|mergetool|quiltimport,
    reaches: [tree],
    why: "moves HEAD and rewrites files under the other agents",
    instead: *fetch,
  }
- { run: git apply, when: --check --stat --numstat --summary, unless: --apply, does: nothing }
- {
    run: git apply,
    values: -p -C --directory --include --exclude --whitespace,
    does: patch,
    why: "applies a patch that may change anyone’s files",
    instead: "Edit your own files directly; `git apply --check` only tests a patch.",
  }
- { run: git sparse-checkout list|check-rules, does: nothing }
- { run: git sparse-checkout, reaches: [tree] }
- { run: git submodule status|summary, does: nothing }
- { run: git submodule foreach, does: wrap }
- { run: git submodule update, when: -f --force, reaches: [discard] }
- { run: git submodule deinit, when: -f --force, reaches: [discard, repo] }
- { run: git submodule add|init|sync|set-url|set-branch|deinit|absorbgitdirs, reaches: [tree, repo] }
- { run: git submodule update, reaches: [tree] }
- { run: git subtree add|merge|pull, reaches: [tree] }
- {
    run: git filter-branch|filter-repo|fast-import|replay,
    reaches: [tree, repo],
    why: "rewrites the history that every agent builds on",
  }

# Refs
- { run: git branch, values: --contains --no-contains --merged --no-merged --points-at --sort --format }
- {
    run: git branch,
    when: -f --force,
    unless: -d -D --delete -m -M --move,
    paths: first,
    names: branch,
    reaches: [repo],
    why: &moves "deletes or moves a branch that may be another agent’s",
  }
- {
    run: git branch,
    when: -m -M --move,
    matching: "^branch -\\S+ \\S+$",
    paths: none,
    otherwise: HEAD,
    names: branch,
    affects: branch,
    reaches: [repo],
    why: *moves,
  }
- { run: git branch, when: -d -D --delete -m -M --move -C, names: branch, reaches: [repo], why: *moves }
- {
    run: git branch,
    when: -u --set-upstream-to --unset-upstream --edit-description,
    values: -u --set-upstream-to,
    otherwise: HEAD,
    names: branch,
    reaches: [repo],
    why: &config "writes the git config that every agent and worktree shares",
  }
- {
    run: git tag,
    when: -d --delete -f --force,
    values: -m -F,
    reaches: [repo],
    why: "deletes or moves a tag that every worktree shares",
  }
- { run: git push, when: -n --dry-run, values: -o --push-option --repo --receive-pack, does: nothing }
- &force {
    run: git push,
    when: --mirror --prune,
    reaches: [repo],
    why: "overwrites or deletes a remote branch that others may build on",
  }
- { <<: *force, when: --all --branches --tags, matching: " (-f|--force)" }
- &force-one {
    <<: *force,
    when: -f --force --force-with-lease --force-if-includes -d --delete,
    script: "",
    otherwise: HEAD,
    names: branch,
  }
- { <<: *force-one, when: "", matching: " [+:]\\S" }
- { run: git push heroku|dokku, reaches: [deploy] }
- {
    run: git fetch,
    unless: --dry-run,
    matching: " [^ -]\\S* \\+?[^ :]+:(?!refs/remotes/)\\S",
    reaches: [repo],
    why: "moves a local branch that may be another agent’s",
    script: "",
    names: branch,
    instead: "Update only the remote-tracking branches: `git fetch`.",
  }
- { run: git notes add|append|copy|edit|merge|remove|prune, reaches: [repo] }
- { run: git replace, unless: -l --list, needs: operand, reaches: [repo] }
- {
    run: git reflog expire|delete|drop,
    unless: -n --dry-run,
    reaches: [repo],
    why: "removes the record that lost commits are recovered from",
  }
- { run: git update-ref, unless: --stdin, values: -m, paths: first, names: branch, reaches: [repo], why: *moves }
- { run: git update-ref, reaches: [repo], why: "moves a ref that may be another agent’s" }
- { run: git symbolic-ref, values: -m, needs: two-operands, reaches: [tree, repo] }
- { run: git refs migrate, reaches: [repo] }

# Config, remotes and worktrees
- { run: git config, values: -f --file --type --default --blob }
- { run: git config get|list, does: nothing }
- {
    run: git config,
    when: --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list --worktree,
    does: nothing,
  }
- { run: git config, when: -f --file, needs: two-operands, paths: none, output: -f --file, does: edit }
- {
    run: git config,
    when: --unset --unset-all --remove-section --rename-section -e --edit,
    reaches: [repo],
    why: *config,
    instead: &once "Give the setting to the one command that needs it, with git’s `-c`.",
  }
- { run: git config edit, reaches: [repo], why: *config, instead: *once }
- { run: git config, needs: two-operands, reaches: [repo], why: *config, instead: *once }
- {
    run: git remote add|remove|rm|rename|set-url|set-head|set-branches|prune,
    unless: -n --dry-run,
    reaches: [repo],
    why: *config,
  }
- &worktrees {
    run: git worktree prune|move|unlock|repair,
    unless: -n --dry-run,
    values: --expire,
    paths: first,
    names: worktree,
    reaches: [repo],
    why: "removes or moves a worktree that may hold another agent’s work",
  }
- { <<: *worktrees, run: git worktree remove, when: -f --force, does: delete }
- { <<: *worktrees, run: git worktree remove }
- { run: git worktree add, values: -b -B --reason, when: -B, paths: none, output: -B, names: branch, reaches: [repo] }
- { run: git worktree add, when: -f --force, unless: -d --detach -b, script: "", names: branch, reaches: [repo] }
- {
    run: git worktree add,
    paths: first,
    does: overwrite,
    instead: "Put it outside the repository: `git worktree add --detach /tmp/baseline HEAD`.",
  }
- { run: git lfs install|uninstall|migrate|prune, reaches: [repo] }
- { run: git lfs pull|checkout, reaches: [tree] }

# The object store
- {
    run: git gc|prune|repack|pack-refs|prune-packed|maintenance,
    matching: "^(?!maintenance (?!run|start|register))",
    unless: -n --dry-run,
    reaches: [repo],
    why: "prunes or repacks objects that other agents are still writing",
    instead: "Leave it until the run is over.",
  }
- { run: git rerere clear|forget|gc, reaches: [repo] }

# Plumbing that writes the index or the tree
- { run: git read-tree, when: -u, reaches: [discard] }
- { run: git read-tree, unless: GIT_INDEX_FILE, matching: "^read-tree HEAD$", affects: staged, reaches: [tree] }
- { run: git read-tree, unless: GIT_INDEX_FILE -n --dry-run, reaches: [tree] }
- { run: git checkout-index, unless: --prefix --temp, does: restore, otherwise: ":/" }
- { run: git update-index, unless: GIT_INDEX_FILE, does: stage }
- { run: git merge-file, unless: -p --stdout, values: -L, paths: first, does: edit }

# Commands that only read, but may write their output to a file
- {
    run: git format-patch,
    unless: --stdout,
    paths: none,
    output: -o --output-directory,
    otherwise: 0001.patch,
    does: overwrite,
  }
- { run: git archive|bugreport|diagnose, paths: none, output: -o --output --output-directory, does: overwrite }
- { run: git bundle create, paths: first, does: overwrite }
- {
    run: git clone,
    values: -b --branch --depth -o --origin -c --config --filter --reference,
    needs: two-operands,
    paths: last,
    does: overwrite,
  }
- { run: git diff|log|show, when: --output, paths: none, output: --output, does: overwrite }
- { run: git diff|diff-index|diff-files, paths: existing, otherwise: ":/", does: list-changes }
- { run: git status, otherwise: ":/", does: list-changes }
- { run: git ls-files, when: -m --modified -o --others, unless: -c --cached, otherwise: ., does: list-changes }
- { run: git ls-files, otherwise: ., does: list }
- { run: git grep, values: -e -f -A -B -C -m, script: -e -f, otherwise: ., does: list }
- run: git cat-file|check-attr|check-ignore|commit-tree|diff-tree|for-each-ref|hash-object|ls-remote|ls-tree|merge-base|name-rev|rev-list|rev-parse|show-ref|symbolic-ref|var|write-tree
  does: nothing
- run: git annotate|backfill|blame|branch|bundle|checkout|cherry|clone|config|count-objects|describe|difftool|fast-export|fetch|format-patch|fsck|gitk|gitweb|help|init|instaweb|log|merge-tree|notes|push|range-diff|reflog|refs|remote|replace|request-pull|rerere|scalar|shortlog|show|show-branch|submodule|switch|tag|verify-commit|verify-tag|version|whatchanged|worktree
  does: nothing

# Tools that drive git
- { run: gh pr checkout, reaches: [tree], why: *switch, instead: "Read it without switching: `gh pr diff`." }
- { run: gh pr merge, when: -d --delete-branch, reaches: [tree, repo] }
- { run: gh repo sync, reaches: [tree] }
- { run: gh release create, reaches: [deploy] }
- { run: pre-commit install|uninstall, reaches: [repo], why: "changes the hooks that every worktree shares" }
- { run: lefthook install|uninstall, reaches: [repo], why: "changes the hooks that every worktree shares" }
- { run: husky, reaches: [repo], why: *config }
- { run: pre-commit run, when: --files, paths: existing, does: format }
- {
    run: pre-commit run,
    when: -a --all-files,
    paths: none,
    otherwise: ":/",
    does: format,
    instead: &hooks "Run the hooks on your own files: `pre-commit run --files {files}`.",
  }
- {
    run: pre-commit run,
    reaches: [tree],
    affects: tracked,
    why: "hides every unstaged change while the hooks run",
    instead: *hooks,
  }
- {
    run: lint-staged,
    unless: --no-stash,
    affects: tracked,
    reaches: [tree, repo],
    why: "stashes, and on a failure resets, the whole tree",
    instead: "Run the linters on your own files directly.",
  }
- { run: lint-staged, reaches: [tree], affects: staged }
