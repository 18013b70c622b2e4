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

  linux:
    runs-on: ubuntu-24.04
    # The library needs a C library as new as the builder's, and this one has glibc 2.34.
    container: almalinux:9
    steps:
      - run: dnf install --assumeyes gcc git
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          curl --proto '=https' --silent --fail https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: cargo xtask package --platform linux.x86_64
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/*.zip
          if-no-files-found: error

  package:
    needs: [macos, linux]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Install the cross tools; the runner has the NDK
        run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/zips
      - name: Package every platform
        run: |
          for zip in "$RUNNER_TEMP"/zips/*/*.zip; do unzip -qo "$zip" -d "$RUNNER_TEMP/prebuilt"; done
          cargo xtask package --prebuilt "$RUNNER_TEMP/prebuilt/addons/heft" \
            --platform linux.x86_64 --platform windows.x86_64 \
            --platform android.arm64 --platform macos
      - name: Check that the Quest library is aligned to 16 KB pages
        run: |
          unzip -qj dist/*.zip '*/libheft.android.arm64.so' -d "$RUNNER_TEMP"
          alignments=$(readelf -lW "$RUNNER_TEMP/libheft.android.arm64.so" | awk '$1 == "LOAD" { print $NF }' | sort -u)
          test "$alignments" = 0x4000
      - name: Check that the Linux library needs no glibc after 2.34
        run: |
          unzip -qj dist/*.zip '*/libheft.linux.x86_64.so' -d "$RUNNER_TEMP"
          needed=$(readelf -VW "$RUNNER_TEMP/libheft.linux.x86_64.so" | grep -o 'GLIBC_[0-9.]*')
          test "$(printf '%s\nGLIBC_2.34\n' "$needed" | sort -V | tail -1)" = GLIBC_2.34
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
