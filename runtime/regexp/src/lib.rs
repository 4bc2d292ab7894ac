//! The regular-expression matcher of gbc-jit.
