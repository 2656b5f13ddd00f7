name: Packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheel-and-jar:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, macos-26-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
      MAVEN_VERSION: "3.10.3"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - uses: actions/setup-java@v5
        with:
          distribution: zulu
          java-version: "25"
      - name: Install Rust, maturin and Maven
        run: |
          rustup toolchain install 1.100 --profile minimal
          rustup default 1.100
          pip install 'maturin>=1.17,<2'
          mvn --batch-mode --quiet --file java wrapper:wrapper "-Dmaven=$MAVEN_VERSION"
      - if: runner.os == 'Linux'
        name: Build a wheel that needs only glibc 2.28
        run: |
          pip install ziglang
          maturin build --release --locked --zig --compatibility manylinux_2_28 --out dist
      - if: runner.os != 'Linux'
        run: maturin build --release --locked --out dist
      - if: matrix.os == 'ubuntu-24.04'
        run: maturin sdist --out dist
      - name: Run the six tasks from the installed wheel
        run: |
          pip install --no-index dist/*.whl
          python tests/smoke.py
      - name: Build and test the jar
        working-directory: java
        run: |
          ./mvnw --batch-mode package
          cp target/nltp-*.jar ../dist
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: dist
