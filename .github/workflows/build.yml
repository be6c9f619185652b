name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - name: Build
        run: |
          cargo install --locked --features full --path . --root dist --no-track
          dist/bin/maquette check sample:outpost
          python packaging/notices.py > dist/THIRD-PARTY-NOTICES
          cp -r README.md LICENSE-* docs dist
      - name: Package for Debian
        if: runner.os == 'Linux'
        run: cp "$(packaging/deb)" dist
      - uses: actions/upload-artifact@v4
        with:
          name: maquette-${{ runner.os }}
          path: dist
