//! A program for Windows that opens no console, and needs nothing that Windows does not have.

use std::env::consts::OS;
use std::process::Command;
use std::{env, fs};

use object::LittleEndian;
use object::read::pe::PeFile64;

use super::cargo::{add_rustflags, output};
use super::{Built, Package};
use crate::failure::{Failure, Outcome, at};

const CROSS_TARGET: &str = "x86_64-pc-windows-gnu";

/// How the names of libraries start that come with a compiler or with SDL, and not with Windows.
const FOREIGN_LIBRARIES: [&str; 4] = ["lib", "msvcp1", "sdl3", "vcruntime"];

/// CMake, which builds SDL, does not follow Rust's choice of C runtime.
const STATIC_RUNTIME: &str = "set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)\n";

pub(super) fn build(package: &Package, keeps_console: bool) -> Outcome<Built> {
    let target = match OS {
        "windows" => {
            let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
            output(rustc.args(["--print", "host-tuple"]).current_dir(&package.root))?.trim().to_owned()
        }
        _ => CROSS_TARGET.into(),
    };
    let is_msvc = target.ends_with("msvc");
    let toolchain = package.target_folder.join("patchlight/static-runtime.cmake");
    if is_msvc {
        fs::create_dir_all(package.target_folder.join("patchlight"))
            .and_then(|()| fs::write(&toolchain, STATIC_RUNTIME))
            .map_err(at(&toolchain))?;
    }
    let built = package.build(Some(&target), |cargo| {
        cargo.arg("--release");
        if is_msvc {
            add_rustflags(cargo, &target, &["-Ctarget-feature=+crt-static".into()]);
            cargo
                .env("CMAKE_TOOLCHAIN_FILE", env::var_os("CMAKE_TOOLCHAIN_FILE").unwrap_or(toolchain.into()));
        }
        let no_console: &[&str] = match (keeps_console, is_msvc) {
            (true, _) => &[],
            (false, true) => &["/SUBSYSTEM:WINDOWS", "/ENTRY:mainCRTStartup"],
            (false, false) => &["-Wl,--subsystem,windows"],
        };
        cargo.arg("--").args(no_console.iter().map(|argument| format!("-Clink-arg={argument}")));
    });
    let built = built.map_err(|failure| match failure {
        Failure::Input(why) if OS != "windows" => Failure::Input(format!(
            "{why}\n  a build for Windows needs `rustup target add {CROSS_TARGET}`, and MinGW's C and C++ compilers"
        )),
        other => other,
    })?;
    let program = fs::read(&built.executable).map_err(at(&built.executable))?;
    for library in foreign_libraries(&program).unwrap_or_default() {
        eprintln!(
            "warning: the program needs {library}, which is no part of Windows; put it beside the program"
        );
    }
    Ok(built)
}

fn foreign_libraries(program: &[u8]) -> Option<Vec<String>> {
    let imports = PeFile64::parse(program).ok()?.import_table().ok()??;
    let names =
        imports.descriptors().ok()?.flatten().flat_map(|import| imports.name(import.name.get(LittleEndian)));
    let is_foreign =
        |name: &String| FOREIGN_LIBRARIES.iter().any(|start| name.to_lowercase().starts_with(start));
    Some(names.map(|name| String::from_utf8_lossy(name).into()).filter(is_foreign).collect())
}
