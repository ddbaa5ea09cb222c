# Attaches a wheel of the Python package for each platform to a release when it is published.
name: Wheels
on:
  release:
    types: [published]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: node scripts/build-wheel.mjs --assets-only
      - uses: actions/upload-artifact@v4
        with:
          name: assets
          path: python/cd_playground/assets
  wheel:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: assets
          path: python/cd_playground/assets
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: python
          manylinux: auto
          target: ${{ runner.os == 'macOS' && 'universal2-apple-darwin' || '' }}
          args: --out ../build/wheels
      - name: Replay the corpus
        run: |
          python -m pip install pytest build/wheels/*.whl
          python -m pytest tests/python/test_corpus.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: build/wheels/*.whl
  attach:
    if: github.event_name == 'release'
    needs: wheel
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: wheel-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" ./*.whl --clobber --repo "$GITHUB_REPOSITORY"
