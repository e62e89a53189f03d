//! Instances, their clocks and memory, and what the host can ask of them.

mod arguments;
mod binding_limits;
mod capacity;
mod control;
mod counting;
mod events;
mod isolation;
mod loading;
mod losses;
mod memory;
mod replacing;
mod sleep;
mod snapshots;
mod time;
mod transforms;
