//! Heightmaps of the size that terrain tools export.

use crate::support::single_particle::*;
use crate::support::*;

#[test]
fn the_last_row_of_a_4097_heightmap_is_ground() {
    // A grey TGA from the top down, black but for its last row and a bit.
    let mut tga = b"\0\0\x03\0\0\0\0\0\0\0\0\0\x01\x10\x01\x10\x08\x20".to_vec();
    tga.resize(tga.len() + 4097 * 4097 - 4100, 0);
    tga.resize(tga.len() + 4100, 255);
    let start = thrown([2047.5, 5.0, 2047.5], [0.0, -10.0, 0.0]);
    let mut effect = lone(&format!(
        r#"{start}, "report": {{ "collisions": true }},
           "colliders": [{{ "type": "heightfield", "file": "land", "size": [4096, 2, 4096] }}]"#
    ));
    effect.assets.insert("land", tga);
    on_both(|player| {
        assert_near(player.reports_of(&effect, 0.6)[0].position, [2047.5, 2.0, 2047.5], 0.01);
    });
}
