# Development servers. A port that the command gives always counts. A default counts only if the server fails when it is taken.

- { run: "*", port: --port PORT }

# These move to a free port by themselves, unless told not to.
- { run: vite|astro|ng|webpack|webpack-dev-server|wrangler, port: --port }
- { run: next|nuxt|nuxi|gatsby|docusaurus|parcel|http-server|netlify|remix|expo, port: -p --port PORT }
- { run: storybook|start-storybook|hugo, port: -p --port }
- { run: serve, port: -l -p --listen PORT }
- { run: vite preview, when: --strictPort, uses: "port:4173" }
- { run: vite build, when: --outDir, paths: none, output: --outDir, does: overwrite }
- { run: vite, when: --strictPort, uses: "port:5173" }
- { run: next start, uses: "port:3000" }

# JavaScript
- { run: json-server, port: -p --port PORT, needs: operand, uses: "port:3000" }
- { run: ng serve, uses: "port:4200" }

# Python
- { run: http.server, matching: "(?:^| )(\\d{2,5})(?: |$)", uses: "port:{n}" }
- { run: http.server, values: -d --directory -b --bind, needs: operand, does: nothing }
- { run: http.server, uses: "port:8000" }
- { run: manage.py|django-admin runserver, matching: "[ :](\\d{2,5})(?: |$)", uses: "port:{n}" }
- { run: manage.py|django-admin runserver, matching: "runserver( -\\S+)*$", uses: "port:8000" }
- { run: uvicorn, port: --port UVICORN_PORT, unless: --uds --fd, needs: operand, uses: "port:8000" }
- {
    run: gunicorn|hypercorn,
    port: -b --bind PORT,
    unless: -c --config --check-config --print-config,
    needs: operand,
    uses: "port:8000",
  }
- { run: fastapi dev|run, port: --port PORT, uses: "port:8000" }
- { run: flask run, port: -p --port FLASK_RUN_PORT, uses: "port:5000" }
- { run: mkdocs serve, port: -a --dev-addr, uses: "port:8000" }
- { run: streamlit, port: --server.port }

# Ruby, PHP, Elixir, .NET and the JVM
- { run: rails server|s, port: -p --port PORT, uses: "port:3000" }
- { run: rackup, port: -p --port, uses: "port:9292" }
- { run: puma, port: -p --port -b --bind PORT }
- { run: jekyll serve|server|s, port: -P --port, uses: "port:4000" }
- { run: php, port: -S --port }
- { run: mix phx.server, uses: "port:4000" }
- { run: dotnet, port: --urls --port ASPNETCORE_URLS PORT }
- { run: gradle|gradlew|mvn|mvnw|java, matching: "(?:server|quarkus\\.http)\\.port=(\\d{2,5})", uses: "port:{n}" }

# Databases and tunnels
- { run: redis-server|valkey-server, matching: "^(--|$)", port: --port, uses: "port:6379" }
- { run: kubectl port-forward, matching: " (\\d{2,5})(?::\\w+)?(?= |$)", uses: "port:{n}" }
