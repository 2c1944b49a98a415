# Files that every agent tends to need, by what they are. A pattern without a slash matches a name at any depth.
package manifest:
  [
    package.json,
    pyproject.toml,
    "requirements*.txt",
    Cargo.toml,
    go.mod,
    Gemfile,
    composer.json,
    pom.xml,
    "build.gradle{,.kts}",
    pnpm-workspace.yaml,
  ]
lockfile:
  [
    package-lock.json,
    pnpm-lock.yaml,
    yarn.lock,
    "bun.lock{,b}",
    uv.lock,
    poetry.lock,
    Cargo.lock,
    go.sum,
    Gemfile.lock,
    composer.lock,
  ]
changelog: ["{CHANGELOG,CHANGES,HISTORY}{,.md,.rst,.txt}"]
router: ["{routes,router}.{ts,tsx,js,jsx,rb}", urls.py, routeTree.gen.ts]
registry: ["registry.{ts,js,py,json}", schema.prisma, schema.rb, app.module.ts]
message catalogue: ["**/{messages,locales,i18n,translations}/en{,-US}.{json,yaml,yml}"]
# These count only if they mostly re-export.
barrel: ["index.{ts,tsx,js,jsx,mts,mjs}", __init__.py, mod.rs, lib.rs]
