/** The signs that a command writes. They owe nothing to the analyser, so that they can show what it misses. */
const SIGNS = [
  /(?:^|\s)\d?>>?\s*(?!\/dev\/null)["'$\w./~]/m,
  /(?:^|[;&|(]|xargs|-exec)\s*(?:\w+ )?(?:rm|mv|cp|ln|tee|touch|chmod|dd|truncate|patch|rsync|tar|unzip|apply_patch)\s/m,
  /\b(?:sed|perl) (?:-\S+ )*-\w*i|fmt\b.* -w\b|\s(?:-delete|--write|--fix|--in-place|--?update)(?![\w-])/,
  /\bgit\s+(?:-[Cc] \S+ )*(?:add|rm|mv|checkout|switch|restore|reset|stash|clean|apply|merge|rebase|pull|cherry-pick)(?![\w-])/,
  /\b(?:make|just|task|run|cargo|go|mix) \S*(?:fmt|format|fix|generate)|\b(?:npm|pnpm|yarn|bun|uv|pip3?|go mod) (?:install|add|remove|sync|tidy)\b/,
  /\.write(?:_text)?\(|writeFile|json\.dump\(/,
];

export const looksLikeWriting = (command) => SIGNS.some((sign) => sign.test(command));
