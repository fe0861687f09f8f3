name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs only on systems at least as new as the one that made it.
        system: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      # The trial takes the app's network away by a user namespace, which Ubuntu denies by default.
      - name: Allow user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run every check, then build and try the app
        if: runner.os == 'Linux'
        run: .ci/run

      - name: Install the tested versions
        if: runner.os != 'Linux'
        run: python -m pip install --constraint constraints.txt . pyinstaller
      - name: Build the app, install it, and run its self-test
        if: runner.os != 'Linux'
        run: python -m build_spec.check frozen

      - uses: actions/upload-artifact@v6
        with:
          name: TourCast-${{ runner.os }}
          path: dist/TourCast-*
          if-no-files-found: error
          compression-level: 0
