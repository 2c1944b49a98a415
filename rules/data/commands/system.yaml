# Containers, databases and deploys.

# Containers
- { run: docker|podman, values: -H --host --context }
- { run: docker|podman ps|images, does: select }
- { run: docker|podman container|image|volume|network ls|list, does: select }
- {
    run: docker|podman system|container|image|volume|network|builder|buildx prune,
    reaches: [host],
    instead: &own "Remove only what you started, by name: `docker rm -f my-container`.",
  }
- {
    run: docker|podman rm|rmi|stop|kill|restart|pause|container|image|volume|network,
    needs: selection,
    reaches: [host],
    instead: *own,
  }
- { run: podman rm|rmi|stop|kill, when: -a --all, reaches: [host], instead: *own }
- { run: docker|podman compose, values: -f --file -p --project-name --profile --env-file }
- {
    run: docker|podman compose down|stop|kill|rm|restart,
    unless: -p --project-name COMPOSE_PROJECT_NAME,
    reaches: [host],
    why: &compose "stops a Compose project that the other agents may be using",
    instead: &project "Use a project of your own: `docker compose -p my-task down`.",
  }
- { run: docker|podman compose up, unless: -p --project-name COMPOSE_PROJECT_NAME, uses: compose }
- { run: docker-compose, values: -f --file -p --project-name --profile --env-file }
- {
    run: docker-compose down|stop|kill|rm|restart,
    unless: -p --project-name COMPOSE_PROJECT_NAME,
    reaches: [host],
    why: *compose,
    instead: *project,
  }
- { run: docker-compose up, unless: -p --project-name COMPOSE_PROJECT_NAME, uses: compose }
- { run: docker|podman push, reaches: [deploy] }
- { run: docker build|buildx, when: --push, reaches: [deploy] }
- {
    run: minikube|kind|colima|supabase delete|stop,
    reaches: [host],
    why: "stops a service that the other agents may be using",
    instead: &report "Leave it, and report the problem to the dispatcher.",
  }

# Databases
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
- { run: flyway clean, reaches: [database], uses: db }
- {
    run: alembic|knex|sequelize|typeorm|flyway|sqlx|diesel|artisan,
    matching: "migrat(e|ion)(?!.(make|generate|create|status|add|info))|upgrade|downgrade",
    uses: db,
  }
- { run: dropdb, reaches: [database] }
- {
    run: psql|mysql|mariadb|mysqladmin|mongosh|mongo,
    matching: "\\b(drop\\s+(database|schema|table)|truncate\\s|dropDatabase)|^drop ",
    reaches: [database],
  }
- { run: redis-cli|valkey-cli, matching: "\\b(flushall|flushdb|shutdown)\\b", reaches: [database] }

# Deploys
- { run: vercel|vc, values: --token -t --scope -S -e --env }
- { run: vercel|vc deploy|promote|redeploy|., reaches: [deploy] }
- { run: vercel|vc, needs: operand, does: nothing }
- { run: vercel|vc|gh-pages|surge, unless: -v -h, reaches: [deploy] }
- {
    run: netlify|netlify-cli|ntl|firebase|firebase-tools|fly|flyctl|wrangler|serverless|sls|cdk|sam|sst|eb|kamal|convex|amplify|dokku deploy|publish,
    unless: --dry-run --build-only,
    reaches: [deploy],
  }
- {
    run: wrangler|supabase|gcloud|docker pages|functions|app|run|versions|stack deploy,
    matching: "^(?!run deploy$)",
    reaches: [deploy],
  }
- { run: railway|pulumi|azd up|deploy|destroy, reaches: [deploy] }
- { run: terraform|tofu|terragrunt|cdk apply|destroy, reaches: [deploy] }
- { run: kubectl, values: -n --namespace --context -f -k }
- { run: kubectl apply|replace, unless: --dry-run, reaches: [deploy] }
- {
    run: kubectl delete|drain,
    unless: --dry-run,
    reaches: [host],
    why: "removes resources that the other agents may be using",
    instead: *report,
  }
- { run: kubectl rollout restart|undo, reaches: [deploy] }
- { run: helm install|upgrade|uninstall|rollback, unless: --dry-run, reaches: [deploy] }
- { run: aws s3 sync, unless: --dryrun, matching: " s3://\\S+( --\\S+( [^- ]\\S*)?)*$", reaches: [deploy] }
- { run: aws cloudformation|lambda deploy|update-function-code, reaches: [deploy] }
- { run: eas submit|update, reaches: [deploy] }
- { run: mvn|mvnw deploy, reaches: [deploy] }
