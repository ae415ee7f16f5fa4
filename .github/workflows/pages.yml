# Publishes the converter as the repository's site. In Settings, set the source of Pages to GitHub Actions.
name: pages
on:
  push:
    branches: [main]
  workflow_dispatch:
concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
      - run: scripts/web --no-serve
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/web
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
