//! The HTML methods of Annex B.

use gbc_core::members::*;
use gbc_core::*;

use super::this_string;

macro_rules! html_methods {
    ($($name:literal => $tag:literal $attribute:literal),* $(,)?) => {
        &[$(method($name, !$attribute.is_empty() as u8, |vm, this, args| {
            create_html(vm, this_string(vm, this, $name)?, $tag, $attribute, args.get(0))
        })),*]
    };
}

pub(super) const METHODS: &[Member] = html_methods! {
    "anchor" => "a" "name", "big" => "big" "", "blink" => "blink" "", "bold" => "b" "", "fixed" => "tt" "",
    "fontcolor" => "font" "color", "fontsize" => "font" "size", "italics" => "i" "", "link" => "a" "href",
    "small" => "small" "", "strike" => "strike" "", "sub" => "sub" "", "sup" => "sup" "",
};

/// <https://tc39.es/ecma262/#sec-createhtml>
fn create_html(vm: &Vm, content: JsString, tag: &str, attribute: &str, value: Value) -> Completion {
    let mut out = StringBuilder::new();
    out.push_str(&format!("<{tag}"));
    if !attribute.is_empty() {
        out.push_str(&format!(" {attribute}=\""));
        for unit in value.to_string(vm)?.chars().iter() {
            if unit == u16::from(b'"') { out.push_str("&quot;") } else { out.push_unit(unit) }
        }
        out.push_str("\"");
    }
    out.push_str(">");
    out.push(content);
    out.push_str(&format!("</{tag}>"));
    Ok(out.finish(vm)?.into())
}
