#!/usr/bin/env bash
# Runs the tests of every crate under Wine, and then plays the packed demo there with real keys and sound.
# With `--types`, it only type-checks.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/toolchain.sh
source scripts/lib/devices.sh
source scripts/lib/types.sh
source scripts/lib/wine.sh

WINDOWS=x86_64-pc-windows-gnu

# All but Tracy, whose C++ needs threads that this MinGW does not have.
FEATURES=patchlight/midi-ports,patchlight/net-postgres

# These start cargo or another of this machine's programs, whose output a program under Wine cannot read.
NEED_LINUX_TOOLS=(
    as_in_tiled
    codec::flatc_reads
    drawing::an_infinite_map
    house::
    patches::a_patch_plays_on_the_default_device
    python::
    projects::a_new_project_names_the_library
    projects::a_pack_holds
)

test_crates() (
    use_target "$WINDOWS"
    link_with_lld
    # Wine cannot compile DX12's shaders. The packed demo is left to find that out, and to take Vulkan by itself.
    export WGPU_BACKEND=vulkan
    scripts/with-postgres cargo test --locked --no-fail-fast --target "$WINDOWS" --workspace --features "$FEATURES" --tests --examples -- \
        "${NEED_LINUX_TOOLS[@]/#/--skip=}"
)

pack_demo() (
    local patchlight=${CARGO_TARGET_DIR:-target}/debug/patchlight
    use_target "$WINDOWS"
    # Optimising fully would take three times as long.
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 "$patchlight" pack samples --bin synth --target windows --output "$1"
)

play_packed_demo() {
    local folder=$WINE_FOLDER/packed program
    rm -rf "$folder"
    cargo test --locked --workspace --all-features --test samples --test cli --no-run
    pack_demo "$folder/dist"
    unzip -q "$folder"/dist/*.zip -d "$folder/unpacked"
    program=$(echo "$folder"/unpacked/*/synth.exe)

    x86_64-w64-mingw32-objdump --private-headers "$program" >"$folder/headers"
    grep 'Subsystem.*Windows GUI' "$folder/headers"
    if grep --ignore-case --extended-regexp 'DLL Name: (lib|sdl|vcruntime|msvcp)' "$folder/headers"; then
        echo "The program needs a library that Windows does not have." >&2
        return 1
    fi
    PATCHLIGHT_TEST_PACKED_DEMO=$program cargo test --locked --workspace --all-features --test samples -- --ignored under_wine
}

install_packages build
if [[ ${1-} == --types ]]; then
    use_target "$WINDOWS"
    check_types "$WINDOWS"
    exit
fi
install_packages run devices test +g++-mingw-w64-x86-64-win32 +wine +wine64 +unzip

trap 'stop_wine; stop_devices' EXIT
# The demo's window needs room for its frame.
PATCHLIGHT_TEST_SCREEN=1600x900 start_devices
start_wine
test_crates
play_packed_demo
