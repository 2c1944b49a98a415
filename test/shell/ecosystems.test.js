import { beforeAll, describe, expect, test } from 'vitest';
import { check, guard, openRepo, readManifest } from '../../dist/index.js';
import { agent, Repo } from '../support/repo.js';

const PROJECT = [
  'one.ts',
  'tool.py',
  'requirements.in',
  'requirements.txt',
  'App.csproj',
  'App.cs',
  'App.swift',
  'App.xcodeproj/project.pbxproj',
  'App.java',
  'pom.xml',
  'gradle.lockfile',
  'app.php',
  'app.dart',
  'lib.rs',
  'Migrations/1_Init.cs',
  'alembic/versions/1_init.py',
  'shop/migrations/0001_initial.py',
  'db/migrate/1_init.rb',
  'prisma/migrations/1_init/migration.sql',
  'drizzle/0000_init.sql',
  'migrations/1_init.sql',
  'priv/repo/migrations/1_init.exs',
];
const FILES = {
  ...Object.fromEntries(['a', 'b'].flatMap((dir) => PROJECT.map((path) => [`${dir}/${path}`, '']))),
  'All.sln': '',
  'pyproject.toml': '',
  '.venv/pyvenv.cfg': '',
  '.gitignore': 'dist/\n*.log\nfresh/\n',
  'lint-briefs.config.yaml': 'commands:\n  - { run: yash, grammar: shell }\n  - { run: z, grammar: cd }\n',
};

const lines = (text) => text.trim().split(/\n\s*/);

// Agent `a` owns a/, beside `b`, who owns b/. The commands are only ever text.
const REFUSED = {
  'tree-wide-command': lines(`
    python3 -m venv .venv
    python -m venv --clear env
    virtualenv -p python3 .venv
    uv venv
    uv venv --python 3.12 --clear
    poetry env remove --all
    pipenv --rm
    pipenv install requests
    pdm venv purge
    hatch env prune
    conda env update -f environment.yml
    pip install -e .
    python -m pip install -r requirements.txt
    .venv/bin/pip install x
    /usr/bin/python3 -m pip install x
    source .venv/bin/activate && pip install x
    tox -r -e py312
    tox -r -- -k one
    dotnet clean
    xcodebuild -scheme App clean build
    pod install
    swift package reset
    ./gradlew clean test
    gradlew.bat clean
    mvn -q clean verify
    cargo +nightly clean
    bundle
    mix deps.get
    flutter clean
    cmake --build build --target clean
    direnv exec . git stash
    ls -Alth && for f in 1; do git stash; done
    yash -c 'git stash'
    pwsh -NoProfile -Command "git stash"
    cmd /c "echo x & git stash"
    $env:CI='1'; git stash
    if (Test-Path a) { git stash } else { Write-Host no }`),
  'host-wide-command': lines(`
    pip install --user x
    uv tool uninstall ruff
    uv python uninstall 3.12
    dotnet tool update -g dotnet-ef
    dotnet nuget locals all --clear
    dotnet ef database drop -f
    rm -rf ~/Library/Developer/Xcode/DerivedData
    xcrun simctl erase all
    xcrun simctl shutdown all
    ./gradlew --stop
    go env -w GOFLAGS=-mod=mod
    go clean -cache
    rustup default nightly
    mix ecto.reset
    docker compose down
    docker rm -f $(docker ps -q)
    Stop-Process -Name node -Force
    get-process node | stop-process
    Get-Process | Where-Object { $_.Name -eq 'node' } | ForEach-Object { Stop-Process -Id $_.Id }
    Stop-Process -Id (Get-NetTCPConnection -LocalPort 3000).OwningProcess
    kill -Name node
    taskkill /F /IM node.exe
    TASKKILL //f //im node.exe`),
  'command-outside-claim': lines(`
    hatch fmt
    uv python pin 3.12
    pip-compile b/requirements.in
    cd b && python -m piptools compile
    uv pip compile a/requirements.in -o b/requirements.txt
    pip install -t b/vendor x
    dotnet add b/App.csproj package Serilog --version 4.0.0
    dotnet package add Serilog --project b
    cd b && dotnet remove package Serilog
    dotnet sln add a/App.csproj
    dotnet new classlib -o b/Lib
    dotnet format
    dotnet format All.sln --include a/App.cs b/App.cs
    dotnet csharpier format .
    cd b && xcodegen generate
    swift format -i -r .
    xcrun swift-format format --in-place b/App.swift
    swiftlint --fix
    swift package update
    ./gradlew spotlessApply
    ./gradlew :b:spotlessApply
    ./gradlew dependencies --write-locks
    ./gradlew wrapper --gradle-version 9.0
    mvn versions:set -DnewVersion=2
    mvn spotless:apply -pl b
    cargo +nightly fmt
    cargo new b/crate
    go work use ./a
    php vendor/bin/pint
    dart fix --apply
    flutter pub add http
    z b && rm one.ts
    remove-item -recurse -force b
    Remove-Item a/one.ts, b/one.ts
    Remove-Item -LiteralPath:b/one.ts -ErrorAction SilentlyContinue
    Get-ChildItem -Recurse -Filter *.ts | Remove-Item
    gci b | rm
    @('a/one.ts', 'b/one.ts') | % { rm $_ }
    Get-ChildItem b | % { Remove-Item $_.FullName }
    foreach ($f in Get-ChildItem b) { Clear-Content $f }
    (Get-Content b/one.ts) -replace 'a', 'b' | Set-Content b/one.ts
    $file = Join-Path b one.ts; 'x' | Out-File -FilePath $file -Encoding utf8
    Set-Location b; New-Item -ItemType File two.ts
    Copy-Item -Destination b -Path a/one.ts
    cp a/one.ts -Destination b
    Move-Item b/one.ts a
    Rename-Item b/one.ts two.ts
    powershell -c 'Remove-Item b\\one.ts'
    cmd /c "cd /d b && del /f /q one.ts"
    cmd.exe /C rmdir /s /q b
    cmd /c "if exist b\\one.ts erase b\\one.ts"
    copy /Y a/one.ts b
    xcopy a b /E /I
    robocopy a b /MIR
    robocopy b a one.ts /MOV`),
  'deploy-during-run': lines(`
    pdm publish
    dotnet nuget push x.nupkg -s feed
    bundle exec fastlane ios beta
    ./gradlew clean publish
    mvn clean deploy
    dart pub publish`),
};

const PASSED = lines(`
  python -m venv fresh
  python -m venv --clear /tmp/env
  uv venv /tmp/env && uv pip install --python /tmp/env/bin/python x
  uv venv --allow-existing
  /tmp/env/bin/python -m pip install -e .
  source /tmp/env/bin/activate && pip install -r requirements.txt
  pip install --dry-run x
  pip install --target /tmp/libs x
  pip install -h
  pip-compile a/requirements.in
  pip-compile --dry-run b/requirements.in
  uv pip compile b/requirements.in
  uv python list
  uv python install 3.12
  uv tool install ruff
  poetry env info
  conda env list
  conda install -p /tmp/env x
  hatch fmt --check
  hatch fmt a
  tox -e py312 -- -r a
  nox -r -s tests
  dotnet restore
  dotnet build && dotnet test --filter clean
  dotnet add a/App.csproj package Serilog
  cd a && dotnet add package Serilog
  dotnet list package
  dotnet sln list
  dotnet new list
  dotnet new classlib -o a/Lib
  dotnet format --verify-no-changes
  dotnet format a/App.csproj
  dotnet format All.sln --include a/App.cs
  dotnet csharpier check .
  dotnet tool restore
  dotnet publish -c Release -o /tmp/out
  dotnet ef migrations list
  xcodebuild -scheme App test
  xcodebuild clean build -derivedDataPath /tmp/derived
  xcrun simctl list
  xcrun simctl shutdown 1234
  swift format lint -r .
  swiftlint
  swift package resolve
  fastlane lanes
  ./gradlew test spotlessCheck publishToMavenLocal
  ./gradlew :a:spotlessApply
  ./gradlew clean publish --dry-run
  ./gradlew help --task publish
  ./gradlew build -x publish
  mvn versions:display-dependency-updates
  mvn spotless:apply -pl a
  cargo +nightly fmt --check
  cargo add --dry-run serde
  go env GOPATH
  vendor/bin/pint --test
  dart format -o none .
  flutter pub get
  cmake --build /tmp/build --target clean
  alembic revision -m unknown
  python manage.py makemigrations
  cd b && python manage.py makemigrations --check --dry-run
  cd b && rails g migration AddOrders --pretend
  cd b && npx prisma migrate status
  goose create add_orders sql
  Remove-Item -Recurse -Force dist -ErrorAction SilentlyContinue
  Remove-Item b -Recurse -WhatIf
  Remove-Item * -Include *.log -Recurse
  Get-ChildItem a -Filter *.ts | Where-Object { $_.Length -gt 0 } | Remove-Item
  Get-ChildItem b -Recurse | Select-String -Pattern x 2>$null
  (Get-Content a/one.ts -Raw) -replace 'a', "b" | Set-Content -NoNewline a/one.ts
  Set-Content -Path a/one.ts 'b/one.ts'
  $file = "a/one.ts"; Add-Content $file "git stash"
  Push-Location b; Pop-Location; Remove-Item a/one.ts
  New-Item -ItemType Directory -Force b/new | Out-Null
  Copy-Item b/one.ts -Destination a/two.ts -Force
  Rename-Item a/one.ts -NewName two.ts
  Stop-Process -Id 1234
  taskkill /PID 1234 /F
  cmd /c "del /q a\\one.ts 2>nul"
  robocopy b a /E /XD node_modules
  robocopy a b /MIR /L
  pwsh -File build.ps1
  npm test 2>$null
  git commit -m "Remove-Item (b); it's done" -- a/one.ts`).concat([
  "@'\nRemove-Item b\nit's\n'@ | Set-Content a/one.ps1",
  "cat > a/one.ps1 <<'END'\nRemove-Item b\nEND",
]);

// Each is refused in b/, and passes in a/.
const GENERATORS = lines(`
  alembic revision --autogenerate -m "Add orders"
  python manage.py makemigrations shop
  bin/rails generate migration AddOrders total:integer
  bundle exec rails g model Order
  npx prisma migrate dev --name add_orders
  npx drizzle-kit generate
  npx knex migrate:make add_orders
  npx typeorm migration:generate migrations/AddOrders -d data-source.ts
  npx sequelize-cli migration:generate --name add-orders
  dotnet ef migrations add AddOrders
  dotnet ef migrations add AddOrders --project App.csproj -o Data/Migrations
  diesel migration generate add_orders
  sqlx migrate add -r add_orders
  goose -dir migrations create add_orders sql
  migrate create -ext sql -dir migrations -seq add_orders
  mix ecto.gen.migration add_orders
  php artisan make:migration create_orders_table
  supabase migration new add_orders`);

const manifest = (mine, theirs) => ({
  agents: [agent('a', 'a/', { op: 'sweep', ...mine }), agent('b', 'b/', theirs)],
});
const repo = new Repo(FILES);
let opened;
beforeAll(async () => {
  opened = await openRepo(repo.start(manifest()).dir);
});

async function findingsOn(mine, theirs) {
  const content = JSON.stringify(manifest(mine, theirs));
  return (await check(await readManifest({ file: 'x.json', content }), opened)).findings;
}
const lint = async (run, more, theirs) =>
  (await findingsOn({ run, ...more }, theirs)).filter(({ rule }) => /command|deploy/.test(rule));
const guarded = (command, tool = 'Bash') => guard(repo.payload('a', tool, { command }), { env: {} });

describe.each(Object.entries(REFUSED))('%s', (rule, commands) => {
  test.each(commands)('%j is refused, and its replacement passes', async (command) => {
    const findings = await lint(command);
    expect(findings.map((finding) => finding.rule)).toEqual([rule]);
    expect(await guarded(command)).toBeDefined();
    for (const [, run] of findings[0].help.matchAll(/`([^`]+)`/g))
      if (/^[^:]+ /.test(run)) expect(await lint(run), run).toEqual([]);
  });
});

test.each(PASSED)('%j passes', async (command) => {
  expect(await lint(command)).toEqual([]);
  expect(await guarded(command)).toBeUndefined();
});

test.each(GENERATORS)('%j may add a migration only to its own agent’s directory', async (command) => {
  expect((await lint(`cd b && ${command}`)).map(({ rule }) => rule)).toEqual(['command-outside-claim']);
  expect(await guarded(`cd b && ${command}`)).toBeDefined();
  expect(await lint(`cd a && ${command}`)).toEqual([]);
  expect(await guarded(`cd a && ${command}`)).toBeUndefined();
});

test('two agents may share a directory of migrations by their names', async () => {
  const claims = [{ owns: 'a/db/migrate/*_add_orders.rb' }, { owns: 'a/db/migrate/*_add_users.rb' }];
  expect(await lint('cd a && rails g migration AddOrders', ...claims)).toEqual([]);
  expect(await lint('cd a && rails g migration AddUsers', ...claims)).toHaveLength(1);
});

test('an agent may make the numbered migration that it has claimed', async () => {
  const mine = { owns: 'a/shop/migrations/0002_total.py' };
  expect(await lint('cd a && python manage.py makemigrations shop -n total', mine)).toEqual([]);
});

test.each([
  ['./gradlew clean test', './gradlew test'],
  ['tox -r -e py312', 'tox -e py312'],
  ['dotnet format', 'dotnet format --include a/App.cs a/Migrations/1_Init.cs'],
  ['dotnet csharpier format .', 'dotnet csharpier format a/App.cs a/App.csproj a/Migrations/1_Init.cs'],
  ['swiftlint --fix', 'swiftlint --fix a/App.swift'],
])('%j is answered with %j', async (run, advice) => expect((await lint(run))[0].help).toContain(`\`${advice}\``));

test('the PowerShell tool’s backslashes are separators', async () => {
  expect(await guarded('Remove-Item .\\b\\one.ts', 'PowerShell')).toBeDefined();
  expect(await guarded('Remove-Item .\\a\\one.ts', 'PowerShell')).toBeUndefined();
});

test.each([
  ['uvicorn app:app --reload', 'python manage.py runserver', 8000],
  ['python -m http.server', 'php -S localhost:8000', 8000],
  ['flask --app shop run', 'gunicorn -b 0.0.0.0:5000 app:app', 5000],
  ['bin/rails s', 'npx next dev -p 3000', 3000],
  ['npx vite --strictPort', 'docker run -p 8080:80 -p 127.0.0.1:5173:80 web', 5173],
  ['npx storybook dev -p 6006', 'PORT=6006 node server.js', 6006],
  ['$env:PORT=8000; rails s', 'uvicorn app:app', 8000],
  ['npx vite', 'npx vite'],
  ['npx next dev', 'npx next dev'],
  ['npx nuxt dev', 'npx astro dev'],
  ['rails s -p 3001', 'rails s'],
  ['export PORT=3001; rails s', 'rails s'],
  ['uvicorn app:app --port $PORT', 'uvicorn app:app'],
  ['python manage.py runserver $PORT', 'python manage.py runserver'],
  ['docker run -p 80 web', 'docker run -p 80 web'],
  ['psql --port 5432', 'psql --port 5432'],
])('%j and %j share the port %s', async (mine, theirs, port) => {
  const findings = (await findingsOn({ run: mine }, { run: theirs })).filter(
    ({ rule }) => rule === 'resource-collision',
  );
  expect(findings.map(({ message }) => Number(/port:(\d+)/.exec(message)?.[1]))).toEqual(port ? [port] : []);
});
