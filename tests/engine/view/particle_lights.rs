//! The list of particles that light the host's scene.

use crate::support::walls::*;
use crate::support::*;

#[test]
fn the_list_of_lights_has_the_brightest_that_reach_the_view() {
    let light = |position, color, radius: f32, intensity: f32| {
        let light = format!(r#""light": {{ "radius": {radius}, "intensity": {intensity} }}"#);
        one(position, 1.0, color, &light)
    };
    let emitters = [
        light([1.0, 2.0, 3.0], [1.0, 0.5, 0.0, 0.5], 8.0, 4.0),
        light([20.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0], 8.0, 9.0),
        light([25.0, 0.0, 0.0], [1.0; 4], 8.0, 99.0),
        light([0.0; 3], [0.0, 1.0, 0.0, 1.0], 8.0, 0.5),
        light([0.0; 3], [1.0; 4], 8.0, 0.0),
        one([0.0; 3], 1.0, [1.0; 4], r#""material": {}"#),
    ];
    let expected = [
        ([20.0, 0.0, 0.0], [0.0, 0.0, 9.0]),
        ([1.0, 2.0, 3.0], [2.0, 1.0, 0.0]),
        ([0.0; 3], [0.0, 0.5, 0.0]),
    ];
    let swarm = effect(
        r#"{ "emission": { "count": 500 }, "shape": { "type": "sphere", "radius": 30 },
             "material": { "blend": "additive" }, "light": { "radius": 2, "intensity": [1, 9] } }"#,
    );
    let (view, mut swarms) = (flat_view([32, 32]), Vec::new());
    on_both(|player| {
        assert_eq!(player.0.lights(&view, 4).unwrap(), []);
        showing(player, &staged(&emitters), |headless| {
            for most in [0, 2, 100] {
                let lights = headless.lights(&view, most).unwrap();
                assert_eq!(lights.len(), most.min(3));
                for (light, (position, color)) in lights.iter().zip(expected) {
                    assert_near(light.position, position, 1e-4);
                    assert_near(light.color, color, CLOSE);
                    assert_eq!(light.radius, 8.0);
                }
            }
        });
        let dark = showing(player, &staged(&emitters[5..]), |it| it.lights(&view, 4).unwrap());
        assert_eq!(dark, []);
        swarms.push(showing(player, &swarm, |headless| headless.lights(&view, 70).unwrap()));
    });
    assert_eq!([swarms[0].len(), swarms[1].len()], [70; 2]);
    for (cpu, gpu) in swarms[0].iter().zip(&swarms[1]) {
        assert_near(gpu.position, cpu.position, 1e-4);
        assert_near(gpu.color, cpu.color, 1e-4);
    }
}
