# Python's environments and package managers. For `add-package`, `otherwise` names the manifest and then the lockfiles.

- { run: pip|poetry|uv|pdm|pipenv|conda|mamba|micromamba|pip-sync|pip-compile|piptools, when: --dry-run, does: nothing }
- { run: uv, chdir: --directory --project, values: -p --python --package --group --extra --index }
- { run: poetry, chdir: -C --directory -P --project }
- { run: pdm, chdir: -p --project }
- { run: hatch, values: -e --env }

# Environments. Making one where there is none harms nobody.
- { run: venv|virtualenv, values: --prompt -p --python }
- &venv {
    run: venv|virtualenv,
    when: --clear,
    reaches: [install],
    environment: "{path}",
    why: "replaces the environment that the other agents are running on",
    instead: "Use the environment as it is, or make one of your own in a temporary directory.",
  }
- { <<: *venv, when: "", needs: existing }
- { run: uv venv, values: --prompt, when: --allow-existing --no-clear, does: nothing }
- { <<: *venv, run: uv venv, when: -c --clear }
- { <<: *venv, run: uv venv, when: "", needs: existing, otherwise: .venv }
- &remove {
    run: poetry env use|remove,
    reaches: [install],
    why: "replaces the environment that the other agents are running on",
  }
- { <<: *remove, run: hatch env remove|prune }
- { <<: *remove, run: pdm venv remove|purge }
- { <<: *remove, run: pdm venv create, when: -f --force }
- { <<: *remove, run: pdm use }
- { <<: *remove, run: pipenv, when: --rm }
- {
    <<: *remove,
    run: tox,
    when: -r --recreate,
    matching: "^(?!(.* )?-- )",
    unless: --workdir,
    instead: "Run it in the environments as they are: `{command}`.",
    widens: -r --recreate,
    paths: none,
  }
- { <<: *remove, run: tox, when: -r --recreate, unless: --workdir }
- {
    <<: *remove,
    run: nox,
    matching: "--no-reuse-existing-virtualenvs|--reuse-venv[ =](no|never)",
    unless: --envdir -l --list,
  }
- { run: conda|mamba|micromamba, values: -n --name -p --prefix -c --channel, when: -d, does: nothing }
- &conda {
    run: conda|mamba|micromamba install|remove|uninstall|update|upgrade,
    reaches: [install],
    environment: -p --prefix,
  }
- { <<: *conda, run: conda|mamba|micromamba env update|remove }
- { <<: *conda, run: conda|mamba|micromamba env create, when: --force }
- &cache {
    run: conda|mamba|micromamba clean,
    reaches: [host],
    why: "empties a cache that other agents may be reading",
    instead: "Leave the cache alone, and report the problem.",
  }
- { <<: *cache, run: pip|uv|poetry|pdm cache clean|clear|purge|prune|remove }

# Interpreters and tools. A new one beside the others harms nobody.
- &tool {
    run: uv python|tool uninstall|upgrade,
    reaches: [host],
    why: "changes a tool that every agent on the machine uses",
    instead: "Leave it, and report what is needed to the dispatcher.",
  }
- { <<: *tool, run: uv python|tool install, when: --force --reinstall --default -U --upgrade }
- { <<: *tool, run: uv python pin, when: --global }
- { <<: *tool, run: uv|poetry|pdm self update }
- { <<: *tool, run: pipx uninstall|uninstall-all|upgrade|upgrade-all|reinstall|reinstall-all }
- { <<: *tool, run: pyenv global|uninstall, needs: operand }
- { run: uv python pin, needs: operand, paths: none, otherwise: .python-version, does: overwrite }
- { run: pyenv local, needs: operand, paths: none, otherwise: .python-version, does: overwrite }

# Packages
- {
    <<: *tool,
    run: pip install,
    when: --user,
    unless: PYTHONUSERBASE,
    instead: "Install it into an environment of your own, in a temporary directory.",
  }
- { run: pip install, when: -t --target, paths: none, output: -t --target, does: append }
- { run: uv pip install, when: --target, paths: none, output: --target, does: append }
- {
    run: pip install|uninstall,
    values: --prefix --root --python,
    reaches: [install],
    environment: "--prefix --root --python {program} VIRTUAL_ENV",
  }
- {
    run: uv pip install|uninstall|sync,
    values: --prefix,
    reaches: [install],
    environment: --prefix -p --python VIRTUAL_ENV,
  }
- &sync { run: pip-sync, unless: -n, reaches: [install], environment: "{program} VIRTUAL_ENV" }
- { <<: *sync, run: piptools sync }
- &compile {
    run: pip-compile,
    values: -P --upgrade-package -c --constraint --extra -i --index-url,
    unless: -n,
    when: -o --output-file,
    paths: none,
    output: -o --output-file,
    does: overwrite,
  }
- { <<: *compile, run: piptools compile }
- { <<: *compile, run: uv pip compile }
- &beside {
    run: pip-compile,
    unless: -n,
    matching: "\\.in( |$)",
    paths: first,
    writes: "{dir}/{stem}.txt",
    does: overwrite,
  }
- { <<: *beside, run: piptools compile }
- { <<: *beside, matching: "", otherwise: requirements.in, writes: "{dir}/requirements.txt" }
- { <<: *beside, run: piptools compile, matching: "", otherwise: requirements.in, writes: "{dir}/requirements.txt" }
- { run: uv|poetry|pdm export, paths: none, output: -o --output --output-file, does: overwrite }
- { run: uv add|remove, when: --script, paths: none, output: --script, does: edit }
- &lock {
    run: uv|poetry|pdm lock,
    unless: --check --locked --check-exists,
    does: add-package,
    otherwise: pyproject.toml uv.lock poetry.lock pdm.lock,
    instead: &ask "Report the dependency to the dispatcher, or claim the package manifest and lockfile and install before the others start.",
  }
- { <<: *lock, run: uv|poetry|pdm|rye add|remove|update, when: --no-sync --frozen --lock, unless: "" }
- { <<: *lock, run: uv|poetry|pdm|rye add|remove|update, unless: --outdated, reaches: [install] }
- { run: uv|poetry|hatch version, needs: operand, does: add-package, otherwise: pyproject.toml }
- { run: uv version, when: --bump, does: add-package, otherwise: pyproject.toml uv.lock }
- &pipfile { run: pipenv lock|upgrade, does: add-package, otherwise: Pipfile Pipfile.lock, instead: *ask }
- { <<: *pipfile, run: pipenv install|uninstall, needs: operand, reaches: [install] }
- { <<: *pipfile, run: pipenv update, unless: --outdated, reaches: [install] }
- {
    run: pixi add|remove|update|upgrade,
    unless: -n --dry-run,
    reaches: [install],
    does: add-package,
    otherwise: "{pixi.toml,pyproject.toml} pixi.lock",
    instead: *ask,
  }
- { run: uv sync, unless: --check, reaches: [install], environment: UV_PROJECT_ENVIRONMENT }
- { run: poetry|pdm|rye|pipenv sync|install, unless: --check, reaches: [install], environment: VIRTUAL_ENV }
- { run: pipenv|pixi clean, reaches: [install] }
- { run: uv|poetry|hatch|flit|pdm publish, reaches: [deploy] }
- { run: twine upload, reaches: [deploy] }

# Formatters that a project manager runs
- { run: hatch|rye fmt, unless: --check --diff, otherwise: ., only: py pyi, does: format }
- { run: hatch check code|fmt, when: --fix, otherwise: ., only: py pyi, does: format }
- {
    run: uv format,
    unless: --check --diff,
    paths: none,
    otherwise: .,
    only: py pyi,
    does: format,
    instead: "Format your own files: `uvx ruff format {files}`.",
  }
