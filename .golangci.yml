version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      # What each folder may import of ours, from the bottom up. Tests may import anything.
      rules:
        internal:
          files: ["${config-path}/internal/**", "!$test"]
          list-mode: lax
          deny: &core
            - { pkg: topolens/, desc: "see the table in docs/architecture.md" }
            - { pkg: os, desc: "the core has no files, clock, network or DOM" }
            - { pkg: time, desc: "the core has no files, clock, network or DOM" }
            - { pkg: net/http, desc: "the core has no files, clock, network or DOM" }
            - { pkg: syscall, desc: "the core has no files, clock, network or DOM" }
        topology:
          files: ["${config-path}/topology/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal]
          deny: *core
        describe:
          files: ["${config-path}/describe/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology]
          deny: *core
        finding:
          files: ["${config-path}/finding/**", "!$test"]
          list-mode: lax
          allow: [topolens/topology]
          deny: *core
        render:
          files: ["${config-path}/render/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/render]
          deny: *core
        analyzer:
          files: ["${config-path}/analyzer/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/finding, topolens/analyzer]
          deny: *core
        provision:
          files: ["${config-path}/provision/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/analyzer]
          deny: *core
        workspace:
          files: ["${config-path}/workspace/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/describe, topolens/analyzer$, topolens/provision]
          deny: *core
        catalogue:
          files: ["${config-path}/catalogue/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/workspace]
          deny: *core
        input:
          files: ["${config-path}/input/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/describe, topolens/finding, topolens/analyzer$, topolens/provision, topolens/workspace, topolens/input]
          deny: *core
        grapher:
          files: ["${config-path}/grapher/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/analyzer$, topolens/input/graphdata]
          deny: *core
        upgrade:
          files: ["${config-path}/upgrade/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/finding, topolens/analyzer, topolens/provision, topolens/workspace]
          deny: *core
        system:
          files: ["${config-path}/system/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/finding, topolens/analyzer, topolens/workspace]
          deny: *core
        running:
          files: ["${config-path}/running/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/describe, topolens/finding, topolens/analyzer, topolens/provision, topolens/workspace, topolens/input]
          deny: *core
        gate:
          files: ["${config-path}/gate/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/finding, topolens/describe, topolens/analyzer, topolens/workspace, topolens/input, topolens/upgrade, topolens/system]
          deny: *core
        view:
          files: ["${config-path}/view/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/analyzer$, topolens/upgrade, topolens/system, topolens/running, topolens/render, topolens/view]
          deny: *core
        report:
          files: ["${config-path}/report/**", "!$test"]
          list-mode: lax
          allow: [topolens/internal, topolens/topology, topolens/describe, topolens/finding, topolens/analyzer, topolens/provision, topolens/workspace, topolens/input, topolens/grapher, topolens/upgrade, topolens/system, topolens/running, topolens/gate, topolens/render, topolens/view, topolens/report]
          deny: *core
        shells:
          files: ["${config-path}/cmd/**", "${config-path}/wasm/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: topolens/testkit/fixture, desc: "it is for tests" }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [topolens]
