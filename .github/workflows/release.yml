name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/tests.yml

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends gcc-mingw-w64-x86-64
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: packaging/build.sh
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: target/dist

  # The downloads are built on Linux, so each is started once on its own system.
  start:
    needs: build
    strategy:
      matrix:
        include:
          - { system: ubuntu-latest, download: linux-x86-64 }
          - { system: windows-latest, download: windows-x86-64 }
          - { system: macos-latest, download: macos-apple-silicon }
          - { system: macos-15-intel, download: macos-intel }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      DOWNLOAD: ${{ matrix.download }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - if: runner.os == 'Windows'
        run: 7z x ./*-"$DOWNLOAD".zip
      - if: runner.os != 'Windows'
        run: tar -xf ./*-"$DOWNLOAD".tar.gz
      - run: |
          cd ./*-"$DOWNLOAD"/
          ./fractal960 select --atlas --band 0.30..0.50 -o fractal-960.epd

  publish:
    needs: [test, start]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
