//! Runs each program in `cases/` in every way that the engine can run it, and compares what it prints.
//!
//! A program is `NAME.js` with `NAME.out`, or a folder with `main.mjs` and `expected.out`. Its entry may have the
//! lines `// flags: OPTION...`, for `run`, `// keep-source: FILE...`, for sources that stay beside the artifacts, and
//! `// not-as-executable: REASON`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rayon::prelude::*;
use walkdir::WalkDir;

const TIME_LIMIT: &str = "--timeout=300000";

struct Program {
    entry: PathBuf,
    expected: PathBuf,
    files: Vec<PathBuf>,
}

impl Program {
    fn find(folder: &Path) -> Vec<Self> {
        let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name();
        let programs = entries.into_iter().map(|entry| entry.unwrap().into_path()).flat_map(|path| {
            if path.join("main.mjs").is_file() {
                let files = WalkDir::new(&path).into_iter().map(|entry| entry.unwrap().into_path());
                let files = files.filter(|file| file.is_file()).collect();
                vec![Self { entry: path.join("main.mjs"), expected: path.join("expected.out"), files }]
            } else if path.is_dir() {
                Self::find(&path)
            } else if gbc_modules::is_source(&path) {
                vec![Self { expected: path.with_extension("out"), entry: path.clone(), files: vec![path] }]
            } else {
                Vec::new()
            }
        });
        programs.collect()
    }

    fn directive(&self, name: &str) -> Vec<String> {
        let (text, start) = (fs::read_to_string(&self.entry).unwrap(), format!("// {name}: "));
        let line = text.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or_default();
        line.split_whitespace().map(String::from).collect()
    }

    fn run(&self, options: &[&str], entry: &Path) -> Result<(), String> {
        self.compare(succeed(
            command("run").arg(TIME_LIMIT).args(options).args(self.directive("flags")).arg(entry),
        )?)
    }

    fn compare(&self, output: Output) -> Result<(), String> {
        let (printed, expected) =
            (String::from_utf8_lossy(&output.stdout), fs::read_to_string(&self.expected).unwrap());
        let same = printed.lines().zip(expected.lines()).take_while(|(got, wanted)| got == wanted).count();
        let (got, wanted) = (printed.lines().nth(same), expected.lines().nth(same));
        if printed == expected {
            Ok(())
        } else {
            Err(format!("line {} is {got:?}, expected {wanted:?}", same + 1))
        }
    }

    fn run_as_executable(&self, options: &[&str]) -> Result<(), String> {
        if !self.directive("not-as-executable").is_empty() {
            return Ok(());
        }
        let folder = tempfile::tempdir().unwrap();
        let (executable, mut compile) = (folder.path().join("program"), command("compile"));
        compile.arg(&self.entry).arg("--output").arg(&executable);
        self.files
            .iter()
            .filter(|file| gbc_modules::is_source(file))
            .for_each(|file| _ = compile.arg("--include").arg(file));
        succeed(compile.arg(TIME_LIMIT).args(options).args(self.directive("flags")))?;
        self.compare(succeed(&mut Command::new(executable))?)
    }

    fn run_from_artifacts(&self) -> Result<(), String> {
        let (copy, kept) = (tempfile::tempdir().unwrap(), self.directive("keep-source"));
        let folder = self.entry.parent().unwrap();
        let place = |file: &Path| copy.path().join(file.strip_prefix(folder).unwrap());
        for file in &self.files {
            fs::create_dir_all(place(file).parent().unwrap()).unwrap();
            fs::copy(file, place(file)).unwrap();
        }
        succeed(command("bundle").arg("--jobs=1").arg(copy.path()))?;
        let is_kept = |file: &Path| kept.iter().any(|name| file == folder.join(name));
        let sources = self.files.iter().filter(|file| gbc_modules::is_source(file) && !is_kept(file));
        sources.for_each(|source| fs::remove_file(place(source)).unwrap());
        self.run(&["--prefer-bytecode"], &place(&self.entry).with_extension("gbc"))
    }
}

fn command(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gbc-jit"));
    command.args([subcommand, "--no-config"]);
    command
}

fn succeed(command: &mut Command) -> Result<Output, String> {
    let output = command.output().unwrap();
    if output.status.success() {
        Ok(output)
    } else {
        Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)))
    }
}

fn check_all(check: impl Fn(&Program) -> Result<(), String> + Sync) {
    let programs = Program::find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/js/cases"));
    assert!(!programs.is_empty());
    let failure = |program: &Program| {
        check(program).err().map(|problem| format!("{}: {problem}", program.entry.display()))
    };
    let failures: Vec<_> = programs.par_iter().filter_map(failure).collect();
    assert!(
        failures.is_empty(),
        "{} of {} programs failed:\n{}",
        failures.len(),
        programs.len(),
        failures.join("\n")
    );
}

fn check_sources(options: &[&str]) {
    check_all(|program| program.run(options, &program.entry));
}

#[test]
fn interpreter() {
    check_sources(&["--tier=interp"]);
}

#[test]
fn jit() {
    check_sources(&["--tier=jit"]);
}

#[test]
fn interpreter_under_gc_stress() {
    check_sources(&["--tier=interp", "--gc-stress"]);
}

#[test]
fn jit_under_gc_stress() {
    check_sources(&["--tier=jit", "--gc-stress"]);
}

#[test]
fn artifacts_without_sources() {
    check_all(Program::run_from_artifacts);
}

// With `--tier=jit`, machine code is bound at the second call.

#[test]
fn trained_executables() {
    check_all(|program| program.run_as_executable(&["--train-entry", "--tier=jit"]));
}

#[test]
fn generic_executables() {
    check_all(|program| program.run_as_executable(&["--tier=jit"]));
}
