//! Whole apps without a window, judged by their pixels.

mod assets;
mod cameras;
mod control;
mod game;
mod light;
mod order;
