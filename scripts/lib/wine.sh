# shellcheck shell=bash
# Building for Windows with MinGW, and running under Wine.

WINE_FOLDER=$PWD/target/wine

# GNU ld takes many times as long over the tests. Debian's gcc ignores `-fuse-ld`, so lld takes the place of its `collect2`.
link_with_lld() {
    local lld
    lld=$(rustc --print target-libdir)/../bin/rust-lld
    if [[ -x $lld ]]; then
        mkdir -p "$WINE_FOLDER"
        printf '#!/bin/sh\nexec "%s" -flavor gnu "$@"\n' "$lld" >"$WINE_FOLDER/collect2"
        printf '#!/bin/sh\nexec x86_64-w64-mingw32-gcc -B "%s/" "$@"\n' "$WINE_FOLDER" >"$WINE_FOLDER/gcc"
        chmod +x "$WINE_FOLDER"/{collect2,gcc}
        export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$WINE_FOLDER/gcc
    fi
}

# Makes a prefix of its own. Call it with a display, and stop_wine from an EXIT trap.
start_wine() {
    export WINEPREFIX=$WINE_FOLDER/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe='
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$WINE_FOLDER/run LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    # From another drive, Wine reads the files under a Unix path, but cannot list its folders.
    cat >"$WINE_FOLDER/run" <<'SH'
#!/bin/sh
CARGO_MANIFEST_DIR=Z:$CARGO_MANIFEST_DIR exec wine "$@"
SH
    chmod +x "$WINE_FOLDER/run"
    wineserver --persistent
    wine wineboot >/dev/null 2>&1
    ln -sf /usr/share/fonts/truetype/noto/NotoColorEmoji.ttf "$WINEPREFIX/drive_c/windows/Fonts"
    # Rust's standard library needs this part of Windows 10, which Wine has only since 8.13.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    if [[ ! -f $library ]]; then
        x86_64-w64-mingw32-gcc -shared -x c - -o "$library" -ladvapi32 <<'C'
unsigned char SystemFunction036(void *bytes, unsigned long count);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
C
    fi
    keep_desktop
}

# Wine's desktop inherits the output of the first program that needs it, and a test that reads that would wait for good.
keep_desktop() {
    x86_64-w64-mingw32-gcc -x c - -o "$WINE_FOLDER/desktop.exe" <<'C'
#include <stdio.h>
#include <windows.h>
int main(void) { GetDesktopWindow(); puts("open"); fflush(stdout); Sleep(INFINITE); }
C
    read -r < <(wine "$WINE_FOLDER/desktop.exe" 2>/dev/null)
}

stop_wine() {
    WINEPREFIX=$WINE_FOLDER/prefix wineserver --kill 2>/dev/null || true
}
