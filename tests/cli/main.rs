//! The command line, tested through the built executable.

mod artifacts;
mod bundler;
mod config;
mod profiles;
mod sandbox;
