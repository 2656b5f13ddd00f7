name: Wheels

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, since a wheel needs the glibc that it was built with.
        os: [ubuntu-22.04, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the tools and the CPU-only torch
        run: |
          rustup update stable
          pip install 'maturin>=1.9,<2'
          pip install 'torch==2.13.*' --index-url https://download.pytorch.org/whl/cpu
      - run: maturin build --release --locked --out dist
      - if: runner.os == 'Linux'
        run: maturin sdist --out dist
      - name: Run the six tasks from the installed wheel
        run: |
          pip install dist/*.whl
          for order in before after never; do python tests/smoke.py "$order"; done
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist
