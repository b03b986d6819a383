//! Lua is C, and needs a compiler and a C library for WebAssembly.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::write;
use crate::failure::{Failure, Outcome, at};
use crate::pack::cargo::output;

const COMPILER: &str = "CC_wasm32_unknown_unknown";
const LIBRARIES: [&str; 3] = ["libc.a", "libwasi-emulated-process-clocks.a", "libwasi-emulated-signal.a"];

/// The first to have the exceptions that Lua's build asks for.
const OLDEST_CLANG: u32 = 20;

const HOW_TO_INSTALL: &str = "a game with Lua needs clang 20 or newer and wasi-libc to be packed for the web\n  \
    install the WASI SDK and set WASI_SDK_PATH, or on Debian: apt install clang-22 libclang-rt-22-dev-wasm32 wasi-libc llvm";

/// Puts the libraries into `folder`, and gives the variables with which cargo then builds C.
pub(super) fn prepare(folder: &Path) -> Outcome<Vec<(&'static str, OsString)>> {
    let sdk = env::var_os("WASI_SDK_PATH").map(|sdk| PathBuf::from(sdk).join("bin"));
    let named =
        env::var_os(COMPILER).map(PathBuf::from).into_iter().chain(sdk.as_ref().map(|it| it.join("clang")));
    let on_path =
        (OLDEST_CLANG..40).rev().map(|version| format!("clang-{version}").into()).chain(["clang".into()]);
    let found = named.chain(on_path).find_map(|clang| Some((find_libraries(&clang)?, clang)));
    let ((target, source), clang) = found.ok_or_else(|| Failure::Input(HOW_TO_INSTALL.into()))?;
    for library in LIBRARIES {
        fs::copy(source.join(library), folder.join(library)).map_err(at(&source.join(library)))?;
    }

    write(&folder.join("setjmp.h"), include_str!("setjmp.h"))?;
    write(&folder.join("setjmp.c"), include_str!("setjmp.c"))?;
    let archiver = sdk.map_or("llvm-ar".into(), |sdk| sdk.join("llvm-ar"));
    output(
        Command::new(&clang)
            .args(["-w", "-c", "setjmp.c", "-O2", "-mexception-handling", target])
            .current_dir(folder),
    )?;
    output(Command::new(&archiver).args(["rcs", "libsetjmp.a", "setjmp.o"]).current_dir(folder))?;
    let flags = format!("{target} -D_WASI_EMULATED_PROCESS_CLOCKS -I{:?}", folder);
    Ok(vec![
        (COMPILER, clang.into()),
        ("AR_wasm32_unknown_unknown", archiver.into()),
        ("CFLAGS_wasm32_unknown_unknown", flags.into()),
        // The folder's path may have spaces.
        ("CC_SHELL_ESCAPED_FLAGS", "1".into()),
    ])
}

/// The flag for the target that this compiler has a C library for, and the folder of that.
fn find_libraries(clang: &Path) -> Option<(&'static str, PathBuf)> {
    let ask = |arguments: &[&str]| output(Command::new(clang).args(arguments)).ok();
    ask(&["-dumpversion"])?
        .split('.')
        .next()?
        .parse()
        .ok()
        .filter(|&version: &u32| version >= OLDEST_CLANG)?;
    ["--target=wasm32-wasip1", "--target=wasm32-wasi"].into_iter().find_map(|target| {
        let library = PathBuf::from(ask(&["-w", target, "-print-file-name=libc.a"])?.trim());
        Some((target, library.parent().filter(|folder| folder.join(LIBRARIES[1]).is_file())?.into()))
    })
}
