//! A client in another language, which knows only the schemas and the manual.

use std::process::Command;

use crate::game::Host;

#[test]
fn a_python_client_registers_logs_in_and_plays() {
    let (host, folder) = (Host::new(|_| {}), tempfile::tempdir().unwrap());
    let run = |command: &mut Command| {
        let output =
            command.current_dir(env!("CARGO_MANIFEST_DIR")).output().expect("flatc and Python are installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    };
    run(Command::new("flatc").args(["--python", "--gen-object-api", "-o"]).arg(folder.path()).args([
        "wire.fbs",
        "tests/net/game.fbs",
        "tests/python/roots.fbs",
    ]));
    // The system's Python is the one that has the system's packages.
    let python = std::env::var("PATCHLIGHT_TEST_PYTHON").unwrap_or("/usr/bin/python3".into());
    let output = run(Command::new(python)
        .args(["-B", "tests/python/play.py", &host.url()])
        .env("PYTHONPATH", folder.path()));
    assert_eq!(output, "");
}
