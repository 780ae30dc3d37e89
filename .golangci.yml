version: "2"

run:
  tests: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]

  exclusions:
    warn-unused: false
    presets:
      - std-error-handling # Close, Flush, os.Remove and printing
    rules:
      # Tests and their tools may import anything.
      - path: _test\.go$|^internal/(testkit|bench)/
        linters: [depguard]

  settings:
    misspell:
      locale: UK
      mode: restricted # comments only: libraries and protocols say "color"
      ignore-rules: [analyze, center, color] # systemd-analyze, Blackboard's Grade Center, NO_COLOR
    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports point one way:
    #
    #   cmd → sshapp → command → the front ends → play, prompt → seat → game → app → wording → the services → store → rules → engine
    #
    # The compiler refuses a cycle. These rules refuse the other imports that point up.
    depguard:
      rules:
        sshapp:
          files: ["!**/cmd/**", "!**/sshapp/**"]
          deny:
            - {pkg: example.org/gridmatch/sshapp, desc: only cmd is above sshapp}
            - {pkg: charm.land/wish, desc: the SSH server is sshapp's}
            - {pkg: charm.land/ssh, desc: the SSH server is sshapp's}
        command:
          files: ["!**/cmd/**", "!**/sshapp/**", "!**/internal/command/**"]
          deny:
            - {pkg: example.org/gridmatch/internal/command, desc: only cmd and sshapp are above command}
        front-ends:
          files: ["!**/cmd/**", "!**/sshapp/**", "!**/internal/command/**", "!**/tui/**", "!**/internal/plain/**"]
          deny:
            - {pkg: example.org/gridmatch/tui, desc: a front end is above this package}
            - {pkg: example.org/gridmatch/internal/plain, desc: a front end is above this package}
            - {pkg: example.org/gridmatch/internal/webplay, desc: a front end is above this package}
        play:
          files: ["!**/internal/command/**", "!**/tui/**", "!**/internal/plain/**", "!**/internal/webplay/**"]
          deny:
            - {pkg: example.org/gridmatch/internal/play, desc: only a front end has a visit}
            - {pkg: example.org/gridmatch/internal/prompt, desc: only a front end has a prompt}
        wording:
          files:
            - "**/internal/{account,class,live,match,puzzle,query,store}/**"
            - "**/internal/{game,play,presence,seat}/**"
          deny:
            - {pkg: example.org/gridmatch/internal/wording, desc: this package returns typed results}
        services:
          files: ["**/internal/{gamelog,live,solver,store}/**"]
          deny:
            - {pkg: example.org/gridmatch/internal/account, desc: the services are above this package}
            - {pkg: example.org/gridmatch/internal/class, desc: the services are above this package}
            - {pkg: example.org/gridmatch/internal/match, desc: the services are above this package}
            - {pkg: example.org/gridmatch/internal/puzzle, desc: the services are above this package}
            - {pkg: example.org/gridmatch/internal/query, desc: the services are above this package}
        store:
          files: ["**/tui/**", "**/internal/{command,gamelog,plain,prompt,solver,web,webplay,wording}/**"]
          deny:
            - {pkg: example.org/gridmatch/internal/store, desc: this package reads through a service}
        solver:
          files: ["**/internal/store/**", "**/internal/gamelog/**"]
          deny:
            - {pkg: example.org/gridmatch/internal/solver, desc: the solver is not below this package}
        rules:
          files: ["**/internal/rules/**"]
          list-mode: lax
          allow: [example.org/gridmatch/engine, example.org/gridmatch/internal/gamelog, example.org/gridmatch/internal/crockford, example.org/gridmatch/internal/fault]
          deny:
            - {pkg: example.org/gridmatch, desc: rules is below every other package of the game}
            - {pkg: context, desc: rules does no I/O}
            - {pkg: os, desc: rules does no I/O}
            - {pkg: net, desc: rules does no I/O}

        check:
          files: ["**/internal/check/**"]
          list-mode: lax
          allow: [example.org/gridmatch/engine, example.org/gridmatch/internal/fault, example.org/gridmatch/internal/pty]
          deny:
            - {pkg: example.org/gridmatch, desc: check needs only the engine}
        engine:
          files: ["**/engine/**"]
          list-mode: strict
          allow: [cmp, errors, fmt, iter, maps, math, slices, sort, strconv, strings, unicode]
        no-game:
          files:
            - "**/{hostkeys,systemd}/**"
            - "**/internal/{admit,budget,companion,datadir,fault,metrics,qr,term}/**"
          list-mode: lax
          allow: [example.org/gridmatch/internal/budget, example.org/gridmatch/internal/companion, example.org/gridmatch/internal/datadir, example.org/gridmatch/internal/fault, example.org/gridmatch/internal/term]
          deny:
            - {pkg: example.org/gridmatch, desc: this package knows nothing of the game}
        no-sql:
          files: ["!**/internal/store/**"]
          deny:
            - {pkg: database/sql, desc: all SQL is in internal/store}
            - {pkg: modernc.org/sqlite, desc: all SQL is in internal/store}
            - {pkg: github.com/jackc/pgx, desc: all SQL is in internal/store}
            - {pkg: github.com/pressly/goose, desc: all SQL is in internal/store}
        no-ssh:
          files: ["**/tui/**", "**/internal/plain/**"]
          deny:
            - {pkg: golang.org/x/crypto/ssh, desc: a front end also runs without SSH}
