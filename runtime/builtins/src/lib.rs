//! The ECMAScript built-in objects of gbc-jit.
