//! The optimising compiler of gbc-jit.
