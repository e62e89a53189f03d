//! Births that take their places and colours from pictures.

use crate::support::births::{assert_share, born_as, burst};
use crate::support::host_data::{SQUARE, square_mesh};
use crate::support::pictures::painted;
use crate::support::*;

#[test]
fn an_image_has_births_by_its_opacity_and_gives_them_its_colours() {
    let mut effect = burst(
        6000,
        r#""shape": { "type": "image", "file": "flag", "width": 8 }, "launch": { "direction": "outward", "speed": 1 }"#,
    );
    // The top left is red, the bottom right is blue and half clear, and the rest is empty.
    let paint = |x, y| match (x / 2, y) {
        (0, 0) => [1.0, 0.0, 0.0, 1.0],
        (1, 1) => [0.0, 0.0, 0.5, 0.5],
        _ => [0.0; 4],
    };
    effect.assets.insert_image("flag", painted([4, 2], paint));
    on_both(|player| {
        let (red, blue): (Vec<_>, Vec<_>) =
            born_as(player, &effect, [0.0; 3]).into_iter().partition(|it| it.color[0] > 0.5);
        assert_share(red.len(), 6000, 2.0 / 3.0);
        for (particles, side, color) in
            [(red, -1.0, [1.0, 0.0, 0.0, 1.0]), (blue, 1.0, [0.0, 0.0, 1.0, 1.0])]
        {
            assert!(particles.iter().all(|it| (it.color, it.velocity) == (color, [0.0, 0.0, 1.0])));
            assert_uniform(particles.iter().map(|it| it.position[0] * side / 4.0));
            assert_uniform(particles.iter().map(|it| it.position[1] * -side / 2.0));
        }
    });
}

#[test]
fn a_mesh_s_vertex_colours_and_texture_multiply() {
    for on in ["surface", "edges", "vertices"] {
        let shape = format!(
            r#""shape": {{ "type": "mesh", "file": "square", "on": "{on}", "vertex_colors": true, "texture": "stripes" }}"#
        );
        let mut effect = burst(300, &shape);
        let mesh =
            square_mesh().with_colors(SQUARE.map(|[x, _, z]| [x, z, 1.0, 1.0]).into()).unwrap();
        effect
            .assets
            .insert_mesh("square", mesh.with_uvs(SQUARE.map(|[x, _, z]| [x, z]).into()).unwrap());
        effect.assets.insert_image("stripes", painted([1, 2], |_, y| [1.0, 1.0, y as f32, 1.0]));
        on_both(|player| {
            for particle in born_as(player, &effect, [0.0; 3]) {
                let [x, _, z] = particle.position;
                assert_near(particle.color, [x, z, z.round(), 1.0], 1e-3);
            }
        });
    }
}

#[test]
fn colours_are_read_from_an_obj_file_and_missed_in_one_without() {
    let with = |obj: &str| {
        let mut effect =
            burst(9, r#""shape": { "type": "mesh", "file": "a.obj", "vertex_colors": true }"#);
        effect.assets.insert("a.obj", obj.as_bytes());
        effect
    };
    let mut player = on_cpu(&Default::default());
    for color in ["1 0.5 0", "255 127.5 0"] {
        let effect = with(&format!(
            "v 9 9 9 0 0 0\nv 0 0 0 {color}\nv 1 0 0 {color}\nv 0 1 0 {color}\nf 2 3 4"
        ));
        assert_near(born_as(&mut player, &effect, [0.0; 3])[0].color, [1.0, 0.214, 0.0, 1.0], 1e-3);
    }
    let error = player.scene().load(&with("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")).unwrap_err();
    assert!(error.to_string().contains("vertex colours"), "{error}");
}
