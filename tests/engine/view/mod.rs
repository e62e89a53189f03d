//! What a view culls, and the order in which it draws the rest.

mod cameras;
mod draw_order;
mod equal_depths;
mod fill_budget;
mod framing;
mod particle_lights;
mod sorting;
mod visibility;
