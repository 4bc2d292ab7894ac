//! Import maps: <https://html.spec.whatwg.org/multipage/webappapis.html#import-maps>

use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::integrity::Pins;
use super::{address, read_text};
use crate::ModuleError;

const MAX_BYTES: u64 = 16 << 20;

/// A target of `None` blocks its specifier.
type Mappings = FxHashMap<String, Option<String>>;

/// Remaps specifiers with `imports` and `scopes`, and pins the content of files with `integrity`.
#[derive(Clone, Debug, Default)]
pub struct ImportMap {
    imports: Mappings,
    scopes: FxHashMap<String, Mappings>,
    pub(super) pins: Pins,
}

impl ImportMap {
    /// Reads a map whose relative addresses start from its own directory.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ModuleError> {
        let unreadable = |error| ModuleError::Read(path.as_ref().into(), error);
        let text = read_text(path.as_ref(), MAX_BYTES).map_err(unreadable)?;
        let real = path.as_ref().canonicalize().map_err(unreadable)?;
        let base = address::from_directory(real.parent().unwrap_or(&real));
        Self::from_json(&text, &base)
            .map_err(|problem| ModuleError::ImportMap(format!("{}: {problem}", path.as_ref().display())))
    }

    /// Parses a map whose relative addresses start from `directory`, which is absolute.
    pub fn parse(json: &str, directory: impl AsRef<Path>) -> Result<Self, ModuleError> {
        Self::from_json(json, &address::from_directory(directory.as_ref())).map_err(ModuleError::ImportMap)
    }

    fn from_json(json: &str, base: &str) -> Result<Self, String> {
        let sections: Map<_, _> = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let mut map = Self::default();
        for (name, section) in &sections {
            match name.as_str() {
                "imports" => map.imports = mappings(name, section, base)?,
                "scopes" => {
                    for (scope, section) in object(name, section)? {
                        map.scopes.insert(locate(base, scope), mappings(scope, section, base)?);
                    }
                }
                "integrity" => {
                    for (file, pin) in object(name, section)? {
                        let pin =
                            pin.as_str().ok_or_else(|| format!("the pin of `{file}` is not a string"))?;
                        map.pins.add(Path::new(&locate(base, file)), pin)?;
                    }
                }
                _ => {}
            }
        }
        Ok(map)
    }

    /// What `specifier`, in its normal form, stands for in `referrer`. An error says why it is blocked.
    pub(super) fn apply(&self, specifier: &str, referrer: &str) -> Result<Option<String>, &'static str> {
        let scopes = prefixes(referrer).filter_map(|scope| self.scopes.get(scope));
        let found = scopes.chain([&self.imports]).find_map(|mappings| {
            prefixes(specifier).find_map(|key| Some((mappings.get(key)?, &specifier[key.len()..])))
        });
        let Some((target, rest)) = found else { return Ok(None) };
        let target = target.as_ref().ok_or("the import map blocks it")?;
        let mapped = address::join("", &format!("{target}{rest}"));
        if mapped.starts_with(target) {
            Ok(Some(mapped))
        } else {
            Err("it leaves its prefix in the import map")
        }
    }
}

/// The whole text, then each start of it that ends with a slash, the longest first.
fn prefixes(text: &str) -> impl Iterator<Item = &str> {
    std::iter::once(text).chain(text.rmatch_indices('/').map(|(slash, _)| &text[..=slash]))
}

fn object<'a>(name: &str, value: &'a Value) -> Result<&'a Map<String, Value>, String> {
    value.as_object().ok_or_else(|| format!("`{name}` is not an object"))
}

/// The address of a URL, which is relative unless it starts with a scheme or a slash.
fn locate(base: &str, url: &str) -> String {
    let is_plain = !address::is_location(url) && !url.contains(':');
    address::join(base, &address::unescape(&format!("{}{url}", if is_plain { "./" } else { "" })))
}

fn mappings(name: &str, section: &Value, base: &str) -> Result<Mappings, String> {
    let normal = |text: &str| if address::is_location(text) { locate(base, text) } else { text.to_owned() };
    let entry = |(key, target): (&String, &Value)| match target {
        Value::Null => Ok((normal(key), None)),
        Value::String(target) if key.ends_with('/') && !target.ends_with('/') => {
            Err(format!("`{key}` ends with a slash, so its target must too"))
        }
        Value::String(target) => Ok((normal(key), Some(address::join("", &normal(target))))),
        _ => Err(format!("the target of `{key}` is not a string")),
    };
    object(name, section)?.iter().map(entry).collect()
}
