//! Follows every written specifier from an entry, and runs nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gbc_bytecode::{Goal, VerifiedModule};
use gbc_core::{Completion, Vm};
use rustc_hash::FxHashMap;

use super::{Edge, File, Snapshot, Stored, requests};
use crate::load::{Modules, check_profile, compile, compile_for, is_json};
use crate::resolve::{Origin, Purpose, Resolved, address};
use crate::{Content, ModuleError};

pub struct Captured {
    pub snapshot: Snapshot<'static>,
    pub code: Vec<Arc<VerifiedModule>>,
    pub paths: Vec<PathBuf>,
}

struct Found {
    address: String,
    text: Option<Arc<str>>,
    code: Option<Arc<VerifiedModule>>,
    keeps_text: bool,
    edges: Vec<Edge<'static>>,
}

/// `purpose` is absent for the entry, whose `goal` is detected unless it is given.
fn read(
    vm: &Vm,
    resolved: &Resolved,
    purpose: Option<Purpose>,
    goal: Option<Goal>,
    is_needed: bool,
) -> Completion<Found> {
    let address = resolved.address.clone();
    let (text, code) =
        match Modules::of(vm).setup().resolver.read(resolved).map_err(|error| error.throw(vm))? {
            Content::Source(text) if is_json(&address) => (Some(text), None),
            Content::Source(text) => {
                let name = Path::new(&address).file_name().unwrap_or_default().to_string_lossy();
                // The name alone is recorded, so that the bytes do not depend on where the project is.
                let compile = |address| match purpose {
                    Some(purpose) => compile_for(vm, &text, address, purpose),
                    None => compile(vm, &text, address, goal),
                };
                let code = match compile(&name).map_err(|thrown| vm.catch(thrown)) {
                    Err(_) if is_needed => Some(compile(&address)?),
                    compiled => compiled.ok(),
                };
                (Some(text), code)
            }
            Content::Bytecode(code) => {
                check_profile(vm, &code, &address).map_err(|error| error.throw(vm))?;
                (None, Some(code))
            }
        };
    Ok(Found { address, text, code, keeps_text: false, edges: Vec::new() })
}

/// What a program may never ask for is left out if it cannot be found, and fails when it is asked for. `others` are
/// files that only computed specifiers lead to.
pub fn capture(
    vm: &Vm,
    entry: &Path,
    others: &[PathBuf],
    goal: Option<Goal>,
) -> Result<Completion<Captured>, ModuleError> {
    let modules = Modules::of(vm);
    let resolve = |path: &Path| modules.setup().resolver.resolve_entry(path);
    let (entry, others) =
        (resolve(entry)?, others.iter().map(|path| resolve(path)).collect::<Result<Vec<_>, _>>()?);
    let others = others.iter().map(|other| read(vm, other, Some(Purpose::Import), None, false));
    let roots: Completion<_> = [read(vm, &entry, None, goal, true)].into_iter().chain(others).collect();
    Ok(roots.and_then(|roots| follow(vm, roots)).map(finish))
}

fn follow(vm: &Vm, roots: Vec<Found>) -> Completion<Vec<Found>> {
    let (modules, mut places, mut next) = (Modules::of(vm), FxHashMap::default(), 0);
    // Each file, and whether the entry cannot be linked without it.
    let mut files = Vec::new();
    for root in roots {
        if *places.entry(root.address.clone()).or_insert(files.len()) == files.len() {
            files.push((root, files.is_empty()));
        }
    }
    while let Some((file, is_needed)) = files.get(next) {
        let (referrer, is_needed) = (file.address.clone(), *is_needed);
        for request in file.code.as_deref().map(requests::of).unwrap_or_default() {
            let is_needed = is_needed && request.is_static;
            let resolved =
                match modules.setup().resolver.resolve(&request.specifier, &referrer, request.purpose) {
                    Ok(Resolved { origin: Origin::Host | Origin::BuiltIn(_), .. }) => continue,
                    Ok(resolved) => resolved,
                    Err(error) if is_needed => return Err(error.throw(vm)),
                    Err(_) => continue,
                };
            if !places.contains_key(&resolved.address) {
                match read(vm, &resolved, Some(request.purpose), None, is_needed) {
                    Ok(found) => files.push((found, is_needed)),
                    Err(thrown) if is_needed => return Err(thrown),
                    Err(thrown) => _ = vm.catch(thrown)?,
                }
                places.extend(files.last().map(|(last, _)| (last.address.clone(), files.len() - 1)));
            }
            let Some(&target) = places.get(&resolved.address) else { continue };
            files[target].0.keeps_text |= request.purpose == Purpose::Source;
            let (specifier, is_required) = (request.specifier.into(), request.purpose == Purpose::Require);
            files[next].0.edges.push(Edge { specifier, is_required, target: target as u32 });
        }
        next += 1;
    }
    Ok(files.into_iter().map(|(file, _)| file).collect())
}

fn finish(found: Vec<Found>) -> Captured {
    let mut root = address::directory(&found[0].address).to_owned();
    while found.iter().any(|file| !file.address.starts_with(&root)) {
        root = address::directory(root.trim_end_matches('/')).into();
    }
    let code = found.iter().filter_map(|file| file.code.clone()).collect();
    let paths = found.iter().map(|file| file.address.clone().into()).collect();
    let store = |Found { address, text, code, keeps_text, mut edges }| {
        edges.sort_by(|left, right| {
            (&left.specifier, left.is_required).cmp(&(&right.specifier, right.is_required))
        });
        edges.dedup_by(|left, right| {
            (&left.specifier, left.is_required) == (&right.specifier, right.is_required)
        });
        let content = match code.filter(|_| !keeps_text || text.is_none()) {
            Some(code) => Stored::Bytecode(code.bytes().to_vec().into()),
            None => Stored::Text(text.as_deref().unwrap_or_default().to_owned().into()),
        };
        File { path: address[root.len()..].to_owned().into(), content, edges }
    };
    Captured { snapshot: Snapshot(found.into_iter().map(store).collect()), code, paths }
}
