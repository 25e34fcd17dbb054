name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          check-latest: true
          cache: npm
      - if: runner.os == 'Linux'
        name: Install what the optional features use
        # Ubuntu denies bubblewrap the user namespaces that it needs.
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends bubblewrap ffmpeg fonts-noto-cjk
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm test && npm run test:long
        shell: bash
        env:
          # Under CI a test whose program is missing fails. Only Linux has them all.
          CI: ${{ runner.os == 'Linux' && 'true' || '' }}
      - if: runner.os == 'Linux'
        name: Install from a tarball, a git URL and a clone
        run: npm run test:release -- ${{ matrix.node < 24 && 'install' || '' }}
      - if: runner.os == 'Linux' && matrix.node == 20
        name: Test with nothing but Node
        run: CI= .ci/without-optional npm test

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm run build
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run docs -- --check
      - run: npm run soak

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - run: docker compose -f deploy/compose.yaml up --build --detach baibao
      - name: It serves the panel and runs a tool
        run: |
          curl --fail --retry 30 --retry-delay 1 --retry-all-errors --output /dev/null http://127.0.0.1:7280/
          docker compose -f deploy/compose.yaml exec -T baibao baibao call get_login_info
