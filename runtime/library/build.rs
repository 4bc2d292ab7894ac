//! Compiles each file under `js/` to bytecode, and writes the table that embeds it.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use gbc_bytecode::{Goal, VerifiedModule};
use gbc_frontend::CompileOptions;
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=js");
    let output = PathBuf::from(std::env::var("OUT_DIR")?);
    let options = CompileOptions { goal: Some(Goal::CommonJs), ..CompileOptions::default() };
    let mut files = Vec::new();
    for entry in WalkDir::new("js") {
        let path = entry?.into_path();
        let Some(name) = path.strip_prefix("js")?.to_str().and_then(|name| name.strip_suffix(".js")) else {
            continue;
        };
        let source = format!("'use strict';{}", fs::read_to_string(&path)?);
        match gbc_frontend::compile(&source, &format!("{name}.js"), &options) {
            Ok(compiled) => {
                let artifact = output.join(format!("{}.gbc", name.replace('/', ".")));
                fs::write(&artifact, VerifiedModule::from_module(&compiled.module)?.bytes())?;
                files.push((
                    name.strip_prefix("node/").map_or(name.into(), |it| format!("node:{it}")),
                    artifact,
                ));
            }
            Err(it) => println!("cargo::error={}:{}:{}: {}", path.display(), it.line, it.column, it.message),
        }
    }
    files.sort();
    let mut table = format!("static FILES: [(&str, &[u8]); {}] = [\n", files.len());
    for (name, artifact) in files {
        writeln!(table, "    ({name:?}, include_bytes!({artifact:?})),")?;
    }
    Ok(fs::write(output.join("files.rs"), table + "];\n")?)
}
