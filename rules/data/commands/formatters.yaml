# Formatters, linters that fix, codemods and snapshot updates. Their check-only forms fit no row, and pass.

# JavaScript
- {
    run: prettier,
    values: --config --ignore-path --parser --plugin --log-level --print-width --tab-width --trailing-comma --end-of-line --cache-location,
    when: --write -w,
    does: edit,
  }
- {
    run: eslint|eslint_d|oxlint|xo|standard|tslint,
    values: -c --config --ext --rule -f --format --max-warnings --ignore-path --ignore-pattern --fix-type --parser --plugin --cache-location -o -p --project -D -A -W,
    when: --fix --fix-suggestions --fix-dangerously,
    otherwise: .,
    only: &js js jsx ts tsx mjs cjs mts cts vue svelte,
    does: edit,
  }
- {
    run: next|ng|vue-cli-service|expo lint,
    when: --fix,
    paths: none,
    output: --dir --file,
    otherwise: .,
    only: *js,
    does: edit,
  }
- {
    run: biome|rome format|check|lint,
    values: --config-path --max-diagnostics --reporter --only --skip,
    when: --write --fix --apply --apply-unsafe,
    otherwise: .,
    does: edit,
  }
- { run: oxfmt, values: -c --config, unless: --check --list-different, otherwise: ., only: *js, does: edit }
- { run: dprint fmt, otherwise: ., does: edit }
- { run: deno fmt, unless: --check, otherwise: ., does: edit }
- { run: deno lint, when: --fix, otherwise: ., only: *js, does: edit }
- { run: stylelint, values: -c --config, when: --fix, otherwise: ., only: css scss less, does: edit }
- {
    run: markdownlint|markdownlint-cli2|markdownlint-cli,
    values: -c --config,
    when: --fix -f,
    otherwise: .,
    only: md,
    does: edit,
  }
- { run: knip, when: --fix, paths: none, otherwise: ., does: edit }
- { run: sort-package-json, unless: --check -c, otherwise: package.json, does: edit }
- { run: nx format|format:write, paths: none, output: --files, otherwise: ":/", does: edit }
- { run: jscodeshift, values: -t --transform --parser --extensions --ignore-pattern, unless: -d --dry, does: edit }
- { run: codemod|react-codemod|putout, unless: -d --dry --dry-run, paths: existing, otherwise: ., does: edit }
- {
    run: ast-grep|sg,
    values: -p --pattern -r --rewrite -l --lang -c --config --rule,
    when: -U --update-all -i --interactive,
    paths: existing,
    otherwise: .,
    does: edit,
  }
- { run: comby, when: -in-place -i, paths: existing, output: -d -directory, otherwise: ., does: edit }
- { run: fastmod, script: "", paths: existing, otherwise: ., does: edit }
- {
    run: semgrep,
    values: -c --config -e -l,
    when: --autofix -a,
    unless: --dryrun,
    paths: existing,
    otherwise: .,
    does: edit,
  }
- {
    run: jest|vitest|ava|bun|react-scripts,
    values: -t -c --config --testNamePattern --project --root,
    when: -u --update --updateSnapshot --update-snapshot --update-snapshots,
    paths: existing,
    otherwise: .,
    only: snap,
    does: edit,
    instead: &snapshots "Name your own test files after the flag, so that only their snapshots change.",
  }
- {
    run: playwright test,
    values: -g -c --config --project,
    when: -u --update-snapshots,
    paths: existing,
    otherwise: .,
    only: png txt,
    does: edit,
    instead: *snapshots,
  }
- { run: playwright test, unless: PORT --list, uses: test-server }

# Python
- {
    run: black|isort|blue|usort,
    values: -l --line-length -t --target-version --config --exclude --extend-exclude --profile --settings-path --skip,
    unless: --check --check-only --diff -c,
    only: &py py pyi,
    does: edit,
  }
- {
    run: ruff,
    values: --config --select --ignore --extend-select --exclude --line-length --target-version --output-format,
  }
- { run: ruff format, unless: --check --diff, otherwise: ., only: *py, does: edit }
- { run: ruff check, when: --fix --fix-only --add-noqa, unless: --diff --no-fix, otherwise: ., only: *py, does: edit }
- { run: ruff, when: --fix --fix-only, unless: --diff --no-fix, paths: existing, otherwise: ., only: *py, does: edit }
- {
    run: autopep8|yapf|autoflake|docformatter,
    values: --style --max-line-length --exclude,
    when: -i --in-place,
    only: *py,
    does: edit,
  }
- { run: pyupgrade|django-upgrade|flynt|pycln, unless: --check --diff -d --dry-run, only: *py, does: edit }
- { run: 2to3, values: -f -x, when: -w, only: *py, does: edit }
- { run: codespell|typos, when: -w --write-changes, otherwise: ., does: edit }
- {
    run: pytest,
    values: -k -m -c -p,
    when: --snapshot-update --force-regen --inline-snapshot --update-snapshots,
    paths: existing,
    otherwise: .,
    only: py ambr,
    does: edit,
    instead: *snapshots,
  }

# Go
- { run: gofmt|goimports|gofumpt|golines, values: -r -local -m, when: -w, only: go, does: edit }
- {
    run: go fmt|fix|generate,
    unless: -n -diff,
    otherwise: .,
    only: go,
    does: edit,
    instead: &gofmt "Format your own files: `gofmt -w {files}`.",
  }
- {
    run: go test,
    when: -update --update UPDATE_SNAPS UPDATE_SNAPSHOTS,
    values: -run,
    paths: existing,
    otherwise: .,
    does: edit,
    instead: *snapshots,
  }
- { run: golangci-lint run, values: -c --config -E -D --timeout, when: --fix, otherwise: ., only: go, does: edit }
- { run: golangci-lint fmt, unless: -d --diff, otherwise: ., only: go, does: edit }

# Rust. `cargo fmt -- <file>` still formats the whole crate.
- { run: cargo, values: --manifest-path -p --package --target --features }
- {
    run: cargo fmt,
    unless: --check,
    matching: "^(?!.* --check)",
    paths: none,
    otherwise: .,
    only: rs,
    does: edit,
    instead: &rustfmt "Format your own files: `rustfmt {files}`.",
  }
- {
    run: cargo fix,
    paths: none,
    otherwise: .,
    only: rs,
    does: edit,
    instead: &clippy "Run `cargo clippy`, and mend your own files by hand.",
  }
- { run: cargo clippy, when: --fix, paths: none, otherwise: ., only: rs, does: edit, instead: *clippy }
- { run: cargo insta accept|review|reject, paths: none, otherwise: ., only: snap, does: edit }
- {
    run: cargo insta test,
    when: --accept --review --force-update-snapshots,
    paths: none,
    otherwise: .,
    only: snap,
    does: edit,
  }
- { run: cargo test|nextest, when: INSTA_UPDATE UPDATE_EXPECT, paths: none, otherwise: ., only: snap rs, does: edit }
- { run: rustfmt, values: --edition --config --config-path --emit, unless: --check --emit, only: rs, does: edit }

# Others
- { run: clang-format, when: -i, does: edit }
- { run: shfmt, values: -i -ln, when: -w --write, only: sh bash, does: edit }
- {
    run: rubocop|standardrb,
    values: -c --only --except,
    when: -a -A -x --autocorrect --autocorrect-all --auto-correct --fix,
    otherwise: .,
    only: rb,
    does: edit,
  }
- { run: terraform|tofu fmt, unless: -check -write, otherwise: ., only: tf, does: edit }
- { run: mix format, unless: --check-formatted --dry-run, otherwise: ., only: ex exs, does: edit }
- { run: dart format, unless: -o --output, only: dart, does: edit }
- {
    run: dotnet format,
    unless: --verify-no-changes,
    paths: none,
    output: --include,
    otherwise: .,
    only: cs,
    does: edit,
  }
- { run: ktlint, when: -F --format, otherwise: ., only: kt, does: edit }
- { run: google-java-format, when: -i --replace, only: java, does: edit }
- {
    run: gradle|gradlew|mvn|mvnw,
    matching: "spotless:?apply|ktlintFormat",
    paths: none,
    otherwise: .,
    only: java kt,
    does: edit,
  }
- { run: php-cs-fixer fix, unless: --dry-run, otherwise: ., only: php, does: edit }
- { run: stylua|swiftformat, unless: --check --lint, does: edit }
- { run: taplo fmt|format, unless: --check, otherwise: ., only: toml, does: edit }

# Tables of contents
- {
    run: doctoc,
    values: --title --maxlevel --entryprefix,
    unless: -s --stdout -d --dryrun,
    only: md markdown,
    does: edit,
  }
- { run: markdown-toc, values: --maxdepth --append --bullets, when: -i, does: edit }
