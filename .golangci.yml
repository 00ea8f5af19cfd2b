version: "2"

run:
  build-tags: [e2e, bench]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # The levels of docs/architecture.md. Tests keep to them too.
      rules:
        daemon:
          files: ["${config-path}/daemon/**"]
          deny:
            - { pkg: inquest/cmd, desc: it is on a higher level }
            - { pkg: inquest/e2e, desc: it is on a higher level }
        collectors:
          files: ["${config-path}/collectors/**"]
          deny:
            - { pkg: inquest/daemon, desc: it is on a higher level }
            - { pkg: inquest/correlate, desc: it is on the same level }
            - { pkg: inquest/alerts, desc: it is on the same level }
            - { pkg: inquest/internal/store, desc: the pipeline stores the facts }
        verdict:
          files: ["${config-path}/correlate/verdict/**"]
          deny:
            - { pkg: inquest/daemon, desc: it is on a higher level }
            - { pkg: inquest/collectors, desc: it is on the same level }
            - { pkg: inquest/correlate/incident, desc: it is on the same level }
            - { pkg: inquest/alerts, desc: it is on the same level }
        incident:
          files: ["${config-path}/correlate/incident/**"]
          deny:
            - { pkg: inquest/daemon, desc: it is on a higher level }
            - { pkg: inquest/collectors, desc: it is on the same level }
            - { pkg: inquest/correlate/verdict, desc: it is on the same level }
            - { pkg: inquest/alerts, desc: it is on the same level }
        no-io:
          files: ["${config-path}/correlate/**", "!$test"]
          deny:
            - { pkg: inquest/internal/store, desc: correlate does no I/O }
            - { pkg: os, desc: correlate does no I/O }
            - { pkg: net/http, desc: correlate does no I/O }
        alerts:
          files: ["${config-path}/alerts/**"]
          deny:
            - { pkg: inquest/daemon, desc: it is on a higher level }
            - { pkg: inquest/collectors, desc: it is on the same level }
            - { pkg: inquest/correlate, desc: it is on the same level }
            - { pkg: inquest/internal/store, desc: alerts declare the interfaces that they need }
        below-the-third-level:
          files: ["${config-path}/config/**", "${config-path}/internal/**", "${config-path}/rules/**"]
          deny:
            - { pkg: inquest/daemon, desc: it is on a higher level }
            - { pkg: inquest/collectors, desc: it is on a higher level }
            - { pkg: inquest/correlate, desc: it is on a higher level }
            - { pkg: inquest/alerts, desc: it is on a higher level }
        config:
          files: ["${config-path}/config/**"]
          deny:
            - { pkg: inquest/internal/store, desc: it is on the same level }
            - { pkg: inquest/internal/scan, desc: it is on the same level }
        store:
          files: ["${config-path}/internal/store/**"]
          deny:
            - { pkg: inquest/config, desc: it is on the same level }
            - { pkg: inquest/internal/scan, desc: it is on the same level }
        scan:
          files: ["${config-path}/internal/scan/**"]
          deny:
            - { pkg: inquest/config, desc: it is on the same level }
            - { pkg: inquest/internal/store, desc: it is on the same level }
        foundations:
          files: ["${config-path}/internal/**", "${config-path}/rules/**", "!${config-path}/internal/store/**", "!${config-path}/internal/scan/**"]
          deny:
            - { pkg: inquest/config, desc: it is on a higher level }
            - { pkg: inquest/internal/store, desc: it is on a higher level }
            - { pkg: inquest/internal/scan, desc: it is on a higher level }
            - { pkg: inquest/rules, desc: it is on the same level }
  exclusions:
    presets: [std-error-handling]
    rules:
      # The newer schema of dashboards needs Grafana 12, which many sites lack.
      - { path: deploy/grafana/, linters: [staticcheck], text: "Prefer using dashboardv2" }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [inquest]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
