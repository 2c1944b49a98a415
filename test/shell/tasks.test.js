import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyseCommand, memoryRepo } from '../../dist/index.js';

const effectsOf = (command, files) =>
  analyseCommand(command, { view: memoryRepo({ 'src/a.go': '', 'web/a.ts': '', 'deps.lock': '', ...files }) });

/** The paths that a command writes, with `?` for an unknown program. */
const outcome = (command, files) =>
  effectsOf(command, files)
    .map(({ kind, target }) =>
      kind === 'write' ? (target?.path.replace(/^\/repo\/?/, '') ?? 'unknown') || '.' : kind === 'opaque' ? '?' : kind,
    )
    .join(' ');

const MAKE = {
  Makefile: `# The tools.
include tools.mk
-include absent.mk
OUT ?= out
FILES := $(shell find src -name '*.go')
EARLY := $(OUT)/early
LIST = one
LIST += two # and no more
ifdef FIX
  FLAGS = --write
endif
define canned
hidden:
\trm hidden
endef
.PHONY: all fmt web
all: left right
left right: shared
\t@rm $@
shared: ; -rm shared
fmt:
\t$(GOFMT) -w $(FILES)
clean:
\trm \${OUT} $(EARLY) \\
\t  $(LIST)
lines:
\tcd web && rm a

\tfor f in b; do rm $$f; done
web:
\t$(MAKE) -C web
install: deps.lock
deps.lock: shared
\trm deps.lock
branches:
ifeq ($(OS),Linux)
\trm linux
else
\trm other
endif
lint:
\tprettier $(FLAGS) .
gaps:
\trm src/$(NOPE) '$(patsubst a,b,c)'
\trm src/$$NOPE
\tcd $(NOPE) && rm a
either:
\tif [ -n "$(FIX)" ]; then rm a; fi
broken:
\trm a; if then
debug: OUT = debug
debug: clean
ping: pong
\t$(MAKE) ping
pong: ping
\trm pong
`,
  'tools.mk': 'GOFMT = gofmt\n',
  'other.mk': '.DEFAULT_GOAL := b\n.ONESHELL:\na:\n\trm a\nb:\n\tcd web\n\trm b\n',
  'web/makefile': 'OUT = dist\nclean:\n\trm $(OUT)\n',
};

const JUST = {
  Justfile: `import 'more.just'
out := "dist" / 'a' + ".js" # joined
files := \`find src -name '*.go'\`
mode := if os() == "linux" { "--check" } else { "--write" }
alias c := clean

first: (remove "before") && (remove out)
    @rm first

# A comment: with a colon.
clean:
    -rm {{ out }}
[windows]
clean:
    rm windows
remove path="a:b":
    rm {{path}}
many first *rest:
    rm {{first}} {{rest}}
fmt:
    gofmt -w {{files}}
lint:
    prettier {{mode}} .
script:
    #!/usr/bin/env bash
    cd web
    rm a
python:
    #!/usr/bin/env python3
    rm = 1
either mode:
    case {{mode}} in fix) rm a;; esac
[no-cd]
here:
    rm a
[working-directory: 'web']
there $name:
    rm $name
[positional-arguments]
pass *args:
    rm "$@"
`,
  'more.just': 'imported:\n  rm imported\n',
};

const MISE = {
  'mise.toml': `[vars]
out = "dist"
[tasks]
short = "rm short"
list = ["rm one", { task = "short" }, "rm two"]
"lint:a" = "rm a"
"lint:b".run = "rm b"
[tasks.fmt]
alias = "f"
run = "gofmt -w ."
[tasks.lint]
depends = ["lint:*", "lint:a"]
depends_post = "short extra"
[tasks.web]
dir = "{{config_root}}/web"
run = "rm {{vars.out}}"
[tasks.gap]
run = "rm src/{{arg(name='file')}}"
[tasks.either]
run = 'if [ "$usage_fix" ]; then rm a; fi'
[tasks.python]
run = "#!/usr/bin/env python\\nrm = 1"
`,
  'mise-tasks/db/_default': '#!/bin/sh\n#MISE depends=["db:reset"]\nrm "$@"\n',
  'mise-tasks/db/reset.sh': '#!/bin/bash\ncd "$(dirname "$0")/../../web"\nrm db\n',
  'src/.config/mise.toml': 'tasks.short = "rm nearer"',
};

const TASK = {
  'Taskfile.yml': `version: 3
includes:
  web: { taskfile: ./web, dir: ./web, aliases: [w], vars: { NAME: given } }
  remote: https://example.com/Taskfile.yml
vars:
  OUT: dist
  FILES: { sh: "find src -name '*.go'" }
tasks:
  default: rm default
  list: [rm one, cmd: rm two, defer: rm three]
  fmt: { aliases: [f], cmd: 'gofmt -w {{.FILES}}' }
  remove: 'rm {{.FILE | default "none"}} {{.CLI_ARGS}}'
  all:
    deps: [default, default]
    dir: src
    cmds:
      - rm {{.OUT}}
      - { task: remove, vars: { FILE: '{{.OUT}}/x' } }
  lint: 'prettier {{if .FIX}} --write {{end}} .'
  either: if [ "{{.FIX}}" ]; then rm a; fi
  gap: rm src/{{.NOPE}}
  install: { status: [test -f deps.lock], cmds: [rm deps.lock] }
`,
  'web/Taskfile.yaml': "tasks:\n  default: { deps: [clean, ':default'] }\n  clean: rm {{.NAME}}\n",
};

describe.each([
  [
    'make',
    MAKE,
    [
      ['make', 'shared left right'],
      ['gmake -j 4 right left', 'shared right left'],
      ['make fmt', 'src/**/*.go'],
      ['make clean', 'out out/early one two'],
      ['make clean OUT=x LIST=', 'x x/early'],
      ['OUT=x make clean', 'x x/early one two'],
      ['make debug', 'debug out/early one two'],
      ['make lines', 'web/a b'],
      ['make web', 'web/dist'],
      ['make web OUT=x', 'web/x'],
      ['make -C web clean', 'web/dist'],
      ['make -f other.mk', 'web/b'],
      ['make install', 'shared ?'],
      ['make branches', 'linux other'],
      ['make lint', '?'],
      ['make lint FLAGS=--write', '.'],
      ['make gaps', '? ? ? ?'],
      ['make either', '?'],
      ['make broken', '?'],
      ['make hidden', '?'],
      ['make ping', 'pong ?'],
      ['make -C src', '?'],
      ['make -C "$X"', '?'],
      ['make -sn fmt', ''],
    ],
  ],
  [
    'just',
    JUST,
    [
      ['just', 'before first dist/a.js'],
      ['cd web && just c', 'dist/a.js'],
      ['just out=x clean', 'x'],
      ['just remove', 'a:b'],
      ['just remove x imported', 'x imported'],
      ['just remove $(git diff --name-only)', '?'],
      ['just many a b clean', 'a b clean'],
      ['just many', '?'],
      ['just fmt', 'src/**/*.go'],
      ['just lint', '?'],
      ['just script', 'web/a'],
      ['just either check', '?'],
      ['just python', '?'],
      ['cd src && just here', 'src/a'],
      ['just there b', 'web/b'],
      ['just pass a b', 'a b'],
      ['just -f more.just -d web', 'web/imported'],
      ['just clean absent', '?'],
      ['just --fmt', '?'],
      ['just --list', ''],
      ['just -n clean', ''],
    ],
  ],
  [
    'mise',
    MISE,
    [
      ['mise run fmt', '.'],
      ['cd web && mise f', '.'],
      ['mise fmt', '?'],
      ['mise r list -- x', 'one short two x'],
      ['mise tasks run short x ::: web', 'short x web/dist'],
      ['mise run lint', 'a b short extra'],
      ['mise -C src run short', 'src/nearer'],
      ['mise run db x', 'web/db x'],
      ['mise run gap', '?'],
      ['mise run either', '?'],
      ['mise run python', '?'],
      ['mise run absent', '?'],
      ['mise exec -- rm a', 'a'],
      ['mise run -n fmt', ''],
      ['mise tasks', ''],
    ],
  ],
  [
    'task',
    TASK,
    [
      ['task', 'default'],
      ['cd src && go-task list', 'one two three'],
      ['task f', 'src/**/*.go'],
      ['task remove -- a b', 'none a b'],
      ['task all', 'default src/dist dist/x'],
      ['task all OUT=y', 'default src/y y/x'],
      ['task web', 'web/given default'],
      ['task w:clean', 'web/given'],
      ['task -d web clean NAME=n', 'web/n'],
      ['task lint', '?'],
      ['task either', '?'],
      ['task gap', '?'],
      ['task install', '?'],
      ['task remote:x', '?'],
      ['task --list', ''],
      ['task --dry all', ''],
    ],
  ],
])('%s', (_, files, cases) => {
  test.each(cases)('`%s` writes “%s”', (command, expected) => expect(outcome(command, files)).toBe(expected));

  test('a damaged file never throws, nor yields a write to an unknown path', () => {
    const pieces = ['$(', ')', '{{', '}}', '\n', '\t', ':', '"', "'", '[', '\\', '=', '#', 'null', '__proto__'];
    const noise = fc.oneof(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 }), fc.string());
    const damage = [fc.constantFrom(...Object.keys(files)), fc.nat(), fc.constantFrom(0, 1, 9, Infinity), noise];
    const property = fc.property(fc.constantFrom(...cases), ...damage, ([command], file, n, cut, text) => {
      const at = n % files[file].length;
      const damaged = files[file].slice(0, at) + text + files[file].slice(at + cut);
      expect(outcome(command, { ...files, [file]: damaged })).not.toMatch(/unknown|unparsed|…/);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

const chain = (length, line) => Array.from({ length }, (_, n) => line(n)).join('\n');

test.each([
  ['TOML that does not parse', 'mise run a', { 'mise.toml': '[tasks.a' }],
  ['YAML that does not parse', 'task a', { 'Taskfile.yml': 'tasks: [a' }],
  ['a makefile that includes itself', 'make', { Makefile: 'include Makefile Makefile' }],
  ['a justfile that imports itself', 'just', { justfile: "import 'justfile'" }],
  ['a Taskfile that includes itself', 'task', { 'Taskfile.yml': 'includes: { a: ., b: . }' }],
  ['variables that double', 'make', { Makefile: `${chain(60, (n) => `V${n} = $(V${n + 1})$(V${n + 1})`)}\na: $(V0)` }],
  ['calls that multiply', 'make', { Makefile: `a:\n${chain(9, (n) => `\t$(MAKE) N=$(N)${n}`)}` }],
  ['a long chain', 'make', { Makefile: chain(9000, (n) => `t${n}: t${n + 1}`) }],
])('%s is an unknown program, and the next command is still read', (_, command, files) =>
  expect(outcome(`${command}; rm after`, files)).toMatch(/^(?:\? )+after$/),
);

test('the guard carries no TOML parser', () => {
  const bundle = (name) => readFileSync(new URL(`../../dist/${name}.cjs`, import.meta.url), 'latin1');
  expect(bundle('guard')).not.toContain('Invalid TOML');
  expect(bundle('toml')).toContain('Invalid TOML');
});
