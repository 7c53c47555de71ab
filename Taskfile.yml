version: "3"

tasks:
  default:
    cmd: task --list
    silent: true

  serve:
    desc: Run the server; flags go after --
    cmd: go run ./cmd/exp serve {{.CLI_ARGS}}

  test:
    desc: Run the tests
    cmd: go test ./... {{.CLI_ARGS}}

  test:arm:
    desc: Run the models' and the plans' tests for arm64 (needs qemu-user)
    env: { GOARCH: arm64 }
    cmd: go test -short -timeout 2h -exec qemu-aarch64 ./models/... ./experiment/... {{.CLI_ARGS}}

  test:windows:
    desc: Run the commands', storage's and server's tests for Windows (needs wine, wine64 and binutils-mingw-w64-x86-64)
    env: { GOOS: windows, WINEPREFIX: "{{.ROOT_DIR}}/dist/wine", WINEDEBUG: -all }
    cmds:
      - mkdir -p dist && wine wineboot --init
      # Go needs ProcessPrng, which Wine before 8.15 has only under an older name.
      - echo "EXPORTS ProcessPrng = advapi32.SystemFunction036" > dist/wine/random.def
      - x86_64-w64-mingw32-ld --shared -e 0 -o dist/wine/drive_c/windows/system32/bcryptprimitives.dll dist/wine/random.def
      - go test -short -timeout 1h -exec wine -tags wine -ldflags=-checklinkname=0 ./cmd/exp ./sqlite ./web ./web/pilot {{.CLI_ARGS}}

  lint:
    desc: Lint the Go, JavaScript and Python (needs golangci-lint, npm, flake8 and mypy)
    cmds:
      - golangci-lint run ./...
      - npm ci --no-audit --no-fund
      - npm run check
      - cd models/internal/bench/baseline && flake8 && mypy .

  ci:
    desc: Install what is needed, and run every check
    cmd: bash .ci/run

  generate:
    desc: Rewrite the templates' Go, the vector kernels and the docs' tables
    cmds:
      - go tool templ generate
      - go generate ./...
      - go test ./experiment ./experiment/export ./models -run Docs -update

  fuzz:
    desc: Fuzz each reader for TIME (default 30s)
    vars:
      TARGETS: |
        ./experiment -fuzz FuzzParseStudy
        ./experiment/custom -fuzz FuzzSheet
        ./experiment/upload -fuzz FuzzCheck
        ./experiment/table -fuzz FuzzRead
        ./experiment/table/sheet -fuzz FuzzReader
        ./experiment/table/sheet -fuzz FuzzWorkbook
        ./models/modelfile -fuzz FuzzFile
        ./web -fuzz FuzzEnter
        ./web -fuzz FuzzSync
    cmds:
      - for: { var: TARGETS, split: "\n" }
        cmd: '{{if .ITEM}}go test {{.ITEM}} -run "^$" -fuzztime {{.TIME | default "30s"}} -fuzzminimizetime 10x{{end}}'

  sheets:
    desc: Draw contact sheets of the pictures in dist/sheets
    cmd: go run ./static/stimuli/internal/sheets dist/sheets

  release:
    desc: Build the archives of VERSION for every platform in dist
    requires:
      vars: [VERSION]
    cmd: go run ./cmd/exp/internal/release -version {{shellQuote .VERSION}} {{.CLI_ARGS}}

  calibrate:
    desc: Check the intervals of hierarchical fits on simulated cohorts
    cmd: go run ./models/internal/calibrate {{.CLI_ARGS}}

  bench:
    desc: Run every benchmark, on idle cores; PYTHON runs the baselines
    cmds:
      - task: bench:fit
      - task: bench:serve
      - task: bench:export
      - task: bench:features
      - task: bench:timing

  bench:fit:
    desc: Time fitting, against the baselines if PYTHON is given
    cmd: go run ./models/internal/bench -python {{.PYTHON | default "" | shellQuote}} {{.CLI_ARGS}}

  bench:serve:
    desc: Time the server under crowds, overload and a large database (Linux)
    cmd: go run ./web/internal/bench {{.CLI_ARGS}}

  bench:export:
    desc: Time each export format on 3 million trials (Linux)
    cmd: go test ./cmd/exp -run "^$" -bench Export -benchtime 1x -timeout 30m

  bench:features:
    desc: Time the editor, runs, Prolific's pages and model files at a usual size and at ten times that
    cmd: go test -p 1 ./web/design ./web/internal/peopletest ./cmd/exp -run "^$" -bench Feature -benchtime 3x -benchmem

  bench:timing:
    desc: Measure the player's timing beside jsPsych and lab.js (needs Chromium and npm)
    cmd: go test ./web/internal/timing -run "^$" -bench Timing -benchtime 1x -timeout 30m
