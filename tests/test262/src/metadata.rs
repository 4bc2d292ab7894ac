//! The front matter of a test.

use yaml_rust2::{Yaml, YamlLoader};

/// Proposals and host features that gbc-jit does not have.
const LEFT_OUT_FEATURES: [&str; 12] = [
    "IsHTMLDDA",
    "Iterator.prototype.join",
    "ShadowRealm",
    "await-dictionary",
    "decorators",
    "error-stack-accessor",
    "export-defer",
    "immutable-arraybuffer",
    "import-bytes",
    "import-text",
    "nonextensible-applies-to-private",
    "tail-call-optimization",
];

pub struct Metadata(Yaml);

/// The error that a test must end with.
pub struct Negative<'a> {
    pub phase: &'a str,
    pub name: &'a str,
}

impl Metadata {
    pub fn parse(source: &str) -> Result<Self, String> {
        let text = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/"));
        let documents = YamlLoader::load_from_str(text.ok_or("it has no front matter")?.0);
        let documents = documents.map_err(|error| format!("its front matter is not valid: {error}"))?;
        Ok(Self(documents.into_iter().next().unwrap_or(Yaml::Null)))
    }

    fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0[key].as_vec().into_iter().flatten().filter_map(Yaml::as_str)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.list("flags").any(|given| given == flag)
    }

    /// The main thread of an engine may always block.
    pub fn is_left_out(&self) -> bool {
        self.has_flag("CanBlockIsFalse")
            || self.list("features").any(|feature| LEFT_OUT_FEATURES.contains(&feature))
    }

    /// The files of `harness/` that run before it.
    pub fn harness(&self) -> impl Iterator<Item = &str> {
        let always = ["assert.js", "sta.js"].into_iter().filter(|_| !self.has_flag("raw"));
        always.chain(self.has_flag("async").then_some("doneprintHandle.js")).chain(self.list("includes"))
    }

    /// For each run, whether the text gets a "use strict" directive.
    pub fn modes(&self) -> &'static [bool] {
        if self.has_flag("onlyStrict") && !self.has_flag("module") {
            &[true]
        } else if ["noStrict", "raw", "module"].iter().any(|flag| self.has_flag(flag)) {
            &[false]
        } else {
            &[false, true]
        }
    }

    pub fn negative(&self) -> Option<Negative<'_>> {
        let negative = &self.0["negative"];
        Some(Negative { phase: negative["phase"].as_str()?, name: negative["type"].as_str()? })
    }
}
