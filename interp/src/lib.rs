//! The baseline interpreter of gbc-jit. It also records the feedback that the optimising compiler needs.

mod dispatch;
mod frame;
mod slow;
mod tiering;

pub static INTERPRETER: gbc_core::Interpreter =
    gbc_core::Interpreter { entry: frame::entry, resume: frame::resume, take_over: frame::take_over };
