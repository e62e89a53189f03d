//! Builds a vector field in code and writes it as FGA. This is the field of the `vortex` preset:
//!
//! ```sh
//! cargo run --example vortex_field > fixtures/presets/whirlwind.fga
//! ```

use motes::field::{FieldError, VectorField};

/// A whirlwind: air spirals in along the ground, climbs a widening funnel and spreads at the top.
fn whirlwind([x, y, z]: [f32; 3]) -> [f32; 3] {
    let height = (y / 8.0).clamp(0.0, 1.0);
    // The funnel leans and bends, as a real one does.
    let (x, z) = (x - 0.7 * (height * 5.0).sin(), z - 0.4 * (height * 4.0).cos());
    let radius = x.hypot(z).max(1e-3);
    let wall = 0.55 + 3.6 * height.powi(3);

    let around = 6.0 * radius / (0.35 + radius * radius).powf(0.72);
    let outward = 1.5 * ((wall - radius) * 0.9).tanh() + 1.6 * height.powi(3);
    let upward = 3.6 * (-(radius / (wall + 0.9)).powi(2)).exp() * (1.05 - height * height);

    let (cos, sin) = (x / radius, z / radius);
    let vector = [outward * cos + around * sin, upward, outward * sin - around * cos];
    // Two decimals keep the file small.
    vector.map(|component| (component * 100.0).round() / 100.0)
}

fn main() -> Result<(), FieldError> {
    let field = VectorField::from_fn([28, 14, 28], [-7.0, -1.0, -7.0], [7.0, 9.0, 7.0], whirlwind)?;
    print!("{}", field.to_fga());
    Ok(())
}
