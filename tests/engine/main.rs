//! The engine through its public API, on both back ends.

mod support;
