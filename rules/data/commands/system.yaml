# Containers and deploys.

# Containers
- { run: docker|podman, port: PORT, values: -H --host --context }
- { run: docker|podman ps|images, does: select }
- { run: docker|podman container|image|volume|network ls|list, does: select }
- {
    run: docker|podman system|container|image|volume|network|builder|buildx prune,
    reaches: [host],
    instead: &own "Stop or remove only what you started, by its name.",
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
    instead: &project "Leave it running, and report the problem to the dispatcher.",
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
- &published {
    run: docker|podman run|create,
    matching: "(?:^| )(?:-[dit]*p|--publish)[ =]?(?:[\\d.]+:)?(\\d{2,5}):\\d",
    uses: "port:{n}",
  }
- { <<: *published, run: docker|podman container run|create }
- { run: docker|podman push, reaches: [deploy] }
- { run: docker build|buildx, when: --push, reaches: [deploy] }
- {
    run: minikube|kind|colima|supabase delete|stop,
    reaches: [host],
    why: "stops a service that the other agents may be using",
    instead: &report "Leave it, and report the problem to the dispatcher.",
  }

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
