name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -e ".[dev]"
      - run: ruff check . && ruff format --check .
      - run: mypy
      - run: lint-imports

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11"]
        include:
          - {os: ubuntu-latest, python: "3.x"}  # the newest release
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      # Some tests compare files byte for byte, so Git must not change their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Run the README's test command
        run: |
          # With CI set, tests that need Golly, a browser or a font fail where it is missing.
          # These machines have only Python, like a new user's, so those tests are to skip.
          unset CI
          command=$(grep -m1 '^python3 .*pytest' README.md)
          if [ "$RUNNER_OS" = Windows ]; then
            command=${command/python3/python}
            command=${command//.venv\/bin/.venv/Scripts}
          fi
          bash -c "$command"
