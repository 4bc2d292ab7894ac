//! The module linker, resolver and registry of gbc-jit.
