//! Keeps `import()` and `require` from being a way to read any file.

use std::path::{Path, PathBuf};

use gbc_bytecode::StringIndex;
use gbc_core::*;

use crate::load::Modules;
use crate::resolve::{Resolved, address};

/// Throws unless the file may be read.
pub type ReadCheck = fn(&Vm, &Path) -> Completion<()>;

/// A specifier that a program has computed may name a package, or a file of the entry's project. Any other
/// file takes permission. `unit` is the file that asks, if one does.
pub(crate) fn check(vm: &Vm, unit: Option<CodeUnit>, specifier: &str, resolved: &Resolved) -> Completion<()> {
    let modules = Modules::of(vm);
    let (setup, file) = (modules.setup(), Path::new(&resolved.address));
    let Some(check_read) = setup.check_read.filter(|_| address::is_path(&resolved.address)) else {
        return Ok(());
    };
    let is_package = !address::is_location(specifier) && !specifier.split('/').any(|part| part == "..");
    let is_in_project = || {
        setup.entry.get().is_some_and(|entry| file.starts_with(setup.project.get_or_init(|| project(entry))))
    };
    let is_written = |unit: CodeUnit| {
        let mut strings = (0..unit.module.string_count()).map(|index| unit.module.string(StringIndex(index)));
        strings.any(|string| string.code_units().eq(specifier.encode_utf16()))
    };
    if is_package || is_in_project() || unit.is_some_and(is_written) { Ok(()) } else { check_read(vm, file) }
}

/// The nearest directory that has a manifest, or else that of the entry.
fn project(entry: &Path) -> PathBuf {
    let has_manifest =
        |folder: &&Path| ["package.json", "gbc.json"].iter().any(|name| folder.join(name).is_file());
    entry.ancestors().skip(1).find(has_manifest).or(entry.parent()).unwrap_or(entry).into()
}
