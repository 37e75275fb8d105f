//! Lists every file in the scenario directories, for the library to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable =
        |name| env::var_os(name).map(PathBuf::from).ok_or_else(|| io::Error::other(format!("{name} is not set")));
    let root = variable("CARGO_MANIFEST_DIR")?;
    println!("cargo::rerun-if-changed={}", root.display());
    let mut files = Vec::new();
    for group in
        children(&root)?.iter().filter(|path| path.is_dir() && !path.ends_with("src") && !path.ends_with("target"))
    {
        collect(group, &mut files)?;
    }
    let mut table = String::from("&[");
    for file in files {
        let name = file.strip_prefix(&root).map_err(io::Error::other)?;
        writeln!(table, "({name:?}, include_bytes!({file:?})),").map_err(io::Error::other)?;
    }
    fs::write(variable("OUT_DIR")?.join("files.rs"), table + "]")
}

fn collect(dir: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for path in children(dir)? {
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}

/// In order, without the hidden ones that a run by hand leaves behind.
fn children(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.')));
    paths.sort();
    Ok(paths)
}
