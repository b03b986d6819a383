# shellcheck shell=bash
# The system packages that the scripts need, by their Debian names, and a way to install the missing ones.

# SDL is built from source, and silently leaves out Wayland, udev or IME support if a header is missing.
BUILD_PACKAGES=(
    build-essential cmake pkg-config libasound2-dev
    libx11-dev libxext-dev libxfixes-dev libxss-dev libxcursor-dev libxi-dev libxrandr-dev libxtst-dev
    libwayland-dev libxkbcommon-dev libdecor-0-dev libudev-dev libdbus-1-dev libibus-1.0-dev
)
# Mesa includes a software driver, so rendering works without a GPU.
RUN_PACKAGES=(libvulkan1 mesa-vulkan-drivers)
DEVICE_PACKAGES=(xvfb xauth xdotool x11-apps pulseaudio pulseaudio-utils libasound2-plugins)
# The GL backend is tested as well as Vulkan, and text with fonts of other scripts, and the window under a window manager.
# Maps are held to what Tiled draws, and Lua is linted.
TEST_PACKAGES=(
    shellcheck libegl1 libgl1-mesa-dri fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji
    openbox x11-xkb-utils xsel tiled lua-check ffmpeg
)
# The server is tested on PostgreSQL, and against flatc and a client in Python.
NET_PACKAGES=(postgresql openssl flatbuffers-compiler python3-flatbuffers python3-websockets flake8)

require_cargo() {
    if ! command -v cargo >/dev/null; then
        echo "cargo was not found. Install Rust from https://rustup.rs, open a new shell, and try again." >&2
        return 1
    fi
}

# install_packages SET...: installs what is missing of the sets `build`, `run`, `devices`, `test` and `net`.
# `+NAME` stands for one package.
# It writes only to standard error, which leaves standard output to the caller.
install_packages() {
    local set package wanted=() missing=() as_root=()
    for set in "$@"; do
        case $set in
            build) wanted+=("${BUILD_PACKAGES[@]}") ;;
            run) wanted+=("${RUN_PACKAGES[@]}") ;;
            devices) wanted+=("${DEVICE_PACKAGES[@]}") ;;
            test) wanted+=("${TEST_PACKAGES[@]}") ;;
            net) wanted+=("${NET_PACKAGES[@]}") ;;
            +*) wanted+=("${set#+}") ;;
            *) echo "unknown package set: $set" >&2; return 1 ;;
        esac
    done

    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "There is no apt here. If a step fails, install your system's form of: ${wanted[*]}" >&2
        return 0
    fi
    for package in "${wanted[@]}"; do
        # A package has one line for each architecture that dpkg knows it in.
        if ! dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return 0
    fi

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    # One unreachable third-party source fails the update, though the packages needed here may be fine.
    "${as_root[@]}" apt-get update -qq >&2 || echo "apt-get update failed; trying the lists at hand." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}
