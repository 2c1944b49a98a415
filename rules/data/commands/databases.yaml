# Migration generators, and the commands that migrate or wipe a database.

# A generator adds a file to a directory. It passes if that cannot be worked out.
- { run: alembic, values: -c --config -n --name -x }
- {
    run: alembic revision|merge,
    values: -m --message --rev-id --head,
    title: -m --message,
    output: --version-path,
    otherwise: alembic/versions migrations/versions **/alembic/versions **/migrations/versions,
    adds: "*_{snake_name}.py",
    does: add-file,
  }
- { run: flask, values: -A --app -e --env-file }
- {
    run: flask db migrate|revision|merge,
    values: -m --message,
    title: -m --message,
    unless: -d --directory,
    otherwise: migrations/versions,
    adds: "*_{snake_name}.py",
    does: add-file,
  }
- {
    run: manage.py|django-admin makemigrations,
    values: -n --name --settings -v --verbosity,
    when: --check --dry-run,
    does: nothing,
  }
- {
    run: manage.py|django-admin makemigrations,
    needs: operand,
    title: -n --name,
    otherwise: "**/{operand}/migrations",
    adds: "{next}_{name}.py",
    does: add-file,
  }
- {
    run: manage.py|django-admin makemigrations,
    title: -n --name,
    otherwise: "**/migrations",
    adds: "{next}_{name}.py",
    does: add-file,
  }
- { run: rails generate|g, when: -p --pretend, does: nothing }
- &rails {
    run: rails generate|g migration,
    unless: --database --db --no-migration --skip-migration,
    otherwise: db/migrate,
    adds: "*_{snake_name}.rb",
    does: add-file,
  }
- { <<: *rails, run: rails generate|g model|scaffold|resource, adds: "*_create_{snake_name}s.rb" }
- {
    run: prisma migrate dev,
    values: -n --name --schema,
    unless: --schema,
    title: -n --name,
    otherwise: prisma/migrations,
    adds: "*_{snake_name}/migration.sql",
    does: add-file,
    uses: db,
  }
- {
    run: drizzle-kit generate|generate:pg|generate:mysql|generate:sqlite,
    values: --name --config --schema --dialect,
    title: --name,
    output: --out,
    otherwise: drizzle **/drizzle **/migrations,
    adds: "{next}_{name}.sql",
    does: add-file,
  }
- {
    run: knex migrate:make,
    values: -x --knexfile --env --stub,
    chdir: --cwd,
    output: --migrations-directory,
    otherwise: migrations **/migrations,
    adds: "*_{name}.js",
    does: add-file,
  }
- {
    run: sequelize|sequelize-cli migration:generate|migration:create|model:generate|model:create,
    values: --name --attributes,
    title: --name,
    output: --migrations-path,
    otherwise: migrations **/migrations,
    adds: "*-{name}.js",
    does: add-file,
  }
- {
    run: typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm migration:generate|migration:create,
    values: -d --dataSource -t --timestamp,
    unless: --dr --dryrun --ch --check,
    otherwise: "{operand}/..",
    adds: "*-{name}.ts",
    does: add-file,
  }
- {
    run: mikro-orm migration:create,
    unless: -d --dump,
    output: -p --path,
    otherwise: src/migrations migrations,
    adds: Migration*.ts,
    does: add-file,
  }
- {
    run: node-pg-migrate create,
    output: -m --migrations-dir,
    otherwise: migrations,
    adds: "*_{name}.js",
    does: add-file,
  }
- {
    run: diesel migration generate,
    output: --migration-dir,
    otherwise: migrations **/migrations,
    adds: "*_{name}/up.sql",
    does: add-file,
  }
- { run: sqlx migrate add, output: --source, otherwise: migrations, adds: "*_{name}.sql", does: add-file }
- { run: cargo sqlx migrate add, output: --source, otherwise: migrations, adds: "*_{name}.sql", does: add-file }
- { run: goose create, output: -dir --dir, adds: "*_{snake_name}.sql", does: add-file }
- { run: migrate create, values: -ext -digits -format -tz, output: -dir, adds: "*_{name}.up.sql", does: add-file }
- { run: dbmate new|n, output: -d --migrations-dir, otherwise: db/migrations, adds: "*_{name}.sql", does: add-file }
- {
    run: atlas migrate diff|new,
    values: --to --dev-url --env,
    output: --dir,
    otherwise: migrations **/migrations,
    adds: "*_{name}.sql",
    does: add-file,
  }
- {
    run: mix ecto.gen.migration,
    values: -r --repo,
    unless: -r --repo,
    output: --migrations-path,
    otherwise: priv/repo/migrations **/priv/*/migrations,
    adds: "*_{snake_name}.exs",
    does: add-file,
  }
- {
    run: artisan make:migration,
    values: --create --table,
    output: --path,
    otherwise: database/migrations,
    adds: "*_{snake_name}.php",
    does: add-file,
  }
- {
    run: artisan make:model,
    when: -m --migration -a --all,
    otherwise: database/migrations,
    adds: "*_create_{snake_name}s_table.php",
    does: add-file,
  }
- {
    run: console make:migration|doctrine:migrations:diff|doctrine:migrations:generate,
    otherwise: migrations src/Migrations,
    adds: Version*.php,
    does: add-file,
  }
- { run: supabase, chdir: --workdir }
- { run: supabase migration|migrations new, otherwise: supabase/migrations, adds: "*_{name}.sql", does: add-file }
- {
    run: supabase db diff,
    values: -f --file,
    when: -f --file,
    title: -f --file,
    otherwise: supabase/migrations,
    adds: "*_{name}.sql",
    does: add-file,
  }
- { run: wrangler d1 migrations create, otherwise: migrations **/migrations, adds: "*.sql", does: add-file }

# A client's `--port` is one that it calls.
- {
    run: psql|pg_dump|pg_dumpall|pg_restore|pg_isready|createdb|dropdb|mysql|mariadb|mysqladmin|mysqldump|mongosh|mongo|mongodump,
    port: "",
  }

- { run: prisma migrate reset, reaches: [database], uses: db }
- { run: prisma db push, when: --force-reset --accept-data-loss, reaches: [database], uses: db }
- { run: prisma db push|seed|execute, uses: db }
- { run: prisma migrate dev|deploy, uses: db }
- { run: prisma format, paths: none, output: --schema, otherwise: prisma/schema.prisma, does: edit }
- { run: drizzle-kit push|migrate, uses: db }
- { run: supabase db reset, reaches: [database], uses: db }
- { run: supabase db push, uses: db }
- {
    run: rails|rake db:drop|db:reset|db:migrate:reset|db:schema:load|db:purge|db:truncate_all,
    reaches: [database],
    uses: db,
  }
- { run: rails|rake db:migrate|db:rollback|db:seed|db:setup, uses: db }
- { run: manage.py|django-admin flush|reset_db, reaches: [database], uses: db }
- { run: manage.py|django-admin migrate|loaddata, uses: db }
- { run: artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe, reaches: [database], uses: db }
- { run: alembic downgrade base, reaches: [database], uses: db }
- { run: mix ecto.drop|ecto.reset, reaches: [database], uses: db }
- { run: mix ecto.migrate|ecto.rollback|ecto.setup, uses: db }
- { run: sqlx|diesel database drop|reset, reaches: [database], uses: db }
- { run: sequelize|sequelize-cli db:drop|db:migrate:undo:all, reaches: [database], uses: db }
- { run: typeorm schema:drop, reaches: [database], uses: db }
- { run: console doctrine:database:drop|doctrine:schema:drop, when: -f --force, reaches: [database], uses: db }
- { run: dbmate drop, reaches: [database], uses: db }
- { run: dbmate up|migrate|down|rollback, uses: db }
- { run: flask db upgrade|downgrade, uses: db }
- { run: flyway clean, reaches: [database], uses: db }
- {
    run: alembic|knex|sequelize|typeorm|flyway|sqlx|diesel|artisan,
    matching: "migrat(e|ion)(?!.(make|generate|create|status|add|info|list|show|pending))(?!s\\b|.*--(pretend|sql))|upgrade|downgrade",
    uses: db,
  }
- { run: dropdb, reaches: [database] }
- {
    run: psql|mysql|mariadb|mysqladmin|mongosh|mongo,
    matching: "\\b(drop\\s+(database|schema|table)|truncate\\s|dropDatabase)|^drop ",
    reaches: [database],
  }
- { run: redis-cli|valkey-cli, matching: "\\b(flushall|flushdb|shutdown)\\b", reaches: [database] }
