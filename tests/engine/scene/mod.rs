//! Instances, their clocks and memory, and what the host can ask of them.

mod arguments;
mod binding_limits;
mod capacity;
mod control;
mod events;
mod isolation;
mod losses;
mod replacing;
mod snapshots;
mod time;
mod transforms;
