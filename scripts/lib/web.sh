# shellcheck shell=bash
# Packing games for the web, and the browsers that play them. It needs packages.sh.

# shellcheck source=scripts/lib/toolchain.sh
source scripts/lib/toolchain.sh

# Where the tests and the benchmark look for their games.
export PAGES=$PWD/target/pages

# Lua is C.
LUA_PACKAGES=(+clang-22 +libclang-rt-22-dev-wasm32 +wasi-libc +llvm)

# Builds the command, as $PATCHLIGHT, and the sample `online`, as the tests have them.
prepare_packing() {
    install_packages build "${LUA_PACKAGES[@]}"
    cargo build --locked --quiet --profile test --workspace --all-features --bin patchlight --bin online
    PATCHLIGHT=$(realpath "${CARGO_TARGET_DIR:-target}")/debug/patchlight
    export PATCHLIGHT
    use_target wasm32-unknown-unknown
}

prepare_node() {
    command -v npm >/dev/null || install_packages +nodejs +npm
    if [[ ! web/node_modules/.package-lock.json -nt web/package-lock.json ]]; then
        npm --prefix web ci --silent >&2
    fi
}

prepare_browsers() {
    install_packages run devices +chromium +firefox-esr +openbox +libegl1 +libgl1-mesa-dri
    prepare_node
}

# pack_page PACKAGE PROGRAM FOLDER: makes FOLDER and FOLDER.zip.
pack_page() {
    local scratch folder zip
    mkdir -p "$(dirname "$3")"
    scratch=$(mktemp -d "$3.XXXXXX")
    { read -r folder && read -r zip; } < <("$PATCHLIGHT" pack "$1" --bin "$2" --target web -o "$scratch" "${@:4}")
    rm -rf "$3"
    mv "$folder" "$3"
    mv "$zip" "$3.zip"
    rm -rf "$scratch"
}
