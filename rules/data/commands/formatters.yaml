# Formatters, linters that fix, codemods and snapshot updates. Their check-only forms fit no row, and pass.

# JavaScript
- {
    run: prettier,
    values: --config --ignore-path --parser --plugin --log-level --print-width --tab-width --trailing-comma --end-of-line --cache-location,
    when: --write -w,
    does: format,
  }
- {
    run: eslint|eslint_d|oxlint|xo|standard|tslint,
    values: -c --config --ext --rule -f --format --max-warnings --ignore-path --ignore-pattern --fix-type --parser --plugin --cache-location -o -p --project -D -A -W,
    when: --fix --fix-suggestions --fix-dangerously,
    otherwise: .,
    only: &js js jsx ts tsx mjs cjs mts cts vue svelte,
    does: format,
  }
- {
    run: next|ng|vue-cli-service|expo lint,
    when: --fix,
    paths: none,
    output: --dir --file,
    otherwise: .,
    only: *js,
    does: format,
  }
- {
    run: biome|rome format|check|lint,
    values: --config-path --max-diagnostics --reporter --only --skip,
    when: --write --fix --apply --apply-unsafe,
    otherwise: .,
    does: format,
  }
- { run: oxfmt, values: -c --config, unless: --check --list-different, otherwise: ., only: *js, does: format }
- { run: dprint fmt, otherwise: ., does: format }
- { run: deno fmt, unless: --check, otherwise: ., does: format }
- { run: deno lint, when: --fix, otherwise: ., only: *js, does: format }
- { run: stylelint, values: -c --config, when: --fix, otherwise: ., only: css scss less, does: format }
- {
    run: markdownlint|markdownlint-cli2|markdownlint-cli,
    values: -c --config,
    when: --fix -f,
    otherwise: .,
    only: md,
    does: format,
  }
- { run: knip, when: --fix, paths: none, otherwise: ., does: edit }
- { run: sort-package-json, unless: --check -c, otherwise: package.json, does: format }
- { run: nx format|format:write, paths: none, output: --files, otherwise: ":/", does: format }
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
    does: format,
    instead: &snapshots "Name your own test files after the flag, so that only their snapshots change.",
  }
- {
    run: playwright test,
    values: -g -c --config --project,
    when: -u --update-snapshots,
    paths: existing,
    otherwise: .,
    only: png txt,
    does: format,
    instead: *snapshots,
  }
- { run: playwright test, unless: PORT --list, uses: test-server }

# Python
- {
    run: black|isort|blue|usort,
    values: -l --line-length -t --target-version --config --exclude --extend-exclude --profile --settings-path --skip,
    unless: --check --check-only --diff -c,
    only: &py py pyi,
    does: format,
  }
- {
    run: ruff,
    values: --config --select --ignore --extend-select --exclude --line-length --target-version --output-format,
  }
- { run: ruff format, unless: --check --diff, otherwise: ., only: *py, does: format }
- { run: ruff check, when: --fix --fix-only --add-noqa, unless: --diff --no-fix, otherwise: ., only: *py, does: format }
- { run: ruff, when: --fix --fix-only, unless: --diff --no-fix, paths: existing, otherwise: ., only: *py, does: format }
- {
    run: autopep8|yapf|autoflake|docformatter,
    values: --style --max-line-length --exclude,
    when: -i --in-place,
    only: *py,
    does: format,
  }
- { run: pyupgrade|django-upgrade|flynt|pycln, unless: --check --diff -d --dry-run, only: *py, does: edit }
- { run: 2to3, values: -f -x, when: -w, only: *py, does: edit }
- { run: codespell|typos, when: -w --write-changes, otherwise: ., does: format }
- {
    run: pytest,
    values: -k -m -c -p,
    when: --snapshot-update --force-regen --inline-snapshot --update-snapshots,
    paths: existing,
    otherwise: .,
    only: py ambr,
    does: format,
    instead: *snapshots,
  }

# Go
- { run: gofmt|goimports|gofumpt|golines, values: -r -local -m, when: -w, only: go, does: format }
- {
    run: go fmt|fix|generate,
    unless: -n -diff,
    otherwise: .,
    only: go,
    does: format,
    instead: &gofmt "Format your own files: `gofmt -w {files}`.",
  }
- {
    run: go test,
    when: -update --update UPDATE_SNAPS UPDATE_SNAPSHOTS,
    values: -run,
    paths: existing,
    otherwise: .,
    only: golden snap txt json jsonl ndjson yaml yml out html,
    does: format,
    instead: *snapshots,
  }
- {
    run: golangci-lint run,
    values: -c --config -E -D --timeout,
    when: --fix,
    otherwise: .,
    only: go,
    does: format,
    widens: --fix,
    instead: "Have the problems listed, and mend yours by hand: `{command} ./...`.",
  }
- { run: golangci-lint fmt, unless: -d --diff, otherwise: ., only: go, does: format }

# Rust. `cargo fmt -- <file>` still formats the whole crate.
- { run: cargo, ignores: "^\\+", values: --manifest-path -p --package --target --features }
- {
    run: cargo fmt,
    unless: --check,
    matching: "^(?!.* --check)",
    paths: none,
    otherwise: .,
    only: rs,
    does: format,
    instead: &rustfmt "Format your own files: `rustfmt --edition {Cargo.toml:edition=2021} --config skip_children=true {files}`.",
  }
- {
    run: cargo fix,
    paths: none,
    otherwise: .,
    only: rs,
    does: format,
    instead: &clippy "Run `cargo clippy`, and mend your own files by hand.",
  }
- { run: cargo clippy, when: --fix, paths: none, otherwise: ., only: rs, does: format, instead: *clippy }
- { run: cargo insta accept|review|reject, paths: none, otherwise: ., only: snap, does: format }
- {
    run: cargo insta test,
    when: --accept --review --force-update-snapshots,
    paths: none,
    otherwise: .,
    only: snap,
    does: format,
  }
- { run: cargo test|nextest, when: INSTA_UPDATE UPDATE_EXPECT, paths: none, otherwise: ., only: snap rs, does: format }
# Unless told otherwise, it also formats the modules that a file declares.
- &module {
    run: rustfmt,
    values: --edition --config --config-path --emit,
    unless: --check --emit,
    matching: skip_children=true,
    only: rs,
    does: format,
  }
- { <<: *module, matching: "(^|[ /])(lib|main|mod)\\.rs( |$)", also: "{dir}", instead: *rustfmt }
- { <<: *module, matching: "", also: "{dir}/{stem}", instead: *rustfmt }

# Others
- { run: clang-format, values: --style -style, when: -i, unless: -n --dry-run, does: format }
- {
    run: clang-tidy,
    values: -p -checks --checks -config --config,
    when: -fix --fix -fix-errors --fix-errors,
    paths: existing,
    does: format,
  }
- { run: run-clang-tidy, when: -fix, paths: none, otherwise: ., only: c cc cpp cxx h hpp, does: format }
- { run: cmake-format|gersemi, when: -i --in-place, does: format }
- {
    run: buf format,
    when: -w --write,
    otherwise: .,
    only: proto,
    does: format,
    instead: "Name one of your own files or directories at a time.",
  }
- { run: zig fmt, unless: --check --stdin, only: zig zon, does: format }
- {
    run: sqlfluff fix|format,
    values: -d --dialect -r --rules -e --exclude-rules,
    otherwise: .,
    only: sql,
    does: format,
  }
- { run: ktfmt, unless: -n --dry-run, only: kt kts, does: format }
- {
    run: scalafmt,
    values: -c --config,
    unless: --test --check --list --stdout --stdin,
    otherwise: .,
    only: scala sbt,
    does: format,
  }
- { run: pint, values: --config --preset, unless: --test --bail, otherwise: ., only: php, does: format }
- { run: phpcbf, otherwise: ., only: php, does: format }
- { run: rector list|list-rules|init, does: nothing }
- { run: rector process, values: -c --config, unless: -n --dry-run, otherwise: ., only: php, does: edit }
- { run: rector, values: -c --config, unless: -n --dry-run -V, otherwise: ., only: php, does: edit }
- { run: shfmt, values: -i -ln, when: -w --write, only: sh bash, does: format }
- {
    run: rubocop|standardrb,
    values: -c --only --except,
    when: -a -A -x --autocorrect --autocorrect-all --auto-correct --fix,
    otherwise: .,
    only: rb,
    does: format,
  }
- { run: terraform|tofu fmt, unless: -check -write, otherwise: ., only: tf, does: format }
- { run: mix format, unless: --check-formatted --dry-run, otherwise: ., only: ex exs, does: format }
- {
    run: dart|flutter format,
    values: -l --line-length -o --output,
    matching: "^(?!.*(-o|--output)[ =]?(none|show|json))",
    only: dart,
    does: format,
  }
- {
    run: dart fix,
    when: --apply,
    values: --code,
    otherwise: .,
    only: dart,
    does: format,
    instead: "Run `dart analyze`, and mend your own files by hand.",
  }
- { run: ktlint, when: -F --format, otherwise: ., only: kt, does: format }
- { run: google-java-format, when: -i --replace, only: java, does: format }
- { run: php-cs-fixer fix, unless: --dry-run, otherwise: ., only: php, does: format }
- { run: stylua, unless: --check, does: format }
- { run: taplo fmt|format, unless: --check, otherwise: ., only: toml, does: format }

# Tables of contents
- {
    run: doctoc,
    values: --title --maxlevel --entryprefix,
    unless: -s --stdout -d --dryrun,
    only: md markdown,
    does: format,
  }
- { run: markdown-toc, values: --maxdepth --append --bullets, when: -i, does: format }
