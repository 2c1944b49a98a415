# Environment variables whose value, a path or a URL, names something that two agents cannot share.
resources: [CARGO_TARGET_DIR, DATABASE_URL]
