# How wording suggests a class. Signals are regular expressions over the lower-cased task, tried in order.
# In that text a file's path reads FILE, a pattern GLOB, a directory DIR, a quoted command COMMAND and other code CODE.
# {name} stands for any word of a list.
words:
  inspect: >-
    verify re-verify validate confirm check cross-check double-check spot-check review re-review audit inspect investigate analy[sz]e examine
    assess reassess evaluate compare identify find locate search grep scan read trace measure benchmark profile monitor observe summari[sz]e
    report research explore study survey inventory list count diagnose determine understand look assert reproduce proofread triage
    run re-run rerun execute perform conduct test retest re-test smoke smoke-test sanity-check walk visit
  inspection: verification validation audit review inspection investigation analysis checkpoint gate sign-?off smoke uat qa walkthrough sanity
  change: >-
    fix add update remove delete replace rename refactor implement create write rewrite change modify edit migrate convert move extend
    resolve address correct apply standardi[sz]e normali[sz]e clean patch adjust wire integrate optimi[sz]e improve bump upgrade generate
    regenerate document repair insert set configure enable disable swap drop strip eliminate consolidate unify align annotate tighten mend prune make port
  create: create write author scaffold generate draft build implement design develop define introduce produce compose bootstrap initiali[sz]e init stub
  rewrite: rewrite re-write rebuild recreate reimplement
  mechanical: >-
    replace rename update migrate convert standardi[sz]e normali[sz]e remove delete strip change switch swap fix clean bump move
    eliminate align unify apply rewrite port repoint resolve purge audit
  many: >-
    imports references usages uses occurrences instances callers consumers call.?sites importers import.paths mentions links
    violations warnings lint.errors type.errors
  kinds: >-
    files pages components modules tests services routes endpoints handlers controllers packages screens templates docs documents views
    models repositories scripts hooks styles stylesheets specs classes functions methods forms agents crates
  everywhere: codebase code.base repo repository project app application monorepo site tree workspace
  artefact: >-
    tests? suite specs? component page screen module class service script hook migration readme guide runbook docs? documentation
    workflow package crate file fixtures? skeleton scaffold(?:ing)? stubs? implementation template helper utility e2e
signals:
  - {
      op: sweep,
      when: "^(?:find|search) and replace|\\bcodemod|^{inspect} and {mechanical} (?:all|every)\\b|^(?:move|rename)\\b.*\\bupdate (?:all )?{many}",
    }
  - {
      op: sweep,
      when: "^(?:run|apply|auto-?fix)\\b(?![^.]*\\b(?:check|verify|confirm)).*(?:\\bformat(?:ting|ter)?\\b|lint:fix|--fix|--write|\\bprettier\\b|fmt\\b|\\bCODE on (?:all|every) )",
    }
  - { op: sweep, when: "^(?:re-?|auto-?)?format (?:all|every|the (?:code|whole|entire)|code)" }
  - {
      op: sweep,
      when: "^(?:run|execute)\\b.*\\b(?:fix|resolve|address|clean up) (?:all|any|every|remaining|the remaining|\\w+ (?:errors|warnings|issues)|errors|warnings|issues|violations)",
    }
  - { op: sweep, when: "^run\\b.*\\bto (?:normali[sz]e|rename|migrate|convert|update|rewrite) .*\\b{kinds}" }
  - {
      op: read-only,
      when: "^{inspect}\\b(?!-| (?:file|suite|case|helper|fixture)s?\\b)",
      unless: &alsoChanges "(?:\\band|\\bthen|[.;:+—&]|\\n\\W*|, then) ?(?<!not )(?<!n't )(?:then )?{change} (?!nothing|no )(?!(?:the |your |any |a )?(?:findings|results?|report|summary|notes))",
    }
  - {
      op: read-only,
      when: "^(?:manual|performance|smoke|load|accessibility) test\\w*: {inspect}\\b",
      unless: *alsoChanges,
    }
  - {
      op: read-only,
      when: "^(?:ensure|make sure) .*\\b(?:pass(?:es)?|green|succeeds?|works?)\\b",
      unless: *alsoChanges,
    }
  - {
      op: read-only,
      when: "^(?!{change}\\b|{create}\\b)(?:[\\w/-]+ ){0,5}(?:{inspection}|tests?(?=:)|testing|checks?)\\b(?! (?:tests?|logic|for|schema|rules?|component|service|module|page|script|middleware)\\b)",
      unless: "{change} |\\b(?:unit|contract|integration|e2e) tests?",
    }
  - {
      op: targeted,
      when: "\\b(?:in|throughout|across|within|from) (?:this|the|that|the whole|the entire) (?:file|function|class|component|module|method)\\b",
      unless: "^{create}\\b",
    }
  - {
      op: sweep,
      when: "\\b(?:across|throughout) (?:the |our )?(?:whole |entire |all |every |\\d+ )|\\b(?:across|throughout) (?:the |our )?(?:\\w+ ){0,4}(?:{everywhere}|{kinds}|DIR|GLOB)|\\beverywhere\\b|\\bglobally\\b|\\b{everywhere}-wide|^global \\w+ (?:cleanup|rename|replace)|\\bsweep\\b",
      unless: &oneFile "^{create}\\b|^(?!move|rename)(?!.*FILE.*FILE).*\\b(?:in|to|from|of) FILE",
    }
  - {
      op: sweep,
      when: "\\b{mechanical} (?:up )?(?:(?:all |any |every |remaining )+(?:\\S+ ){0,4}|(?:the |unused |existing |stale |old )*(?:\\S+ )?)(?:cross-)?{many}\\b",
      unless: "^{create}\\b|^(?!move|rename)(?!.*FILE.*FILE).*\\b(?:in|to|from|of) FILE|^\\w+ FILE(?! ?(?:→|->|to))",
    }
  - { op: targeted, when: "^\\w+ all .* (?:in|from) (?:the )?NAME\\W*$" }
  - {
      op: sweep,
      when: "^(?:{mechanical}|add|use|ensure|wrap|mark|annotate) (?:up )?(?:all|every|each|(?:the |any )?remaining|(?:the )?\\d\\d+) ",
      unless: *oneFile,
    }
  - {
      op: sweep,
      when: "\\b(?:to|in|on|from|for|of) (?:all|every|each) (?:\\S+ ){0,4}(?:\\w+s|file|page|component|module|route|test|GLOB)\\b",
      unless: "^{create}\\b|^(?!.*FILE.*FILE).*FILE",
    }
  - {
      op: sweep,
      when: "^{mechanical}\\b.*(?:\\bGLOB|\\b\\d+\\+? (?:\\w+ )?files\\b|\\b(?:in|under) DIR|\\bin (?:\\S+ ){0,3}(?:files|documentation)\\b)",
      unless: *oneFile,
    }
  - {
      op: sweep,
      when: "^(?:rename|standardi[sz]e|normali[sz]e|reformat)\\b",
      unless: "FILE|\\bin (?:the )?(?:NAME|CODE)",
    }
  - {
      op: sweep,
      when: "^(?:replace|convert|migrate|update) (?:\\S+ ){0,2}(?:hard-?coded|inline|existing|legacy|deprecated|raw|direct) (?:\\S+ ){0,2}\\w+s\\b|^(?:convert|migrate|update) (?:\\w+ )?{kinds} to\\b|^replace (?:\\S+ )?values with",
      unless: "FILE|\\b(?:in|from) (?:the )?(?:NAME|CODE)",
    }
  - {
      op: targeted,
      when: "^(?:implement|define|write|create|{rewrite})\\b.*(?:FILE:\\w|\\b(?:in|into|to) (?:the )?existing\\b)|^(?:implement|define)\\b(?![^.]*\\b(?:{artefact}|endpoint)\\b)(?:.*\\b(?:in|on|to) (?:NAME|CODE)|.*\\b(?:method|logic|handling|validation|function|flag|support)\\b)",
    }
  - { op: authoring, when: "^(?:\\S+ — )?{rewrite}\\b", whole: true }
  - { op: authoring, when: "^{create}\\b|^set ?up\\b|\\bfrom scratch\\b|创建|新建" }
  - {
      op: authoring,
      when: "^add (?:a new|new) (?:\\S+ ){0,4}{artefact}\\b|^add FILE|^add (?:an? )?(?:\\S+ ){0,4}(?:{artefact}) FILE|^add (?:\\S+ ){0,4}(?:tests?|suite|runbook|guide|migration|workflow)\\b(?!.* to | function| state)|^add an? (?:\\S+ ){0,4}{artefact}\\b(?!.* (?:to|in|into|on) )",
    }
  - { op: targeted, when: "^{change}\\b|\\blines? \\d+" }
  - { op: authoring, when: "^(?:contract|integration|unit|e2e) tests?\\b" }
  - {
      op: authoring,
      when: "^(?:\\S+ ){0,4}{artefact}\\b(?! (?:in|to) (?:NAME|CODE))",
      unless: "^\\w+(?:ate|ize|ise|ify|ose|end|ance|ract|ount|ire|ister|rap|andle)\\b",
    }
