//! The baseline interpreter of gbc-jit.
