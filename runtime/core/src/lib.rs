//! Values, objects and operations shared by the tiers of gbc-jit.
