std = "lua54"
max_line_length = 120

-- A script's callbacks and methods are its globals.
files["samples/**/*.lua"] = {
    allow_defined_top = true,
    ignore = { "131", "212/self" },
    globals = { "game", "scene" },
    read_globals = {
        "direction", "emit", "export", "find", "include", "load_scene", "play", "pressed", "ray", "released",
        "set_singleton", "singleton",
        "spawn", "start", "time", "vec", "wait", "wait_event", "wait_until",
    },
}
