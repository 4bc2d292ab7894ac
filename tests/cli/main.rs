//! The command line, tested through the built executable.

mod artifacts;
mod bench;
mod bundler;
mod compile;
mod config;
mod diagnostics;
mod fixtures;
mod interactive;
mod loader;
mod manual;
mod packages;
mod permissions;
mod process;
mod profiles;
mod run;
mod sandbox;
