//! Addresses: an absolute path, or a name such as `app:lib/util.js` that only the registry knows.

use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

const ESCAPED_IN_URL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?').add(b'\\').add(b'`');

pub fn is_path(address: &str) -> bool {
    address.starts_with('/')
}

pub fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// Whether the specifier says where a module is, instead of naming it.
pub fn is_location(specifier: &str) -> bool {
    is_path(specifier) || is_relative(specifier) || specifier.starts_with("file:")
}

/// Splits off `?query#fragment`, which makes another instance of the same content.
pub fn split_suffix(specifier: &str) -> (&str, &str) {
    let start = specifier.find(['?', '#']).filter(|_| is_location(specifier));
    specifier.split_at(start.unwrap_or(specifier.len()))
}

/// The scheme with its colon, and the rest.
fn split_scheme(address: &str) -> (&str, &str) {
    let colon = address.find([':', '/']).filter(|&at| address[at..].starts_with(':'));
    address.split_at(colon.map_or(0, |at| at + 1))
}

/// What the relative specifiers in `address` are appended to.
pub fn directory(address: &str) -> &str {
    address.rfind('/').map_or(split_scheme(address).0, |slash| &address[..=slash])
}

/// The normal form of `specifier`, taking a relative one from `directory`.
pub fn join(directory: &str, specifier: &str) -> String {
    match specifier.strip_prefix("file:") {
        Some(url) => {
            let path = url.strip_prefix("//localhost/").unwrap_or(url);
            normalize(&format!("/{}", percent_decode_str(path).decode_utf8_lossy()))
        }
        None if is_relative(specifier) => normalize(&format!("{directory}{specifier}")),
        None => normalize(specifier),
    }
}

/// Undoes the escapes of a relative or absolute URL. [`join`] does so for a `file:` URL.
pub fn unescape(specifier: &str) -> std::borrow::Cow<'_, str> {
    if is_path(specifier) || is_relative(specifier) {
        percent_decode_str(specifier).decode_utf8_lossy()
    } else {
        specifier.into()
    }
}

/// Removes empty, `.` and `..` segments. A trailing slash stays, since it asks for a directory.
fn normalize(address: &str) -> String {
    let (scheme, path) = split_scheme(address);
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    let root = match (scheme, path.starts_with("//"), is_path(path)) {
        (_, _, false) => "",
        ("", ..) | (_, false, _) => "/",
        _ => "//",
    };
    let is_directory = !segments.is_empty() && matches!(path.rsplit('/').next(), Some("" | "." | ".."));
    format!("{scheme}{root}{}{}", segments.join("/"), if is_directory { "/" } else { "" })
}

pub fn to_url(address: &str) -> String {
    if is_path(address) {
        format!("file://{}", utf8_percent_encode(address, ESCAPED_IN_URL))
    } else {
        address.into()
    }
}

pub fn from_path(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The address of a directory, with its trailing slash.
pub fn from_directory(path: &Path) -> String {
    normalize(&format!("{}/", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_has_one_normal_form() {
        let cases = [
            ("/a/b/", "../c.js", "/a/c.js"),
            ("/a/", "../../../c.js", "/c.js"),
            ("/a/b/", "..", "/a/"),
            ("/a/", "//x/./y//z", "/x/y/z"),
            ("/a/", "file:///x/caf%C3%A9%20b.js", "/x/café b.js"),
            ("/a/", "file://localhost/x", "/x"),
            ("app:", "./util", "app:util"),
            ("app:/lib/", "../../util", "app:/util"),
            ("/a/", "https://host/a/../b", "https://host/b"),
            ("/a/", "lib/./util", "lib/util"),
        ];
        for (directory, specifier, expected) in cases {
            assert_eq!(join(directory, specifier), expected);
        }
    }

    #[test]
    fn a_url_leads_back_to_its_path() {
        let path = "/a b/é#?%20.js";
        assert_eq!(split_suffix(&to_url(path)).1, "");
        assert_eq!(join("/", &to_url(path)), path);
    }
}
