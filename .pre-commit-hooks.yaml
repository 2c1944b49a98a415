- id: lint-briefs
  name: lint-briefs
  description: Find where the agents of a dispatch manifest would collide.
  entry: lint-briefs check
  language: node
  files: '(^|[/.])dispatch\.(md|ya?ml|json)$'
  exclude: '^\.github/workflows/'
  require_serial: true
