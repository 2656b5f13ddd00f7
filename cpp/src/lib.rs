//! The C library. `include/nltp.h` declares and documents every type and function here, and must be kept in step.
//!
//! Safety, throughout: a pointer is either null, which is checked, or valid as the header describes.

#![allow(clippy::missing_safety_doc, reason = "nltp.h states each function's contract")]

mod analysis;
mod arguments;
mod dictionary;
mod document;
mod model;
mod ranges;
mod status;
