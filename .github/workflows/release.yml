# A tag such as v0.1.0 builds the packages and attaches them to a release of that name.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-latest
    # The oldest C library that the Linux packages are meant for.
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package portable windows
      - name: Check that the tag names this version
        run: test "$(build/portable/cudagen --version)" = "cudagen ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/*/packages/cudagen*
          if-no-files-found: error

  release:
    needs: packages
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*/packages/cudagen*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
