# The package managers and build tools of Go, Rust, Ruby, PHP, Elixir, Dart, C and C++.
# For `add-package`, `otherwise` names the manifest and then the lockfiles.

- { run: cargo|gem|composer|dart|flutter|mix, when: --dry-run, does: nothing }

# Go
- { run: go, chdir: -C }
- &module {
    run: go get,
    does: add-package,
    otherwise: go.mod go.sum,
    instead: &ask "Report the dependency to the dispatcher, or claim the package manifest and lockfile and install before the others start.",
  }
- { run: go mod tidy, unless: -diff, paths: none, otherwise: go.mod go.sum, does: format }
- { <<: *module, run: go mod edit|init|vendor, unless: -diff -json -print }
- { <<: *module, run: go work init|use|edit|sync, unless: -json -print, otherwise: go.work go.work.sum }
- &cache {
    run: go clean,
    when: -modcache,
    reaches: [host],
    why: "empties a cache that other agents may be reading",
    instead: "Leave the cache alone, and report the problem.",
  }
- { <<: *cache, when: -cache, instead: "Leave the cache alone. The flag `-count=1` runs tests again." }
- {
    run: go env,
    when: -w -u,
    reaches: [host],
    why: "changes the settings of every agent on the machine",
    instead: "Set it for the one command that needs it.",
  }
- { run: goreleaser release, unless: --snapshot --skip, reaches: [deploy] }
- { run: mockgen, paths: none, output: -destination --destination, does: overwrite }

# Rust
- {
    run: cargo add|remove|rm|update|upgrade|generate-lockfile|set-version,
    chdir: --manifest-path,
    does: add-package,
    otherwise: Cargo.toml Cargo.lock,
    instead: *ask,
  }
- { run: cargo new|init, values: --name --edition --vcs, otherwise: ., writes: "{path}/Cargo.toml", does: overwrite }
- {
    run: cargo clean,
    unless: --target-dir CARGO_TARGET_DIR,
    reaches: [tree],
    why: "removes the build output that other agents are using",
    instead: "Build without cleaning first, or give the build a `--target-dir` of its own.",
  }
- { run: cargo publish|yank, reaches: [deploy] }
- { run: cargo release, when: -x --execute, reaches: [deploy] }
- &tool {
    run: cargo|gem uninstall,
    reaches: [host],
    why: "changes a tool that every agent on the machine uses",
    instead: "Leave it, and report what is needed to the dispatcher.",
  }
- { <<: *tool, run: rustup update }
- { <<: *tool, run: rustup default, needs: operand }
- { <<: *tool, run: rustup toolchain uninstall|remove }
- { run: rustup run, skip: 1, does: wrap }

# Ruby
- {
    run: bundle add|remove|update,
    reaches: [install],
    does: add-package,
    otherwise: Gemfile Gemfile.lock,
    instead: *ask,
  }
- { run: bundle lock, unless: --print, does: add-package, otherwise: Gemfile.lock, instead: *ask }
- { run: bundle install|clean|pristine, unless: --dry-run, reaches: [install] }
- { run: bundle, matching: "^$", reaches: [install] }
- { <<: *tool, run: gem update|cleanup }
- { run: gem push|yank, reaches: [deploy] }
- { run: rake release, reaches: [deploy] }
- { run: cap, matching: "^\\w+ deploy$", reaches: [deploy] }
- { run: rails app:update, paths: none, otherwise: config bin, does: overwrite }

# PHP
- { run: composer, chdir: -d --working-dir }
- { <<: *tool, run: composer global require|remove|update }
- {
    run: composer require|remove|update|upgrade,
    reaches: [install],
    does: add-package,
    otherwise: composer.json composer.lock,
    instead: *ask,
  }
- { run: composer bump|normalize, does: add-package, otherwise: composer.json composer.lock, instead: *ask }
- { run: composer install|i|reinstall, reaches: [install] }
- { <<: *cache, run: composer clear-cache|clearcache|cc, when: "" }
- { run: artisan key:generate, unless: --show, paths: none, otherwise: .env, does: edit }

# Elixir
- { run: mix deps.get|deps.clean, reaches: [install] }
- { run: mix deps.update, reaches: [install], does: add-package, otherwise: mix.lock, instead: *ask }
- { run: mix deps.unlock, unless: --check-unused, does: add-package, otherwise: mix.lock, instead: *ask }
- &clean {
    run: mix|flutter clean,
    reaches: [tree],
    affects: nothing,
    why: "removes the build output that other agents are using",
    instead: "Build without cleaning first.",
  }
- { run: mix hex.publish, reaches: [deploy] }

# Dart. `pub get` passes, since running or testing does one.
- { run: dart|flutter pub, chdir: -C --directory }
- {
    run: dart|flutter pub add|remove|upgrade|downgrade,
    unless: -n,
    does: add-package,
    otherwise: pubspec.yaml pubspec.lock,
    instead: *ask,
  }
- { run: dart|flutter pub publish, unless: -n, reaches: [deploy] }
- { <<: *cache, run: dart|flutter pub cache clean|repair, when: "" }
- { <<: *tool, run: flutter upgrade|downgrade, unless: --verify-only }
- &generated {
    run: dart run build_runner build|watch,
    paths: none,
    output: --build-filter,
    otherwise: .,
    only: g.dart freezed.dart mocks.dart,
    does: format,
    instead: "Name your own generated files with `--build-filter`.",
  }
- { <<: *generated, run: dart|flutter pub run build_runner build|watch }
- {
    run: flutter test,
    when: --update-goldens,
    values: --name --plain-name,
    paths: existing,
    otherwise: .,
    only: png,
    does: format,
    instead: "Name the directory of your own tests after the flag, so that only their images change.",
  }
- { run: fvm, matching: "^(dart|flutter) ", does: wrap }

# C and C++
- { run: cmake, matching: "^-E (rm|remove|remove_directory) ", script: "", does: delete }
- { <<: *clean, run: cmake, matching: "^--build (?!/)\\S+ (.* )?(--clean-first|(--target|-t) clean)( |$)" }
- { <<: *clean, run: ninja, chdir: -C, matching: "(^| )clean( |$)", unless: -n }
- { <<: *clean, run: meson setup|compile, chdir: -C, when: --wipe --clean }
- { <<: *clean, run: bazel|bazelisk clean }
- { <<: *cache, run: ccache, when: -C --clear }
- { <<: *cache, run: conan remove, when: "", unless: --dry-run }
- { run: conan upload, unless: --dry-run, reaches: [deploy] }
- { run: vcpkg add port, does: add-package, otherwise: vcpkg.json, instead: *ask }
