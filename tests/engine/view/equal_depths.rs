//! What is on top in a flat effect, where all depths are equal. A metre is a pixel.

use motes::View;

use crate::support::pictures::*;
use crate::support::*;

fn view() -> View {
    flat_view([128, 128])
}

/// Red is the share of its life that a particle has behind it.
const AGEING: &str = r#""color": { "over_life": [[0, [0, 0, 1, 1]], [1, [1, 0, 1, 1]]] }"#;

#[test]
fn the_youngest_child_is_on_top_whatever_its_event_parent_and_shape() {
    // Parents fall through the floor's height or bounce on it, and die in another order than born.
    let parents = r#"{ "name": "parent", "emission": { "rate": 9 }, "lifetime": [0.3, 1.4], "size": 0, "position": [0, 1, 0],
        "launch": { "speed": [0, 5] }, "forces": [{ "type": "acceleration", "value": [0, -30, 0] }],
        "colliders": [{ "type": "plane", "bounce": 0.8 }] }"#;
    let emissions = [
        r#""on": "life", "rate": 13"#,
        r#""on": "birth", "count": 4, "duration": 0.5, "delay": [0, 0.3]"#,
        r#""on": "collision""#,
        r#""on": "death", "count": 2"#,
    ];
    let shapes = [
        r#""material": { "mask": "square" }"#,
        r#""material": { "mask": "rectangle" }"#,
        r#""mesh": { "file": "fixtures/meshes/cube.obj" }"#,
    ];
    // This is in a draw of its own, so the depths lose a bit.
    let aside = one(r#""position": [50, 0, 0], "material": { "blend": "multiply" }"#);
    in_studio(|studio| {
        for (emission, shape) in emissions.iter().flat_map(|it| shapes.map(|shape| (it, shape))) {
            let children = format!(
                r#"{{ "name": "child", "emission": {{ "of": "parent", {emission} }}, "lifetime": 0.5, "size": 12, {AGEING}, {shape} }}"#
            );
            studio.shoot(&[parents, &children, &aside].join(","), 1.5, &flat_view([4, 4]));
            for _ in 0..6 {
                let shot = studio.after(0.093, &flat_view([4, 4]));
                let particles = studio.player.particles();
                let children = particles.iter().filter(|particle| particle.size == 12.0);
                let youngest = children.map(|child| child.age).fold(0.5, f32::min);
                assert_near(shot.at([0.0, 1.0, 0.0]), [youngest / 0.5, 0.0, 1.0], 0.002);
            }
        }
    });
}

#[test]
fn children_keep_the_order_of_emitters_and_instances() {
    let child = |rate, color| {
        format!(
            r#"{{ "emission": {{ "on": "life", "of": "parent", "rate": {rate} }}, "size": 8, "color": {color}, "material": {{ "mask": "square" }} }}"#
        )
    };
    let parent =
        one(r#""name": "parent", "size": 8, "color": [1, 1, 1], "material": { "mask": "square" }"#);
    let [young, old] = [child(60, "[1, 0, 0]"), child(2, "[0, 1, 0]")];
    in_studio(|studio| {
        let view = flat_view([4, 4]);
        let shot = studio.shoot(&[&*young, &old, &parent].join(","), 1.3, &view);
        assert_eq!(shot.at([0.0; 3]), WHITE);
        let shot = studio.shoot(&[&*parent, &young, &old].join(","), 1.3, &view);
        assert_eq!(shot.at([0.0; 3]), GREEN);
        let later = studio.player.scene().spawn(studio.playing.unwrap(), [0.0; 3]).unwrap();
        studio.player.scene().adjust(later, |it| it.tint = [0.0, 0.5, 0.0, 1.0]).unwrap();
        assert_eq!(studio.after(0.25, &view).at([0.0; 3]), [0.0, 0.5, 0.0]);
    });
}

#[test]
fn a_band_that_crosses_itself_has_its_newer_part_on_top() {
    // It goes round in 0.6 s, and its band lasts for 1 s.
    let mover = r#""name": "mover", "position": [40, 0, 0], "forces": [{ "type": "attract", "axis": [0, 0, 1], "orbit": 600 }]"#;
    let solid = r#""material": { "mask": "rectangle" }"#;
    let trail = one(&format!(
        r#"{mover}, "size": 10, {solid}, "trail": {{ "length": 1, "head": false, "color": [[0, [0, 0, 1, 1]], [1, [1, 0, 1, 1]]] }}"#
    ));
    let ribbon = one(&format!(r#"{mover}, "size": 0"#))
        + &format!(
            r#", {{ "emission": {{ "on": "life", "of": "mover", "rate": 50 }}, "size": 10, {AGEING}, {solid}, "ribbon": {{ "to_origin": true }} }}"#
        );
    in_studio(|studio| {
        for emitters in [&trail, &ribbon] {
            studio.shoot(emitters, 1.0, &view());
            for _ in 0..6 {
                let shot = studio.after(0.21, &view());
                let reddest = shot.image.pixels().iter().map(|pixel| pixel[0]).fold(0.0, f32::max);
                assert_near([reddest], [0.6], 0.03);
            }
        }
    });
}

#[test]
fn a_trail_is_below_its_particle_and_in_that_ones_order() {
    // Both fly along X. The younger is born 0.5 s later, and is blue where the older is red.
    let comets = |emission| {
        format!(
            r#"{{ "emission": {{ {emission} "rate": 2, "duration": 0.7 }}, "lifetime": 9, "size": 10, "position": [-50, 0, 0],
            "launch": {{ "velocity": [60, 0, 0] }}, "material": {{ "mask": "square" }},
            "color": {{ "over_life": [[0.08, [0, 1, 1], "step"], [0.09, [1, 1, 0]]] }},
            "trail": {{ "length": 1, "color": [[0, [1, 0, 1]]] }} }}"#
        )
    };
    let parent = one(r#""name": "parent", "size": 0"#);
    let later = one(r#""position": [0, 0, 0], "size": 4, "material": { "mask": "square" }"#);
    in_studio(|studio| {
        for emission in ["", r#""on": "life", "of": "parent","#] {
            let shot = studio.shoot(&[&*parent, &comets(emission), &later].join(","), 1.0, &view());
            let seen = [-40.5, -22.5, -10.5, 0.5, 7.5].map(|x| shot.at([x, 0.5, 0.0]));
            assert_eq!(seen, [BLUE, [0.0, 1.0, 1.0], RED, WHITE, [1.0, 1.0, 0.0]]);
        }
    });
}
