# Builds and tests everything that users install without Rust. For a tag, it then drafts a release with those files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against an old glibc, so that the wheel runs on old systems too.
          - { platform: linux-x64, runner: ubuntu-24.04, wheel: --zig --compatibility manylinux2014 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, wheel: --zig --compatibility manylinux2014 }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-15 }
          - { platform: windows-x64, runner: windows-2025, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      HULLSMITH: ${{ github.workspace }}/target/release/hullsmith${{ matrix.suffix }}
    steps:
      - name: Keep the line endings of the test models
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install --constraint .ci/requirements.txt maturin numpy pytest trimesh ziglang

      - name: Build the wheel
        run: maturin build --release --locked --manifest-path python/Cargo.toml --out dist ${{ matrix.wheel }}
      - name: Build the command
        run: cargo build --release --locked --package hullsmith-cli
      - name: Build the C libraries
        run: |
          cmake -S c -B build/c -DCMAKE_INSTALL_LIBDIR=lib -DCARGO_TARGET_DIR="$PWD/target"
          cmake --build build/c --config Release
          cmake --install build/c --config Release --prefix "build/hullsmith-c-$PLATFORM"

      - name: Test the wheel
        run: |
          pip install dist/*.whl
          pytest python/tests/test_arrays.py python/tests/test_docs.py
      - name: Test the wheel with signals and forks
        if: runner.os != 'Windows'
        run: pytest python/tests/test_package.py
      - name: Run the command and the wheel on the test models
        run: |
          mkdir checksums
          python .ci/checksums.py "$HULLSMITH" >"checksums/$PLATFORM-command"
          python .ci/checksums.py python -m hullsmith >"checksums/$PLATFORM-wheel"
      - name: Test the C libraries
        run: |
          prefix=$PWD/build/hullsmith-c-$PLATFORM
          cmake -S c/examples -B build/examples -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$prefix" \
            -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE="$PWD/build/bin"
          cmake --build build/examples --config Release
          for program in step step_shared; do
            PATH="$prefix/bin:$PATH" "build/bin/$program" | grep "fracture: bodies 8, volume 3.000"
          done

      - name: Pack the command and the C libraries
        run: |
          mkdir "build/hullsmith-$PLATFORM"
          cp "$HULLSMITH" "build/hullsmith-$PLATFORM"
          for name in "hullsmith-$PLATFORM" "hullsmith-c-$PLATFORM"; do
            cp LICENSE-* "build/$name"
            tar -czf "dist/$name.tar.gz" -C build "$name"
          done
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.platform }}
          path: dist
      - uses: actions/upload-artifact@v6
        with:
          name: checksums-${{ matrix.platform }}
          path: checksums

  same-bytes:
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: checksums-*
          merge-multiple: true
      - run: diff --from-file linux-x64-command ./*

  around-the-wheels:
    name: Blender and the drop-in
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          path: native
          merge-multiple: true
      - name: Build and test the drop-in
        run: |
          pip wheel --no-deps --wheel-dir dist ./dropin
          pip install --constraint .ci/requirements.txt native/*linux*x86_64.whl dist/*.whl obj2mjcf pytest scipy vhacdx
          pytest dropin/tests
      - name: Test and build the Blender extension
        run: |
          HULLSMITH_WHEEL=$(realpath native/*linux*x86_64.whl) .ci/run blender
          python blender/build.py native/*.whl --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: dist-any
          path: dist

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Test the package against the command
        run: |
          cargo build --locked --package hullsmith-cli
          .ci/run javascript
      - name: Build the package
        run: |
          mkdir dist
          npm pack --workspace js --pack-destination dist
      - uses: actions/upload-artifact@v6
        with:
          name: dist-npm
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [same-bytes, around-the-wheels, npm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
      - name: Check that the tag names the version
        run: test -f "hullsmith-blender-${GITHUB_REF_NAME#v}.zip"
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --repo "$GITHUB_REPOSITORY" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
