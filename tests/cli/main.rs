//! The command line, tested through the built executable.

mod artifacts;
mod bundler;
mod compile;
mod config;
mod loader;
mod packages;
mod permissions;
mod process;
mod profiles;
mod run;
mod sandbox;
