name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - run: cargo test --locked
      - run: cargo build --locked --release
      - name: The program needs no Visual C++ runtime
        shell: bash
        run: if grep -qia 'vcruntime140\.dll' <(llvm-objdump -p target/release/gpumend.exe); then exit 1; fi
