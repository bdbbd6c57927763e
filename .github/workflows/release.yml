# Builds the command and the Python package for each system. A tag such as v0.2.0 also drafts a
# release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
    defaults:
      run:
        shell: bash
    env:
      NAME: sokobatch-${{ matrix.target }}
      # So that the command needs no Visual C++ runtime beside it.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the command, and try it
        run: |
          rustup update stable
          cargo install --locked --path . --root installed --no-track
          installed/bin/sokobatch solve levels --out tried
      - name: Pack it
        run: |
          mkdir dist "$NAME"
          cp -r installed/bin/* README.md CHANGELOG.md docs levels "$NAME"
          python -m zipfile --create "dist/$NAME.zip" "$NAME"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir wheel-target
          manylinux: auto
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -m sokobatch solve levels --out tried
          python -c "import sokobatch; assert sokobatch.solve(['#####', '#@\$.#', '#####']).moves == 1"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [build, source]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
