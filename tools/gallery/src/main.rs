//! Writes the presets' textures and meshes into `fixtures/presets`, and the benchmarks' texture:
//!
//! ```sh
//! cargo run --package motes-gallery
//! ```

mod cloud;
mod confetti;
mod flame;
mod glows;
mod leaves;
mod math;
mod noise;
mod rock;
mod runes;
mod sheet;
mod snowflakes;
#[cfg(test)]
mod tests;
mod tiling;
mod water;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/presets");

/// Each file's name and content.
fn assets() -> Vec<(&'static str, Vec<u8>)> {
    let [smoke, smoke_normals] = cloud::smoke();
    let [right_top_back, left_bottom_front] = cloud::six_way();
    vec![
        ("bursts.png", glows::bursts()),
        ("cells.png", tiling::cells()),
        ("flow.png", tiling::flow()),
        ("hexagons.png", tiling::hexagons()),
        ("noise.png", tiling::clouds()),
        ("ring.png", glows::ring()),
        ("six-way-a.png", right_top_back),
        ("six-way-b.png", left_bottom_front),
        ("streak.png", glows::streak()),
        ("streaks.png", tiling::streaks()),
        ("blast.png", cloud::fireball()),
        ("flame.png", flame::flame()),
        ("glint.png", glows::glint()),
        ("glow.png", glows::glow()),
        ("leaf-shapes.png", leaves::leaves()),
        ("paper-shapes.png", confetti::shapes()),
        ("puffs.png", smoke),
        ("puffs-normals.png", smoke_normals),
        ("../../benches/effects/puff.png", cloud::puff()),
        ("ripple.png", water::ripple()),
        ("rock.obj", rock::rock().into_bytes()),
        ("runes.png", runes::circle()),
        ("snowflakes.png", snowflakes::snowflakes()),
        ("splash.png", water::splash()),
        ("wisps.png", glows::wisps()),
    ]
}

fn main() -> std::io::Result<()> {
    for (name, content) in assets() {
        std::fs::write(format!("{FOLDER}/{name}"), &content)?;
        eprintln!("{:>7} bytes  {name}", content.len());
    }
    Ok(())
}
