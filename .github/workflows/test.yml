# Lints and tests each push on the three systems, through run.py as a contributor would.
name: Test

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Python that we support, the newest, and one between.
        include:
          - { system: ubuntu-24.04, python: "3.11" }
          - { system: windows-2025, python: "3.13" }
          - { system: macos-15, python: "3.14" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      # Named as many users' folders are. llama.cpp is not cached, since it fits one processor.
      CNSTUDIO_MODELS: ~/Zoë 字/models
    steps:
      - name: Keep each file's line endings
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/cache@v5
        with:
          path: ${{ env.CNSTUDIO_MODELS }}
          key: models-${{ matrix.system }}-${{ hashFiles('models/catalogue.toml', 'cnstudio/inference/*_export.py') }}

      - name: Lint
        id: lint
        run: python run.py lint
      - name: Test
        if: ${{ !cancelled() && steps.lint.outcome != 'skipped' }}
        run: python run.py test
