# shellcheck shell=bash
# A Rust toolchain that can build for other targets.

# Where conda-forge's toolchain goes, on a machine whose rustup is missing or cannot fetch.
OTHER_TOOLCHAIN=${PATCHLIGHT_TOOLCHAIN:-$PWD/target/tools/rust}
OTHER_VERSION=1.96.0

has_target() {
    [[ -d $(rustc --print target-libdir --target "$1") ]]
}

use_other_toolchain() {
    if [[ ! -x $OTHER_TOOLCHAIN/bin/cargo ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "Install rustup, or micromamba to fetch a toolchain." >&2
            return 1
        fi
        local package packages=()
        for package in rust rust-src rust-std-{"$(rustc --print host-tuple)",wasm32-unknown-unknown,aarch64-apple-darwin}; do
            packages+=("$package=$OTHER_VERSION")
        done
        micromamba create --quiet --yes --no-deps --prefix "$OTHER_TOOLCHAIN" --channel conda-forge "${packages[@]}" >&2
    fi
    PATH=$OTHER_TOOLCHAIN/bin:$PATH
    # Two compilers in one folder would each throw the other's work away.
    export CARGO_TARGET_DIR=$PWD/target/other
}

# use_target TARGET: makes `cargo` one that builds for it, with its own standard library or with one that it builds.
use_target() {
    if has_target "$1" || timeout 120 rustup target add "$1" >/dev/null 2>&1; then
        return
    fi
    use_other_toolchain
    if ! has_target "$1"; then
        export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind,test
    fi
}
