# .NET. A plain `dotnet restore` passes, since every build does one.

- { run: dotnet, values: -c --configuration -f --framework -v --verbosity --version -s --source -r --runtime }
- { run: dotnet tool run, does: wrap }
- { run: dotnet, matching: "^(ef|csharpier) ", does: wrap }

# Projects and solutions
- &project {
    run: dotnet add|remove package|reference,
    chdir: --project,
    does: add-package,
    otherwise: "*.{csproj,fsproj,vbproj} packages.lock.json Directory.Packages.props",
    instead: "Report the dependency to the dispatcher, or claim the package manifest and lockfile and install before the others start.",
  }
- { <<: *project, run: dotnet package|reference add|remove|update }
- { <<: *project, run: dotnet add|remove, paths: first, matching: " (package|reference) " }
- {
    run: dotnet restore,
    when: --force-evaluate --use-lock-file,
    unless: --locked-mode,
    paths: first,
    otherwise: .,
    writes: "{project}",
    only: lock.json,
    does: format,
    instead: "Restore with `--locked-mode`, and report the dependency to the dispatcher.",
  }
- { run: dotnet sln|solution add|remove, does: add-package, otherwise: "*.{sln,slnx}" }
- {
    run: dotnet sln|solution,
    matching: "\\.slnx? (add|remove) ",
    paths: first,
    does: add-package,
    otherwise: "*.{sln,slnx}",
  }
- { run: dotnet new, values: -n --name -o --output -lang --language, when: --dry-run --list -l, does: nothing }
- { run: dotnet new list|search|details|install|uninstall|update, does: nothing }
- { run: dotnet new gitignore, unless: -o --output, paths: none, otherwise: .gitignore, does: overwrite }
- { run: dotnet new editorconfig, unless: -o --output, paths: none, otherwise: .editorconfig, does: overwrite }
- { run: dotnet new globaljson, unless: -o --output, paths: none, otherwise: global.json, does: overwrite }
- { run: dotnet new, when: -o --output, paths: none, output: -o --output, does: overwrite }
- {
    run: dotnet new console|classlib|web|webapi|webapp|mvc|worker|blazor|grpc|xunit|nunit|mstest,
    paths: none,
    output: -n --name,
    otherwise: .,
    does: overwrite,
  }
- {
    run: dotnet clean,
    reaches: [tree],
    affects: nothing,
    why: "removes the build output that other agents are using",
    instead: "Build without cleaning first.",
  }
- {
    run: dotnet build-server shutdown,
    reaches: [host],
    why: "stops the build servers that other agents are using",
    instead: "Leave them running.",
  }
- {
    run: dotnet nuget locals,
    when: --clear,
    reaches: [host],
    why: "empties a cache that other agents may be reading",
    instead: "Leave the cache alone, and report the problem.",
  }

# Tools
- &tool {
    run: dotnet tool update|uninstall,
    when: -g --global,
    reaches: [host],
    why: "changes a tool that every agent on the machine uses",
    instead: "Leave it, and report what is needed to the dispatcher.",
  }
- { <<: *tool, run: dotnet tool install }
- { <<: *tool, run: dotnet workload update|uninstall, when: "" }
- {
    run: dotnet tool install|update|uninstall,
    unless: --tool-path,
    does: add-package,
    otherwise: "{.config/dotnet-tools.json,dotnet-tools.json}",
  }

# Publishing. `dotnet publish` only writes to a directory, unless a profile sends it on.
- { run: dotnet nuget push|delete, reaches: [deploy] }
- { run: nuget push|delete, reaches: [deploy] }
- { run: dotnet publish, matching: "p:(ContainerRegistry=|WebPublishMethod=MSDeploy)", reaches: [deploy] }
- { run: dotnet publish|pack|build, paths: none, when: -o --output, output: -o --output, does: overwrite }

# Formatters
- {
    run: dotnet format,
    unless: --verify-no-changes,
    values: --exclude --severity --diagnostics,
    when: --include,
    paths: after-output,
    output: --include,
    only: cs vb,
    does: format,
    widens: --include,
    instead: &include "Format your own files: `{command} --include {files}`.",
  }
- {
    run: dotnet format whitespace|style|analyzers,
    unless: --verify-no-changes,
    paths: first,
    otherwise: .,
    writes: "{project}",
    only: cs vb,
    does: format,
    instead: *include,
  }
- {
    run: dotnet format,
    unless: --verify-no-changes,
    paths: first,
    otherwise: .,
    writes: "{project}",
    only: cs vb,
    does: format,
    instead: *include,
  }
- { run: csharpier|dotnet-csharpier check|server|pipe-files, does: nothing }
- &csharpier {
    run: csharpier|dotnet-csharpier format,
    values: --config-path --log-level,
    unless: --check --write-stdout --skip-write,
    only: cs csx csproj,
    does: format,
  }
- { <<: *csharpier, run: csharpier|dotnet-csharpier }

# Entity Framework
- {
    run: ef|dotnet-ef,
    chdir: -p --project,
    values: -s --startup-project -c --context -n --namespace --configuration --framework,
  }
- &migration {
    run: ef|dotnet-ef migrations add,
    output: -o --output-dir,
    otherwise: Migrations **/Migrations,
    adds: "*_{name}.cs",
    does: add-file,
  }
- { <<: *migration, run: ef|dotnet-ef migrations remove, adds: "*ModelSnapshot.cs" }
- { run: ef|dotnet-ef migrations script|bundle, paths: none, output: -o --output, does: overwrite }
- { run: ef|dotnet-ef database drop, unless: --dry-run, reaches: [database], uses: db }
- { run: ef|dotnet-ef database update 0, reaches: [database], uses: db }
- { run: ef|dotnet-ef database update, uses: db }
