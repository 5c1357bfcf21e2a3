//! Links release builds statically where glibc allows it, and sizes the stack on Windows.
//!
//! The hook is a new process for every tool call, and the dynamic loader costs more than all that
//! andon then does. The usual switch, `+crt-static`, works only together with `--target`, which
//! neither `cargo build --release` nor `cargo install` passes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What rustc asks the linker for.
const LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=ANDON_DYNAMIC");
    let var = |name| env::var(name).unwrap_or_default();
    // The parsers' limits on depth assume the 8 MB of stack that other systems give.
    match (&*var("CARGO_CFG_TARGET_OS"), &*var("CARGO_CFG_TARGET_ENV")) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608"),
        _ => {}
    }
    let wanted = var("PROFILE") == "release"
        && var("TARGET") == var("HOST")
        && var("TARGET").ends_with("-linux-gnu")
        && !var("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
        && var("ANDON_DYNAMIC").is_empty();
    let archives = ["c", "m", "gcc_eh", "gcc"].iter().map(|name| archive(name));
    let Some(archives) = archives.collect::<Option<Vec<_>>>().filter(|_| wanted) else {
        return Ok(());
    };

    // The linker takes the first folder that has a library. These stand-ins name the archives.
    let folder = PathBuf::from(var("OUT_DIR"));
    let quoted: Vec<String> =
        archives.iter().map(|path| format!("\"{}\"", path.display())).collect();
    for name in LIBRARIES {
        fs::write(folder.join(format!("lib{name}.a")), format!("GROUP({})\n", quoted.join(" ")))?;
    }
    for argument in [&format!("-L{}", folder.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }

    Ok(())
}

/// Where the C compiler keeps a static library, if it has it.
fn archive(name: &str) -> Option<PathBuf> {
    let output = Command::new("cc").arg(format!("-print-file-name=lib{name}.a")).output().ok()?;
    let path = Path::new(str::from_utf8(&output.stdout).ok()?.trim());
    path.is_absolute().then(|| path.to_owned())
}
