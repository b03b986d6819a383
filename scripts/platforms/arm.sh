#!/usr/bin/env bash
# Runs the audio tests on 64-bit Arm under qemu, with NEON lanes, and on 32-bit x86.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/toolchain.sh

# cpal links to ALSA, which Debian installs for another architecture only after a change to the whole system. The tests
# that open a device are left out, so a library with the same names in it, and no code, is enough.
stand_in_for_alsa() {
    local compiler=$1 folder=$2
    mkdir -p "$folder"
    nm --dynamic --defined-only "$(pkg-config --variable=libdir alsa)/libasound.so" |
        sed -n 's/.* T \(snd_[a-z0-9_]*\).*/void \1(void) { __builtin_trap(); }/p' | sort -u |
        "$compiler" -shared -fPIC -x c - -o "$folder/libasound.so"
    printf 'Name: alsa\nDescription: none\nVersion: 1.2.8\nLibs: -L%s -lasound\n' "$folder" >"$folder/alsa.pc"
}

# test_on TARGET SYSTEM RUNNER: SYSTEM is Debian's name for the target.
test_on() (
    local target=$1 system=$2 runner=$3
    local alsa=$PWD/target/alsa/$system variable=CARGO_TARGET_${target//-/_}
    use_target "$target"
    stand_in_for_alsa "$system-gcc" "$alsa"
    env "${variable^^}_LINKER=$system-gcc" "${variable^^}_RUNNER=$runner $alsa:/usr/$system/lib" PKG_CONFIG_ALLOW_CROSS=1 \
        "PKG_CONFIG_LIBDIR_$target=$alsa" \
        cargo test --locked --no-fail-fast --target "$target" -p patchlight-audio --lib --tests -- --skip devices::
)

install_packages build +gcc-aarch64-linux-gnu +libc6-dev-arm64-cross +qemu-user +gcc-i686-linux-gnu +libc6-dev-i386-cross

test_on aarch64-unknown-linux-gnu aarch64-linux-gnu "qemu-aarch64 /usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1 --library-path"
test_on i686-unknown-linux-gnu i686-linux-gnu "/usr/i686-linux-gnu/lib/ld-linux.so.2 --library-path"
