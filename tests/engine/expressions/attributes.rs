//! What particles store for their author.

use motes::effect::Datum;

use super::{driven, number, of};
use crate::support::*;

#[test]
fn each_starts_when_what_it_reads_is_known() {
    let effect = driven(
        "",
        r##"{ "emission": { "count": 2000 }, "shape": { "type": "sphere" }, "lifetime": "= 2 * a",
        "launch": { "speed": "= a" }, "attributes": {
            "a": { "initial": "= z + 1" }, "z": { "initial": [1, 2] }, "home": { "type": "vector", "initial": "= position" },
            "first": { "initial": "= speed + lifetime" }, "hue": { "type": "color", "initial": "#ff0000" } } }"##,
    );
    on_both(|player| {
        let particles = player.run(&effect, 0.5);
        assert_uniform(particles.iter().map(|particle| number(particle, "z") - 1.0));
        for particle in &particles {
            let a = number(particle, "z") + 1.0;
            let found = [
                number(particle, "a"),
                particle.velocity[1],
                particle.lifetime,
                number(particle, "first"),
            ];
            assert_near(found, [a, a, 2.0 * a, 3.0 * a], 1e-5);
            let Datum::Vector(home) = particle.attributes["home"] else { panic!() };
            assert_near(
                position(particle) - velocity(particle) * 0.5,
                home.map(|x| x as f32),
                1e-5,
            );
            assert_eq!(particle.attributes["hue"], [1, 0, 0, 1].into());
        }
    });
}

#[test]
fn updates_read_the_old_values_and_looks_the_new() {
    let effect = driven(
        "",
        r#"{ "emission": { "rate": 7 }, "lifetime": 9, "launch": { "speed": 3 }, "size": "= way", "attributes": {
        "way": { "update": "= way + speed * dt" }, "a": { "initial": 1, "update": "= b" }, "b": { "initial": 2, "update": "= a" } } }"#,
    );
    on_both(|player| {
        let particles = player.run(&effect, 1.0);
        assert_eq!(particles.len(), 8);
        for particle in &particles {
            assert_near([number(particle, "way"), particle.size], [3.0 * particle.age; 2], 1e-4);
            assert_eq!(number(particle, "a") * number(particle, "b"), 2.0);
        }
    });
}

#[test]
fn children_inherit_by_name() {
    let effect = driven(
        "",
        r#"{ "name": "a", "emission": { "count": 30 }, "lifetime": 0.25, "position": [1, 2, 3], "attributes": {
            "b": { "initial": 7 }, "clock": { "update": "= clock + dt" }, "heft": { "initial": [1, 2] }, "home": { "type": "vector", "initial": "= position" } } },
        { "name": "b", "emission": { "on": "death", "of": "a" }, "size": "= heft", "attributes": {
            "home": { "type": "vector", "inherit": true }, "heft": { "inherit": true, "initial": "= heft / 2" }, "clock": { "inherit": true }, "own": {} } }"#,
    );
    on_both(|player| {
        player.start(&effect);
        player.play(0.2);
        let parents = player.particles();
        player.play(0.2);
        let particles = player.particles();
        assert_eq!((parents.len(), of("b", &particles).len()), (30, 30));
        for (parent, child) in parents.iter().zip(&particles) {
            assert_eq!([number(child, "heft"), child.size], [number(parent, "heft") / 2.0; 2]);
            assert_eq!((child.attributes["home"], number(child, "own")), ([1, 2, 3].into(), 0.0));
            assert_near([number(child, "clock")], [0.25], 1e-6);
        }
    });
}

#[test]
fn a_replacement_never_misreads_what_live_particles_store() {
    let with = |attributes: &str, size: &str| {
        driven(
            "",
            &format!(
                r#"{{ "emission": {{ "rate": 2 }}, "lifetime": 9, "size": "{size}", "attributes": {{ {attributes} }} }}"#
            ),
        )
    };
    let before = with(r#""heft": { "initial": 2 }"#, "= heft + age * 0");
    let edited = with(r#""heft": { "initial": 3 }"#, "= heft * 2 + age * 0");
    let shifted =
        with(r#""first": { "initial": 50 }, "heft": { "initial": 5 }"#, "= heft + age * 0");
    on_both(|player| {
        let id = player.scene().load(&before).unwrap();
        player.scene().spawn(id, [0.0; 3]).unwrap();
        player.play(0.25);
        for effect in [&edited, &shifted] {
            player.scene().replace(id, effect).unwrap();
            player.play(0.5);
        }
        assert_eq!(Vec::from_iter(player.particles().iter().map(|it| it.size)), [4.0, 6.0, 5.0]);
    });
}
