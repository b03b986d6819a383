#!/usr/bin/env bash
# Plays the demo under a Wayland compositor with no screen, with real keys, and judges it by screenshots and its sound.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/devices.sh

start_compositor() {
    local home=$device_folder/sway as_user=()
    mkdir "$home"
    printf '%s\n' 'xwayland disable' 'default_border none' 'output * resolution 1280x720' >"$home/config"
    # sway refuses to run as root.
    if ((EUID == 0)); then
        chmod go+x "$device_folder"
        chown -R nobody "$home"
        as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    fi
    export SWAYSOCK=$home/control WAYLAND_DISPLAY=$home/wayland-1
    env -u WAYLAND_DISPLAY -u DISPLAY HOME="$home" XDG_RUNTIME_DIR="$home" \
        WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 \
        "${as_user[@]}" sway --config "$home/config" >"$device_folder/sway.log" 2>&1 &
    device_pids+=($!)
    await_server sway $! swaymsg --type get_outputs
}

install_packages build run devices +sway +wtype +grim
cargo test --locked --workspace --all-features --test samples --no-run

trap stop_devices EXIT
start_devices
start_compositor
cargo test --locked --workspace --all-features --test samples -- --ignored wayland::
