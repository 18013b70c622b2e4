name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask package --platform macos
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.zip
          if-no-files-found: error

  package:
    needs: macos
    # The library needs a C library as new as the builder's, so the builder is an old one.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Install the cross tools; the runner has the NDK
        run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64
          cargo install cargo-ndk --locked
      - uses: actions/download-artifact@v4
        with:
          name: macos
          path: ${{ runner.temp }}/macos
      - name: Package every platform
        run: |
          unzip -q "$RUNNER_TEMP"/macos/*.zip -d "$RUNNER_TEMP/macos"
          cargo xtask package --prebuilt "$RUNNER_TEMP/macos/addons/heft" \
            --platform linux.x86_64 --platform windows.x86_64 \
            --platform android.arm64 --platform macos
      - name: Check that the Quest library is aligned to 16 KB pages
        run: |
          unzip -qj dist/*.zip '*/libheft.android.arm64.so' -d "$RUNNER_TEMP"
          alignments=$(readelf -lW "$RUNNER_TEMP/libheft.android.arm64.so" | awk '$1 == "LOAD" { print $NF }' | sort -u)
          test "$alignments" = 0x4000
      - run: cargo xtask test package.is_small package.three_steps
      - uses: actions/upload-artifact@v4
        with:
          name: addon
          path: dist/*.zip
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: addon
      - name: Draft the release; this fails if the tag is not the workspace's version
        run: gh release create "$GITHUB_REF_NAME" "heft-${GITHUB_REF_NAME#v}.zip" --draft --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
