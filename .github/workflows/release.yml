# Builds both sizes on each system, installs each as a user would, and runs its self-test.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  installers:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux app runs only on systems that are no older than the one it was built on.
          - { system: ubuntu-24.04, container: "python:3.11-bookworm" }
          - { system: windows-2025 }
          - { system: macos-15 }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"
      - uses: actions/cache@v5
        with:
          path: build/*/llama-*
          key: ${{ matrix.system }}-${{ hashFiles('packaging/pinned.txt', 'packaging/llama_libraries.py') }}

      - name: Install Qt's libraries
        if: runner.os == 'Linux'
        run: |
          apt-get update
          read -ra packages <<<"$(python -c 'import run; print(*run.QT_PACKAGES)')"
          apt-get install --yes sudo xauth xvfb "${packages[@]}"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Take in the signing certificate, if the repository has one
        if: runner.os == 'macOS' && vars.MACOS_SIGNING_IDENTITY
        env:
          IDENTITY: ${{ vars.MACOS_SIGNING_IDENTITY }}
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: bash packaging/macos/import_certificate.sh >>"$GITHUB_ENV"

      - name: Build
        run: python packaging/release.py
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ runner.os }}
          path: dist/
          compression-level: 0

      - name: Install and self-test
        run: ${{ runner.os == 'Linux' && 'xvfb-run' || '' }} python packaging/check_release.py
