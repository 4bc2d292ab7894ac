//! The generational garbage collector of gbc-jit.
