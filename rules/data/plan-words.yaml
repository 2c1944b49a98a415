# Words that the readers of prose plans know, in any case.

# Products that a plan uses as its word for an agent, as in "Codex 2".
agent-products: [claude, codex]

# Those that may stand before such a word, as in "Cursor Session 1".
product-prefixes: [claude code, claude, codex, cursor]

# A bare file name that starts with one of these means the file at the root of the repository.
root-files: [README, package, tsconfig, CHANGELOG, Dockerfile, pyproject, Cargo, CLAUDE, AGENTS]
