# shellcheck shell=bash
# A private display and a private sound card. Call start_devices, and stop_devices from an EXIT trap.

device_folder=
device_pids=()

start_devices() {
    device_folder=$(mktemp -d -t patchlight-devices.XXXXXX)
    export XDG_RUNTIME_DIR=$device_folder
    start_display
    start_sound
    export PATCHLIGHT_TEST_DEVICES=1
}

stop_devices() {
    if ((${#device_pids[@]} > 0)); then
        kill "${device_pids[@]}" 2>/dev/null || true
        wait "${device_pids[@]}" 2>/dev/null || true
    fi
    if [[ -n $device_folder ]]; then
        rm -rf "$device_folder"
    fi
}

start_display() {
    # Xvfb picks a free display, and writes its number once it accepts clients.
    Xvfb -displayfd 3 -screen 0 "${PATCHLIGHT_TEST_SCREEN:-1280x720}x24" -nolisten tcp -noreset \
        3>"$device_folder/display" >"$device_folder/Xvfb.log" 2>&1 &
    device_pids+=($!)
    await_server Xvfb $! test -s "$device_folder/display"
    DISPLAY=:$(<"$device_folder/display")
    export DISPLAY
    unset WAYLAND_DISPLAY WAYLAND_SOCKET
    await_server Xvfb $! xdotool getdisplaygeometry
}

start_sound() {
    export PULSE_SERVER=unix:$device_folder/sound ALSA_CONFIG_PATH=$device_folder/asound.conf
    unset PULSE_SINK PULSE_SOURCE
    echo 'pcm.!default { type pulse }' >"$ALSA_CONFIG_PATH"
    # Only the server gets another home, to keep it from the user's settings; cargo needs the real one.
    HOME=$device_folder XDG_CONFIG_HOME=$device_folder PULSE_RUNTIME_PATH=$device_folder/pulse \
        pulseaudio -n --daemonize=no --exit-idle-time=-1 --disable-shm=yes --use-pid-file=no \
        -L "module-native-protocol-unix socket=$device_folder/sound auth-anonymous=1" \
        -L "module-null-sink sink_name=null rate=48000 channels=2 format=float32le norewinds=1" \
        >"$device_folder/PulseAudio.log" 2>&1 &
    device_pids+=($!)
    await_server PulseAudio $! pactl get-sink-volume null
}

# await_server NAME PID PROBE...: repeats the probe until it succeeds, the server dies, or time runs out.
await_server() {
    local name=$1 pid=$2 deadline=$((SECONDS + 30))
    shift 2
    until "$@" >/dev/null 2>&1; do
        if ! kill -0 "$pid" 2>/dev/null || ((SECONDS > deadline)); then
            echo "$name did not start. Its log:" >&2
            cat "$device_folder/$name.log" >&2
            return 1
        fi
        sleep 0.05
    done
}
