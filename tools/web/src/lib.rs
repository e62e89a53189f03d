//! What the page in `page` calls: the editor's window in a canvas, and the check of the visitor's GPU.

#![cfg(target_family = "wasm")]

mod check;
mod studio;
mod values;
