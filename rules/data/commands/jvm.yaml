# Gradle, Maven and sbt. One command can name several tasks, so the most harmful come first.

- {
    run: gradle|gradlew,
    chdir: -p --project-dir,
    values: -x --exclude-task --tests --task --args,
    matching: "(^| )(-m|--dry-run)( |$)",
    does: nothing,
  }
- { run: gradle|gradlew help|tasks, does: nothing }
- {
    run: gradle|gradlew,
    when: --stop,
    reaches: [host],
    why: "stops the daemons that other agents are building with",
    instead: "Leave them running, and build with `--no-daemon`.",
  }
- {
    run: gradle|gradlew,
    matching: "(?<!-x|--exclude-task)(^| )(\\S*:)?(publish(?!\\w*Local)\\w*|jib|appDistributionUpload\\w*|closeAndRelease\\w*)( |$)",
    reaches: [deploy],
  }
- &format {
    run: gradle|gradlew,
    matching: "(^| )(spotless\\w*Apply|ktlint\\w*Format|ktfmtFormat\\w*|formatKotlin|googleJavaFormat|rewriteRun|lintFix)( |$)|--auto-correct",
    paths: none,
    otherwise: .,
    only: java kt kts groovy scala,
    does: format,
    instead: "Run the check instead, and mend your own files by hand.",
  }
- {
    <<: *format,
    matching: "(?:^| ):?([\\w:-]+):(?:spotless\\w*Apply|ktlint\\w*Format|ktfmtFormat\\w*|formatKotlin)(?: |$)",
    otherwise: "{n}",
  }
- {
    run: gradle|gradlew,
    when: --write-locks --update-locks,
    paths: none,
    otherwise: .,
    only: lockfile,
    does: edit,
    instead: &ask "Report the dependency to the dispatcher, or claim the package manifest and lockfile and install before the others start.",
  }
- {
    run: gradle|gradlew,
    when: --write-verification-metadata,
    paths: none,
    otherwise: gradle/verification-metadata.xml,
    does: edit,
    instead: *ask,
  }
- {
    run: gradle|gradlew wrapper|:wrapper,
    paths: none,
    otherwise: gradle/wrapper/gradle-wrapper.properties gradlew,
    does: overwrite,
  }
- {
    run: gradle|gradlew,
    matching: "(^| )versionCatalog(Update|Format)( |$)",
    paths: none,
    otherwise: gradle/libs.versions.toml,
    does: edit,
    instead: *ask,
  }

- { run: mvn|mvnw|mvnd, chdir: -f --file, values: -pl --projects -P -s --settings -T -rf -D }
- { run: mvn|mvnw|mvnd, matching: "(^| )(deploy|deploy:deploy\\S*|release:perform|jib:build)( |$)", reaches: [deploy] }
- {
    run: mvn|mvnw|mvnd,
    matching: "release:prepare(?!.*-DdryRun)",
    reaches: [tree],
    why: "commits and tags the whole tree",
  }
- {
    run: mvn|mvnw|mvnd,
    matching: "purge-local-repository",
    reaches: [host],
    why: "empties a cache that other agents may be reading",
    instead: "Leave the cache alone, and report the problem.",
  }
- {
    <<: *format,
    run: mvn|mvnw|mvnd,
    matching: "(spotless|spring-javaformat):apply|(fmt|formatter|ktlint):format|rewrite:run( |$)",
    unless: -pl --projects,
  }
- {
    <<: *format,
    run: mvn|mvnw|mvnd,
    matching: "(spotless|spring-javaformat):apply|(fmt|formatter|ktlint):format|rewrite:run( |$)",
    output: -pl --projects,
  }
- {
    run: mvn|mvnw|mvnd,
    matching: "versions:(set|use-|update-|revert)|release:update-versions|sortpom:sort",
    paths: none,
    otherwise: "**/pom.xml",
    does: edit,
    instead: *ask,
  }
- {
    run: mvn|mvnw|mvnd wrapper:wrapper,
    paths: none,
    otherwise: .mvn/wrapper/maven-wrapper.properties mvnw,
    does: overwrite,
  }

- { run: sbt, matching: "(^|[ ;+])publish(Signed)?([ ;]|$)", reaches: [deploy] }
- { <<: *format, run: sbt, matching: "(^|[ ;])scalaf(mt|ix)(All)?([ ;]|$)(?!--check)" }

- &clean {
    run: gradle|gradlew|mvn|mvnw|mvnd|sbt,
    matching: "(?<!-x)(^| )clean( |$)",
    needs: two-operands,
    paths: none,
    widens: clean,
    reaches: [tree],
    affects: nothing,
    why: "removes the build output that other agents are using",
    instead: ["Build without cleaning first: `{command}`.", "Build without cleaning first."],
  }
- { <<: *clean, needs: operand, instead: "Build without cleaning first." }
