//! A temporary directory in which to call `gbc-jit`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use gbc_bytecode::VerifiedModule;

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_gbc-jit");
/// Valid under every profile.
pub const PROGRAM: &str = "console.log(\"ok\");\n";

/// The content of each file, and `None` for a directory or a link.
pub type Tree = BTreeMap<String, Option<Vec<u8>>>;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// A name that ends with `/` becomes a directory, and any other a file that holds [`PROGRAM`].
    pub fn with(names: &[&str]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for name in names {
            if name.ends_with('/') {
                fs::create_dir_all(sandbox.path(name)).unwrap();
            } else {
                sandbox.write(name, PROGRAM);
            }
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn of(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::with(&[]);
        files.iter().for_each(|(name, content)| sandbox.write(name, content));
        sandbox
    }

    /// Leaves only the artifact of a source.
    pub fn ship(&self, name: &str, source: &str) {
        self.ship_with("", name, source);
    }

    pub fn ship_with(&self, options: &str, name: &str, source: &str) {
        self.write(name, source);
        self.call(&format!("bundle {options} {name}")).succeeds();
        self.remove(name);
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    #[track_caller]
    pub fn artifact(&self, name: &str) -> VerifiedModule {
        VerifiedModule::read_file(self.path(name)).unwrap()
    }

    pub fn tree(&self, directory: &str) -> Tree {
        let root = self.path(directory);
        let entries = walkdir::WalkDir::new(&root).min_depth(1).into_iter().map(Result::unwrap);
        entries
            .map(|entry| {
                let name = entry.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
                (name, entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap()))
            })
            .collect()
    }

    pub fn files(&self, directory: &str) -> Vec<String> {
        self.tree(directory).into_iter().filter_map(|(name, content)| content.and(Some(name))).collect()
    }

    /// Calls the executable with the words of `line`.
    pub fn call(&self, line: &str) -> Finished {
        self.call_in(".", line.split_whitespace())
    }

    pub fn call_in<'a>(&self, directory: &str, words: impl IntoIterator<Item = &'a str>) -> Finished {
        self.start(EXECUTABLE.as_ref(), directory, words)
    }

    pub fn start<'a>(
        &self,
        program: &Path,
        directory: &str,
        words: impl IntoIterator<Item = &'a str>,
    ) -> Finished {
        let output = Command::new(program).current_dir(self.path(directory)).args(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Requires a usage error that mentions every word and changes no file.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let before = self.tree(".");
        self.call(line).fails(2, words);
        assert_eq!(self.tree("."), before, "{line}");
    }
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    pub fn prints(self, lines: &[&str]) -> Self {
        assert_eq!(self.stdout.lines().collect::<Vec<_>>(), lines, "{self:?}");
        self.succeeds()
    }

    /// Requires exit code 1, before anything was printed.
    #[track_caller]
    pub fn stops_early(self, words: &[&str]) {
        assert_eq!(self.stdout, "", "{self:?}");
        self.fails(1, words);
    }

    #[track_caller]
    pub fn fails(self, code: i32, words: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        for word in words {
            assert!(self.stderr.replace('\\', "/").contains(word), "no {word:?} in {self:?}");
        }
        self
    }
}
