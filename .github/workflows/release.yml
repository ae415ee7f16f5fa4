# Builds the downloads for a version's tag, and attaches them to its release.
name: release
on:
  push:
    tags: ['v*']

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package
      - name: Check that the tag names this version
        run: test "$(build/lope --version)" = "lope ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: build/package
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
