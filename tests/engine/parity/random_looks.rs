//! Looks put together at random, on which the back ends' pictures must agree.
//!
//! `MOTES_SEEDS=100..200` runs other seeds.

use motes::headless::Device;
use motes::parity::Parity;
use motes::{Effect, Fog, Light, Options, View};
use serde_json::{Value as Json, json};

use crate::support::device;
use crate::support::random::{Dice, seeds};
use crate::support::ray_cast::floor_and_pillar;

fn layer(dice: &mut Dice) -> Json {
    let optional = json!({
        "tiling": [dice.value(0.5, 2.0), 1], "offset": [[0, 1], "= life"], "scroll": [0.3, dice.value(-1.0, 1.0)],
        "rotation": dice.value(-90.0, 90.0), "polar": true, "wrap": dice.pick(&["mirror", "clamp"]), "power": 2,
        "channel": dice.pick(&["color", "data", "green"]),
    });
    let mut layer = dice.some_of(0.3, optional);
    layer["texture"] = dice.pick(&["preset:/flow.png", "preset:/noise.png"]).into();
    if dice.chance(0.3) {
        layer = json!({ "source": dice.pick(&["fresnel", "contact"]) });
    }
    layer["usage"] = dice.pick(&["color", "add", "mask", "distort", "dissolve", "displace"]).into();
    layer["strength"] = dice.value(0.1, 0.5);
    if layer["usage"] == "dissolve" {
        layer["threshold"] = dice.value(0.2, 0.7);
    }
    layer
}

fn material(dice: &mut Dice) -> Json {
    let flipbook = json!({ "variants": 2, "rate": 5, "playback": dice.pick(&["loop", "mirror"]), "blend": true, "flip": 0.5, "start": [0, 1], "speed": [0.5, 2], "motion": "preset:/flow.png" });
    let mut flipbook = dice.some_of(0.4, flipbook);
    (flipbook["columns"], flipbook["rows"]) = (2.into(), 2.into());
    let lit = json!({ "backlight": 0.3, "curvature": 0.7, "normal_map": "fixtures/images/puffs-normals.png", "roughness": 0.6, "six_way": "preset:/six-way-b.png" });
    let optional = json!({
        "blend": dice.pick(&["additive", "multiply", "subtract"]),
        "additive": dice.value(0.0, 1.0),
        "mask": dice.pick(&["circle", "square", "rectangle", "line", "pixel"]),
        "clip": { "min": [0.5, 0], "width": [0.4, 1] },
        "emissive": dice.value(0.0, 1.0),
        "lit": dice.some_of(0.4, lit),
        "soft": 0.5,
        "refraction": { "strength": 0.2 },
        "fog": false,
        "layers": Vec::from_iter((0..dice.pick(&[1, 3])).map(|_| layer(dice))),
        "gradient": [[0, "#0000ff"], [1, "#ffff00"]],
        "half_resolution": true,
    });
    let mut material = dice.some_of(0.25, optional);
    if dice.chance(0.5) {
        let file = dice.pick(&["fixtures/images/puffs.png", "fixtures/presets/leaf-shapes.png"]);
        (material["texture"], material["flipbook"]) = (file.into(), flipbook);
        material["wrap"] = dice.chance(0.2).into();
    }
    material
}

fn sprite(dice: &mut Dice) -> Json {
    let facings = [
        "camera_position",
        "upright",
        "free",
        "along_velocity",
        "across_velocity",
        "flat",
        "decal",
    ];
    let optional = json!({
        "align": true,
        "tilt": true,
        "aspect": dice.value(0.5, 2.0),
        "pivot": [dice.value(-1.0, 1.0), 0.5],
        "stretch": dice.value(0.0, 0.2),
        "min_pixels": 3,
        "octagon": true,
    });
    let mut sprite = dice.some_of(0.15, optional);
    if dice.chance(0.5) {
        sprite["facing"] = dice.pick(&facings).into();
    }
    sprite
}

fn emitter(dice: &mut Dice) -> Json {
    let visibility = json!({
        "towards_camera": 0.5, "sort_bias": 1, "on_top": true, "near": [5, 7], "far": [8, 11],
        "small": [2, 5], "large": [8, 20], "bounds": { "position": [0, 1, 0], "size": 4 },
    });
    let meshes = [
        json!({ "file": "fixtures/meshes/die.obj" }),
        json!({ "shape": { "type": dice.pick(&["ring", "cone", "sphere"]), "segments": 8 }, "two_sided": dice.chance(0.5) }),
    ];
    let trail = json!({
        "width": [[0, 1], [1, 0]], "space": "local",
        "color": [[0, "#ffffff"], [0.2, "#80ff00", "smooth"], [0.7, "#0000ff", "step"], [1, "#ff000000"]],
        "history": { "size": true, "alpha": true }, "head": false, "repeats": 2, "tube": 5,
    });
    let optional = json!({
        "mesh": dice.pick(&meshes),
        "scale": [1.5, dice.value(0.5, 1.0), 0.5],
        "ribbon": dice.some_of(0.5, json!({ "to_origin": true, "mapping": "per_particle", "mirror": false, "tube": 4 })),
        "trail": dice.some_of(0.4, trail),
        "orientation": { "angles": [[0, 360], [0, 360], [0, 360]] },
        "light": { "radius": 2 },
    });
    let mut emitter = dice.some_of(0.3, optional);
    let always = json!({
        "position": [dice.between(-2.0, 2.0), dice.between(0.0, 2.0), dice.between(-3.0, 1.0)],
        "emission": { "rate": 25, "duration": 0.4, "period": 0.5 },
        "launch": { "spread": 70, "speed": [1, 3] },
        "size": dice.value(0.1, 0.8),
        "color": { "value": ["#ff8000", "#2040ffc0"], "over_life": [[0, "#ffffff"], [1, "#80808040"]] },
        "material": material(dice),
        "sprite": sprite(dice),
        "visibility": dice.some_of(0.12, visibility),
    });
    emitter.as_object_mut().unwrap().extend(always.as_object().unwrap().clone());
    emitter
}

fn effect(dice: &mut Dice) -> Effect {
    // Many settings can't go together.
    let valid = std::iter::repeat_with(|| {
        Effect::from_json(&json!({ "emitters": [emitter(dice)] }).to_string())
    });
    Effect::default()
        .emitters(valid.flatten().take(4).flat_map(|effect| effect.emitters).collect::<Vec<_>>())
}

fn check(device: &Device, seed: u64) -> Result<(), String> {
    let dice = &mut Dice::new(seed);
    let effect = effect(dice);
    let mut view =
        View::look_at([dice.between(-3.0, 3.0) as f32, 3.0, 6.0], [0.0, 1.5, 0.0], 45.0, [128, 96]);
    view.lighting =
        effect.preview.lighting().with(Light::point([0.0, 2.0, 2.0], [3.0, 1.0, 0.0], 6.0));
    view.fog = dice.chance(0.5).then_some(Fog::linear([0.1, 0.2, 0.3], 4.0, 20.0));
    view.fill_budget = dice.chance(0.2).then_some(0.3);

    let mut parity = Parity::new(device, &Options::default()).unwrap();
    let id = parity.scene().load(&effect).unwrap();
    let instance = parity.scene().spawn(id, [0.0; 3]).unwrap();
    for frame in 0..9u8 {
        let rotation = glam::Mat4::from_rotation_y(f32::from(frame) / 10.0);
        parity.scene().move_to(instance, rotation.to_cols_array()).unwrap();
        parity.play(0.093, 10.0, |_| {}).unwrap();
    }
    let pictures = parity.compare_view_over(&view, &floor_and_pillar(&view)).unwrap();
    if parity.report().passed() && parity.report().particles > 0 {
        return Ok(());
    }
    let name = format!("look-{seed}");
    pictures.save("target/failures", &name).unwrap();
    std::fs::write(format!("target/failures/{name}.json"), effect.to_json()).unwrap();
    Err(format!("target/failures/{name}.json: {}", parity.report()))
}

#[test]
fn random_looks_survive_saving() {
    for effect in seeds(0..100).map(|seed| effect(&mut Dice::new(seed))) {
        assert_eq!(Effect::from_json(&effect.to_json()).unwrap(), effect);
    }
}

#[test]
fn random_looks_pass_parity() {
    let device = device();
    let failures: Vec<_> = seeds(0..2).filter_map(|seed| check(&device, seed).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
