# Xcode, Swift and their package managers.

- { run: xcrun, values: --sdk -sdk --toolchain, unless: -f --find, does: wrap }
- { run: xcodebuild, values: -scheme -project -workspace -target -configuration -destination -sdk -derivedDataPath }
- {
    run: xcodebuild,
    matching: "(^| )clean( |$)",
    unless: -derivedDataPath -dry-run -list -showBuildSettings,
    reaches: [tree],
    affects: nothing,
    why: "removes the build output that other agents are using",
    instead: "Build without cleaning first, or give the build a `-derivedDataPath` of its own.",
  }
- { run: xcodegen dump|help|cache, does: nothing }
- &project {
    run: xcodegen,
    chdir: -s --spec,
    values: -p --project,
    does: add-package,
    otherwise: "*.xcodeproj/project.pbxproj",
    instead: "Report to the dispatcher that the project needs generating again.",
  }
- { <<: *project, run: tuist generate, chdir: -p --path, values: "" }
- { run: tuist install|fetch, reaches: [install] }
- {
    run: tuist clean,
    reaches: [tree],
    affects: nothing,
    why: "removes the build output that other agents are using",
    instead: "Build without cleaning first.",
  }
- {
    run: agvtool bump|next-version|new-version|new-marketing-version,
    does: add-package,
    otherwise: "*.xcodeproj/project.pbxproj",
  }

# Packages
- { run: pod, chdir: --project-directory }
- { run: pod install|deintegrate, reaches: [install] }
- {
    run: pod update,
    reaches: [install],
    does: add-package,
    otherwise: Podfile.lock,
    instead: &ask "Report the dependency to the dispatcher, or claim the package manifest and lockfile and install before the others start.",
  }
- &cache {
    run: pod cache clean,
    reaches: [host],
    why: "empties a cache that other agents may be reading",
    instead: "Leave the cache alone, and report the problem.",
  }
- { run: pod trunk|repo push, reaches: [deploy] }
- { run: carthage update|bootstrap, reaches: [install] }
- { run: swift package, chdir: --package-path, values: --scratch-path --allow-writing-to-directory }
- { run: swift package update, unless: -n --dry-run, does: add-package, otherwise: Package.resolved, instead: *ask }
- {
    run: swift package add-dependency|add-target|add-product|add-target-dependency,
    does: add-package,
    otherwise: Package.swift,
    instead: *ask,
  }
- {
    run: swift package clean|reset,
    unless: --scratch-path,
    reaches: [tree],
    affects: nothing,
    why: "removes the build output that other agents are using",
    instead: "Build without cleaning first, or give the build a `--scratch-path` of its own.",
  }
- { <<: *cache, run: swift package purge-cache }

# Formatters
- &format { run: swift-format format, values: --configuration, when: -i --in-place, only: swift, does: format }
- { <<: *format, run: swift-format }
- { <<: *format, run: swift format format }
- { <<: *format, run: swift format }
- {
    run: swiftformat,
    values: --config --swiftversion --swift-version --rules --disable --enable --exclude,
    unless: --lint --dryrun --dry-run,
    only: swift,
    does: format,
  }
- &fix {
    run: swiftlint lint,
    values: --config --reporter,
    when: --fix --autocorrect,
    otherwise: .,
    only: swift,
    does: format,
  }
- { <<: *fix, run: swiftlint autocorrect, when: "" }
- { <<: *fix, run: swiftlint }

# Simulators and releases
- {
    run: simctl erase|shutdown|delete all|booted,
    reaches: [host],
    why: "stops or wipes simulators that the other agents may be using",
    instead: "Name only the simulator that you started, by its id.",
  }
- &release {
    run: fastlane deliver|pilot|supply|upload_to_app_store|upload_to_testflight|upload_to_play_store|release|beta|deploy,
    matching: "^(?!\\S+ (list|builds|init|download\\w*)( |$))",
    reaches: [deploy],
  }
- {
    <<: *release,
    run: fastlane ios|android|mac|run release|beta|deploy|upload_to_app_store|upload_to_testflight|upload_to_play_store,
  }
- {
    run: fastlane match nuke,
    reaches: [host],
    why: "revokes the certificates that every build is signed with",
    instead: "Leave it to the dispatcher.",
  }
