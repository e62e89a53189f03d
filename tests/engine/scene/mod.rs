//! Instances, their clocks and memory, and what the host can ask of them.

mod arguments;
mod capacity;
mod control;
mod events;
mod isolation;
mod replacing;
mod snapshots;
mod time;
mod transforms;
