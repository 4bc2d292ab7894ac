//! The JavaScript to bytecode compiler of gbc-jit.
