//! Effects put together at random from all the features, on which the back ends must agree.
//!
//! `MOTES_SEEDS=100..200` runs other seeds.

use motes::effect::{Custom, CustomParticle};
use motes::headless::Device;
use motes::parity::Parity;
use motes::{Effect, InstanceId, Options, Scene, View, wgpu};
use serde_json::{Value as Json, json};

use super::random_scripts::{is_finite, play_script};
use crate::support::device;
use crate::support::random::{Dice, seeds};

/// Each seed costs the driver a few kernels, so CI has few.
const SEEDS: std::ops::Range<u64> = 0..3;

impl Dice {
    fn shape(&mut self) -> Json {
        let (size, hollow, arc) =
            (self.at_birth(0.1, 1.0), self.at_birth(0.0, 1.0), self.between(30.0, 360.0));
        let hollow = self.pick(&[hollow, 1.into()]);
        let options = [
            json!({ "type": "point" }),
            json!({ "type": "sphere", "radius": size, "hollow": hollow, "arc": arc, "cap": 100 }),
            json!({ "type": "box", "size": [size, 0.5, 1], "hollow": hollow, "roundness": self.pick(&[0.0, 0.4, 1.0]) }),
            json!({ "type": "cylinder", "radius": size, "hollow": hollow, "arc": arc }),
            json!({ "type": "cone", "radius": size, "base_radius": 0.2, "hollow": hollow, "arc": arc }),
            json!({ "type": "line", "length": size, "hollow": hollow }),
            json!({
                "type": "mesh", "file": "fixtures/meshes/torus.obj", "scale": size,
                "on": self.pick(&["vertices", "edges", "surface", "volume"]),
            }),
        ];
        self.pick(&options)
    }

    fn launch(&mut self) -> Json {
        let mut launch = json!({
            "direction": self.pick(&[json!([1, 2, 0]), "outward".into(), "both".into(), "target".into(), "away".into()]),
            "axes": self.axes(),
            "towards_camera": 0.3,
            "fan": [0, 0, 1],
            "velocity": self.vector(1.0, Self::at_birth),
            "scaled": false,
        });
        launch = self.some_of(0.25, launch);
        launch["spread"] = self
            .pick(&[json!(40), json!({ "value": [10, 90], "over_emitter": [[0, 0.2], [1, 1]] })]);
        launch["speed"] = self.at_birth(0.5, 4.0);
        launch
    }

    fn force(&mut self) -> Json {
        let options = self.each_force();
        self.pick(&options)
    }

    fn each_force(&mut self) -> Vec<Json> {
        let (amount, vector, axes) =
            (self.value(0.1, 2.0), self.vector(2.0, Self::value), self.axes());
        let mut attract = json!({
            "strength": amount, "speed": self.value(0.0, 2.0), "orbit": self.value(-200.0, 200.0),
            "arrive": true, "radius": 0.3, "shrink": 1, "kill": true,
        });
        attract = self.some_of(0.5, attract);
        (attract["type"], attract["to"]) =
            ("attract".into(), self.pick(&["point", "emitter", "target"]).into());
        vec![
            json!({ "type": "acceleration", "value": vector, "axes": axes }),
            json!({ "type": "gravity", "scale": amount }),
            json!({ "type": "drag", "rate": amount, "wind": vector, "scene_wind": [0, 1] }),
            json!({ "type": "turbulence", "strength": amount, "octaves": 2, "evolve": 1 }),
            json!({
                "type": "field", "file": "fixtures/fields/vectoraygen.fga", "edge": "tile",
                "strength": amount, "tightness": self.value(0.0, 0.1),
            }),
            json!({ "type": "thrust", "value": self.value(-4.0, 2.0) }),
            json!({ "type": "steer", "axis": [0, 0, 1], "rate": amount }),
            json!({ "type": "drift", "velocity": vector, "axes": axes }),
            json!({ "type": "displace", "offset": vector, "axes": axes }),
            json!({ "type": "pace", "factor": amount }),
            json!({ "type": "jitter", "distance": self.value(0.0, 0.3), "rate": self.value(1.0, 9.0) }),
            json!({ "type": "spiral", "radius": self.value(0.0, 0.3), "rate": self.value(-900.0, 900.0) }),
            json!({ "type": "vortex", "strength": amount, "pull": 1, "lift": 0.5, "radius": 4 }),
            json!({ "type": "attract", "to": "line", "end": [1, 2, 0], "speed": amount, "orbit": 90 }),
            json!({ "type": "zones", "scale": amount }),
            attract,
        ]
    }

    fn solid(&mut self) -> Json {
        let (position, rotation) = (self.point(1.0), self.point(90.0));
        let options = [
            json!({ "type": "plane", "normal": [self.between(-0.3, 0.3), 1, 0.1], "offset": -1 }),
            json!({ "type": "sphere", "position": position, "radius": 0.7 }),
            json!({ "type": "sphere", "radius": 2, "inside": true }),
            json!({ "type": "box", "position": position, "rotation": rotation, "size": [2, 0.1, 1] }),
            json!({ "type": "box", "rotation": rotation, "size": 3, "inside": true }),
            json!({ "type": "capsule", "from": position, "to": self.point(1.0), "radius": 0.3 }),
            json!({ "type": "heightfield", "file": "fixtures/images/hills.png", "position": [0, -1.5, 0], "size": [6, 1, 6] }),
            json!({ "type": "distance_field", "file": "fixtures/meshes/torus.obj", "resolution": 16, "rotation": rotation }),
        ];
        self.pick(&options)
    }

    fn surface(&mut self) -> Json {
        let mut surface = if self.chance(0.7) {
            self.solid()
        } else {
            json!({ "type": self.pick(&["view", "depth"]) })
        };
        (surface["bounce"], surface["friction"]) = (self.value(0.0, 0.9), self.value(0.0, 0.6));
        surface["kill"] = self.chance(0.15).into();
        surface
    }

    fn add_colliders(&mut self, emitter: &mut Json) {
        let mut colliders = vec![self.surface(), self.surface()];
        let others = [
            json!({ "type": "obstacles", "bounce": 0.5 }),
            json!({ "type": "bounds", "size": 4 }),
            json!({ "type": "loop", "position": [0, -1, -7], "size": [4, 0, 4] }),
            json!({ "type": "particles", "bounce": 0.5 }),
        ];
        colliders.extend(others.into_iter().filter(|_| self.chance(0.25)));
        let collision = json!({ "radius": self.value(0.0, 0.1), "size_share": 1, "fraction": 0.8, "cutoff": 8, "tumble": 0.7 });
        (emitter["colliders"], emitter["collision"]) =
            (colliders.into(), self.some_of(0.3, collision));
        if self.chance(0.4) {
            emitter["collision"]["max_bounces"] = 1.into();
            emitter["collision"]["then"] = self.pick(&["die", "stick", "pass"]).into();
        }
        emitter["forces"].as_array_mut().unwrap().push(json!({ "type": "gravity" }));
    }

    fn emission(&mut self) -> Json {
        let options = [
            json!({ "rate": 150, "duration": 0.31, "period": 0.31 }),
            json!({ "population": 80, "duration": 2, "per_metre": 40, "dilute": 0.5 }),
            json!({ "count": [20, 60], "duration": [0.05, 0.1], "period": [0.2, 0.4], "delay": [0, 0.1] }),
            json!({ "rate": 300, "duration": 2, "max_count": 70, "overflow": self.pick(&["wait", "replace_oldest"]) }),
            json!({ "rate": 80, "duration": 2, "linger": 1 }),
        ];
        self.pick(&options)
    }

    fn add_parent(&mut self, emitter: &mut Json, parent: &Json) {
        let mut options = vec![
            json!({ "on": "birth", "count": 2, "delay": [0, 0.1] }),
            json!({ "on": "death", "count": [1, 3], "duration": 0.1 }),
            json!({ "on": "life", "rate": 9 }),
            json!({ "on": "life", "count": 2, "period": 0.2 }),
            json!({ "on": "life", "rate": 9, "duration": 0.15, "period": 0.15 }),
            json!({ "on": "life", "per_metre": 3, "max_count": 2 }),
        ];
        if parent.get("colliders").is_some() {
            options.resize(9, json!({ "on": "collision", "count": 2, "max_count": 4 }));
        }
        let mut emission = self.pick(&options);
        (emission["of"], emission["chance"]) = (parent["name"].clone(), 0.8.into());
        let frame = if emission["on"] == "collision" { "surface" } else { "parent" };
        (emitter["frame"], emitter["emission"]) = (self.pick(&["effect", frame]).into(), emission);
        let inherit = json!({ "velocity": self.at_birth(0.0, 1.0), "color": true, "size": true, "motion": true });
        emitter["inherit"] = self.some_of(0.4, inherit);
    }

    fn emitter(&mut self, name: &str, parent: Option<&Json>) -> Json {
        let optional = json!({
            "position": self.point(0.5),
            "rotation": self.point(180.0),
            "shape_transform": { "position": self.point(0.5), "rotation": self.point(180.0), "scale": self.pick(&[[1.0, 0.5, -1.0], [1.0, 0.0, 2.0], [0.0, 1.0, 1.0]]) },
            "orientation": {
                "angles": self.vector(180.0, Self::at_birth),
                "order": self.pick(&["yxz", "zyx"]),
                "look_outward": self.pick(&[Json::Null, json!([0, 0, 1])]),
                "upright": self.chance(0.3),
            },
            "offset": { "value": self.vector(0.5, Self::at_birth), "axes": self.axes() },
            "spin": { "rate": self.vector(400.0, Self::value), "reverse": 0.5, "acceleration": [0, 90, 0], "drag": [0, 1] },
            "inherit": { "velocity": 0.5 },
            "space": "local",
            "growth": self.value(-0.05, 0.2),
            "color": { "value": ["#ff8000", "#2040ffc0"], "draw": "channels", "flicker": 5 },
            "palette": self.pick(&[
                json!({ "image": "fixtures/images/palette.png" }),
                json!({ "gradient": [[0, "#ff0000"], [1, "#00ffff"]] }),
            ]),
            "material": { "blend": "additive" },
            "report": { "deaths": true },
        });
        let mut emitter = self.some_of(0.3, optional);
        if emitter["space"] == "local" {
            emitter["follow"] =
                self.some_of(0.3, json!({ "position": false, "rotation": false, "scale": false }));
        }
        (emitter["name"], emitter["lifetime"]) = (name.into(), self.at_birth(0.3, 0.7));
        (emitter["shape"], emitter["launch"], emitter["size"]) =
            (self.shape(), self.launch(), self.value(0.05, 0.2));
        emitter["forces"] = (0..self.pick(&[0, 2, 4])).map(|_| self.force()).collect();
        if self.chance(0.5) {
            self.add_colliders(&mut emitter);
        }
        match parent {
            Some(parent) => self.add_parent(&mut emitter, parent),
            None if self.chance(0.2) => {
                (emitter["frame"], emitter["position"]) = ("camera".into(), json!([0, 0, -6]));
                (emitter["camera_offset"], emitter["emission"]) = (1.into(), self.emission());
            }
            None => emitter["emission"] = self.emission(),
        }
        emitter
    }

    fn effect(&mut self) -> Effect {
        let root = self.emitter("root", None);
        let child = self.emitter("child", Some(&root));
        let grandchild = self.emitter("grandchild", Some(&child));
        let emitters = [root, child, grandchild][..self.pick(&[1, 2, 2, 3])].to_vec();
        let zones = json!([
            { "type": "wind", "velocity": self.point(3.0), "outward": 1, "radius": 5 },
            { "type": "gravity", "outward": -2, "position": self.point(1.0) },
            { "type": "field", "file": "fixtures/fields/vectoraygen.fga", "edge": "clamp", "tightness": 0.01 },
        ]);
        let json = json!({ "emitters": emitters, "obstacles": [self.solid()], "zones": zones });
        let mut effect = Effect::from_json(&json.to_string())
            .unwrap_or_else(|error| panic!("{error} in {json}"));
        if self.chance(0.25) {
            effect.emitters[0].custom = Some(custom());
        }
        effect
    }
}

fn custom() -> Custom {
    let code = "fn force(p: Particle) -> vec3f { return p.position.yzx * p.parameters.x; }
        fn initialize(p: Particle) -> Particle { var q = p; q.size = random(p, 0u); return q; }";
    let force = |p: CustomParticle| [1, 2, 0].map(|axis| p.position[axis] * p.parameters[0]);
    let initialize = |mut p: CustomParticle| {
        p.size = p.random(0);
        p
    };
    Custom::default()
        .code(code)
        .parameters(vec![[1.0, 2.0].into()])
        .force_twin(force)
        .initialize_twin(initialize)
}

/// Sways and swells an instance, and shows the camera a slope.
fn stir(scene: &mut Scene, id: InstanceId, frame: u16) -> View {
    let time = f32::from(frame) / 40.0;
    let rotation = glam::Quat::from_rotation_z(time) * glam::Quat::from_rotation_y(time);
    let pose = glam::Mat4::from_scale_rotation_translation(
        glam::Vec3::splat(1.0 + time / 4.0),
        rotation,
        glam::Vec3::X * time,
    );
    scene.move_to(id, pose.to_cols_array()).unwrap();
    scene.set_wind([time, 0.0, 0.0]).unwrap();
    let view = View::look_at([time, 1.0, 7.0], [0.0; 3], 40.0, [96, 64]);
    let depth: Vec<_> =
        (0..96 * 64u16).map(|pixel| 1.0 - 0.007 / (9.0 - f32::from(pixel / 96) / 20.0)).collect();
    scene.set_camera_with_depth(&view, &depth).unwrap();
    view
}

fn check(device: &Device, effect: &Effect, seed: u64) -> Result<u64, String> {
    let mut parity = Parity::new(device, &Options::default()).unwrap();
    let id = parity.scene().load(effect).unwrap();
    let [stirred, still] =
        [[0.0; 3], [-1.0, 0.0, 0.0]].map(|place| parity.scene().spawn(id, place).unwrap());
    parity.scene().adjust(still, |controls| controls.target = [1.0, 1.0, 0.0]).unwrap();
    // At a frame rate that isn't the step rate, so that what lies between steps is compared too.
    for frame in 0..40 {
        stir(parity.scene(), stirred, frame);
        parity.play(1.0 / 40.0, 40.0, |_| {}).unwrap();
    }
    let view = stir(parity.scene(), stirred, 40);
    parity.compare_view(&view).unwrap();

    let particles = parity.particles().unwrap();
    let mut are_finite = particles.iter().all(is_finite);
    parity.scene().unload(id).unwrap();
    are_finite &= play_script(&mut parity, std::slice::from_ref(effect), seed, 30);
    let (report, adapter) = (parity.report(), device.adapter_info());
    let must_be_exact =
        adapter.device_type == wgpu::DeviceType::Cpu && adapter.backend == wgpu::Backend::Vulkan;
    if report.passed()
        && report.uncompared.is_empty()
        && are_finite
        && (report.bit_exact || !must_be_exact)
    {
        return Ok(particles.len() as u64);
    }
    let saved = format!("target/failures/random-{seed}.json");
    std::fs::create_dir_all("target/failures")
        .and_then(|()| std::fs::write(&saved, effect.to_json()))
        .unwrap();
    Err(format!("{saved}: {report}; finite: {are_finite}"))
}

#[test]
fn random_effects_survive_saving() {
    for effect in seeds(0..300).map(|seed| Dice::new(seed).effect()) {
        assert_eq!(Effect::from_json(&effect.to_json()).unwrap(), effect);
    }
}

#[test]
fn random_effects_pass_parity_under_random_commands() {
    let device = device();
    let results: Vec<_> =
        seeds(SEEDS).map(|seed| check(&device, &Dice::new(seed).effect(), seed)).collect();
    let failures: Vec<_> = results.iter().filter_map(|result| result.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(results.iter().flatten().sum::<u64>() > 50 * results.len() as u64);
}

#[test]
fn every_kind_of_force_passes_parity() {
    let (seed, schema) = (1000, serde_json::from_str::<Json>(&Effect::json_schema()).unwrap());
    let forces = Dice::new(seed).each_force();
    for kind in schema["$defs"]["Force"]["oneOf"].as_array().unwrap() {
        let settings = schema.pointer(&kind["$ref"].as_str().unwrap()[1..]).unwrap();
        let name = &settings["properties"]["type"]["const"];
        assert!(forces.iter().any(|force| force["type"] == *name), "add {name} to `each_force`");
    }
    let (emission, shape) =
        (json!({ "rate": 100, "duration": 2 }), json!({ "type": "sphere", "radius": 3 }));
    let json = json!({ "emitters": [{ "emission": emission, "shape": shape, "forces": forces }] });
    let effect = Effect::from_json(&json.to_string()).unwrap();
    assert!(check(&device(), &effect, seed).unwrap() > 50);
}
