# File utilities, in-place editors, and the commands that wrap or feed others.

- {
    run: rm|trash,
    matching: "Library/Developer/Xcode/DerivedData(/[^/ ]*)?/?( |$)",
    reaches: [host],
    why: "removes the build output that other agents are using",
    instead: "Give the build a `-derivedDataPath` of its own.",
    does: delete,
  }
- { run: rm|unlink|rimraf|trash|trash-put|del-cli, does: delete }
- { run: shred, values: -n -s, does: delete }
- { run: cp|ln|install|rsync|scp, values: -t --target-directory -S --suffix }
- { run: install, values: -m -o -g, when: -d, does: nothing }
- { run: rsync, values: -e --exclude --include --filter --exclude-from, when: -n --dry-run --list-only, does: nothing }
- { run: rsync, when: --remove-source-files, does: move }
- { run: scp, values: -P -i -o }
- { run: rsync|scp, matching: "(^| )(\\.|\\./|dist\\S*|build\\S*) [\\w.@-]{2,}:\\S*$", reaches: [deploy] }
- { run: cp|ln|install|rsync|scp|ditto, does: copy }
- { run: mv, values: -t --target-directory -S --suffix, does: move }
- { run: touch, values: -d -r -t, does: append }
- { run: truncate, values: -s --size -r, does: overwrite }
- { run: chmod|chown|chgrp, matching: "(^| )-[rwx]+ ", does: edit }
- { run: chmod|chown|chgrp, script: --reference, does: edit }
- { run: tee|sponge, when: -a --append, does: append }
- { run: tee|sponge, does: overwrite }
- { run: dd, paths: none, output: of, does: overwrite }
- { run: rename, unless: -n --dry-run, script: -e -E, paths: existing, does: edit }
- { run: patch, values: -p -d -F -z, when: --dry-run -C --check, does: nothing }
- { run: patch, values: -i --input, needs: operand, paths: first, does: edit }
- {
    run: patch,
    paths: none,
    output: -i --input,
    does: patch,
    why: "applies a patch that may change anyone’s files",
    instead: "Edit your own files directly.",
  }
- { run: apply_patch|applypatch, paths: none, does: patch }

# In-place editors
- {
    run: sed|gsed,
    values: -e -f --expression --file -l,
    when: -i -I --in-place,
    script: -e -f --expression --file,
    does: edit,
  }
- { run: perl|ruby, values: -e -E -M -m -I -r, when: -i, script: -e -E, does: edit }
- { run: awk|gawk, values: -i -f -v -F, matching: "(-i ?|--include[= ])inplace", script: -f, does: edit }
- { run: sd, values: -f -n, unless: -p --preview, script: "", paths: existing, does: edit }
- { run: yq, when: -i --inplace --in-place, paths: last, does: edit }
- { run: ed|ex|vi|vim|nvim|nano, values: -c -u --cmd, unless: -R, paths: existing, does: edit }
- { run: dos2unix|unix2dos, does: edit }
- { run: sort, values: -k -t -S, when: -o --output, paths: none, output: -o --output, does: overwrite }

# Archives and downloads
- { run: tar, values: -f --file -C --directory --exclude }
- {
    run: tar,
    matching: "^(-?[a-z]*x[a-z]*( |$)|.*--extract|.* -x)",
    paths: none,
    output: -C --directory,
    otherwise: .,
    does: overwrite,
  }
- { run: tar, when: -c --create, paths: none, output: -f --file, does: overwrite }
- { run: tar, matching: "^[a-z]*c[a-z]* ", script: "", paths: first, does: overwrite }
- { run: unzip, unless: -l -t -p -v -Z, paths: none, output: -d, otherwise: ., does: overwrite }
- { run: zip, paths: first, does: overwrite }
- { run: gzip|gunzip|bzip2|xz, unless: -c --stdout -l -t, does: edit }
- { run: curl, values: -X -H -d -u -w -m -A -e -b -F -T, paths: none, output: -o --output, does: overwrite }
- { run: wget, paths: none, output: -O --output-document -P, does: overwrite }

# Compilers, generators and dumps that are told where to write
- { run: tsc|tsgo, unless: --noEmit, paths: none, output: --outDir --outFile --declarationDir, does: overwrite }
- { run: esbuild|tsup|babel|swc, paths: none, output: --outfile --outdir --out-dir --out-file, does: overwrite }
- { run: go build, paths: none, output: -o, does: overwrite }
- {
    run: cc|gcc|g++|clang|clang++|rustc|pandoc|openapi-typescript|tailwindcss|postcss|mmdc|dot|terser,
    paths: none,
    output: -o --output,
    does: overwrite,
  }
- { run: pg_dump|pg_dumpall, paths: none, output: -f --file, does: overwrite }
- { run: mysqldump, paths: none, output: -r --result-file, does: overwrite }
- { run: protoc, paths: none, output: --go_out --python_out --ts_out --js_out --java_out, does: append }

# Commands whose output bounds what `xargs` or a loop is given
- { run: grep|egrep|fgrep|rg|ag, values: -e -f -A -B -C -m -g --glob -t --type --include --exclude --exclude-dir }
- { run: rg, when: --files, otherwise: ., include: -g --glob, does: list }
- {
    run: grep|egrep|fgrep|rg|ag,
    when: -l -L --files-with-matches --files-without-match,
    script: -e -f,
    otherwise: .,
    include: --include -g --glob,
    does: list,
  }
- { run: ls, otherwise: ., does: list }
- { run: sed|gsed, unless: -n, script: -e -f, does: filter }
- { run: grep|egrep|fgrep|rg|ag|sed|gsed|awk|gawk, script: -e -f, does: excerpt }
- { run: head|tail, values: -n -c, does: excerpt }
- { run: cut|tr|uniq, paths: none, does: filter }
- { run: cat|nl|sort|tac|less|bat, does: filter }

# Programs that change no file. One that is running cannot be the writer of a change.
- {
    run: "true|false|:|test|[|sleep|wait|exit|return|set|unset|export|local|shift|umask|type|which|whereis",
    does: nothing,
  }
- { run: wc|diff|cmp|comm|stat|file|du|df|tree|readlink|jq|column|paste|seq|od|hexdump|strings, does: nothing }
- { run: date|whoami|id|uname|hostname|printenv|mkdir|rmdir|md5sum|shasum|sha1sum|sha256sum, does: nothing }

# Wrappers. An unknown program in front of a known one is taken for one too, unless that one's name is a `word`.
- {
    run: install|patch|rename|time|watch|test|sort|zip|unzip|touch|truncate|trash|del|kill|ex|ed|next|standard|service|shutdown|halt|reboot|command|exec|env|set|unset|local|export|type|file|diff|tree|wait|date|id|stat|dot|np|vc|sg|sd|fd|bundle|codemod|task|read|eval|trap|parallel|kind|fly|sam|mix|ls|cat|head|tail|ps|cd|echo|shift|return|exit|source|.|console|gc|java|php|serve|copy|move|erase|ren|dir|where|select|write|start|air|pod|buf|migrate|stack|atlas|goose|pint|rector|ninja|meson|swift|cap|virtualenv|venv|cmd,
    word: true,
  }
- { run: ssh|mosh|man|tldr|info|whatis|apropos|help|hash, does: nothing }
- { run: command, when: -v -V, paths: none, matching: "^-[vV]", does: nothing }
- { run: env, values: -u --unset, chdir: -C --chdir, does: wrap }
- { run: sudo|doas, values: -u -g -h -p -U, chdir: -D --chdir, does: wrap }
- {
    run: command|builtin|exec|nohup|setsid|cross-env|caffeinate|unbuffer|chronic|xvfb-run|busybox|shx|corepack,
    does: wrap,
  }
- { run: time, values: -f -o, does: wrap }
- { run: nice|ionice|watch, values: -n -c --interval, does: wrap }
- { run: stdbuf, values: -i -o -e, does: wrap }
- { run: timeout|gtimeout, values: -s --signal -k --kill-after, skip: 1, does: wrap }
- { run: flock|taskset, values: -w -E, skip: 1, does: wrap }
- { run: dotenv|env-cmd, values: -e -f -v, does: wrap }
- { run: npx|pnpx|bunx, values: -p --package, does: wrap }
- { run: uvx, values: --from --with --python -p, does: wrap }
- {
    run: uv run,
    values: --with --python -p --extra --group --project --package --env-file,
    chdir: --directory,
    does: wrap,
  }
- { run: uv tool run, values: --from --with, does: wrap }
- { run: pipx run, values: --spec --python, does: wrap }
- { run: poetry|pipenv|pdm|hatch|rye|pixi run, does: wrap }
- { run: conda|mamba|micromamba run, values: -n -p --name --prefix, chdir: --cwd, does: wrap }
- { run: mise exec|x, matching: " [\\w-]+@\\S+ -- ", skip: 1, does: wrap }
- { run: bundle|mise|asdf exec|x, does: wrap }
- { run: python|py, values: -W -X -c, when: -m, does: wrap }
- { run: python|py, matching: "^\\S*manage\\.py ", does: wrap }
- { run: ruby, matching: "^\\S*bin/(rails|rake|bundle) ", does: wrap }
- {
    run: node|php,
    matching: "^(\\S*node_modules/\\.bin/|\\S*artisan |\\S*(vendor/bin/|bin/console |composer\\.phar )|.*lint-briefs(\\.cjs)? )",
    does: wrap,
  }
