//! Effects put together at random from all the features.

use motes::Effect;
use motes::effect::Custom;
use serde_json::{Value as Json, json};

use super::random::Dice;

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
            json!({
                "type": "mesh", "file": "fixtures/meshes/die.obj", "scale": size, "deforms": self.chance(0.6),
                "texture": "fixtures/images/clock.png", "on": self.pick(&["vertices", "edges", "surface"]),
            }),
            json!({ "type": "image", "file": "fixtures/images/arrow.png", "width": size }),
            json!({ "type": "path", "path": "route", "radius": size, "tangent": self.chance(0.5) }),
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

    pub fn each_force(&mut self) -> Vec<Json> {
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
                "live": self.chance(0.5), "strength": amount, "tightness": self.value(0.0, 0.1),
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
            json!({ "type": "path", "path": "route", "start": [0, 0.5], "speed": self.chance(0.5).then_some(&amount) }),
            attract,
        ]
    }

    pub fn solid(&mut self) -> Json {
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
            json!({ "rate": 60, "duration": 2, "bursts": [{ "time": 0.11, "count": [5, 20], "period": 0.2 }, {}] }),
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
        for key in ["rotation", "scale"] {
            emitter["inherit"][key] =
                (emitter["inherit"]["motion"] == true && self.chance(0.6)).into();
        }
    }

    fn emitter(&mut self, name: &str, parent: Option<&Json>) -> Json {
        let mix = self.pick(&["light", "srgb", "oklab"]);
        let optional = json!({
            "position": self.point(0.5),
            "rotation": self.point(180.0),
            "shape_transform": { "position": self.point(0.5), "rotation": self.point(180.0), "scale": self.pick(&[[1.0, 0.5, -1.0], [1.0, 0.0, 2.0], [0.0, 1.0, 1.0]]) },
            "orientation": {
                "angles": self.vector(180.0, Self::value),
                "order": self.pick(&["yxz", "zyx"]),
                "look_outward": self.pick(&[Json::Null, json!([0, 0, 1])]),
                "upright": self.chance(0.3),
            },
            "offset": { "value": self.vector(0.5, Self::at_birth), "axes": self.axes() },
            "spin": { "rate": self.vector(400.0, Self::value), "reverse": 0.5, "acceleration": [0, 90, 0], "drag": [0, 1] },
            "inherit": { "velocity": 0.5 },
            "space": "local",
            "growth": self.value(-0.05, 0.2),
            "alpha": self.value(0.3, 1.0),
            "color": { "value": ["#ff8000", "#2040ffc0"], "draw": "channels", "flicker": 5 },
            "palette": self.pick(&[
                json!({ "image": "fixtures/images/palette.png" }),
                json!({ "gradient": [[0, "#ff0000", mix], [1, "#00ffff"]] }),
            ]),
            "material": { "blend": "additive" },
            "report": { "deaths": true },
            "sprite": { "align": true },
        });
        let mut emitter = self.some_of(0.3, optional);
        if emitter["space"] == "local" {
            emitter["follow"] =
                self.some_of(0.3, json!({ "position": false, "rotation": false, "scale": false }));
        }
        (emitter["name"], emitter["lifetime"]) = (name.into(), self.at_birth(0.3, 0.7));
        (emitter["shape"], emitter["launch"], emitter["size"]) =
            (self.shape(), self.launch(), self.value(0.05, 0.2));
        let mut forces: Vec<_> = (0..self.pick(&[0, 2, 4])).map(|_| self.force()).collect();
        let mut paths = 0..;
        forces.retain(|force| force["type"] != "path" || paths.next() == Some(0));
        emitter["forces"] = forces.into();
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

    fn by_host(&mut self) -> Json {
        let (shape, launch) =
            (self.pick(&["point", "sphere"]), json!({ "speed": [1, 2], "spread": 30 }));
        let emission = json!({ "by_host": true, "count": self.pick(&[[1, 1], [0, 3]]) });
        json!({ "name": "hits", "emission": emission, "lifetime": 0.5, "shape": { "type": shape }, "launch": launch, "forces": [] })
    }

    fn beam(&mut self) -> Json {
        let optional = json!({ "from": self.point(2.0), "sag": 0.4, "noise": 0.3, "branches": 2, "segments": 9 });
        json!({ "name": "beam", "beam": self.some_of(0.6, optional), "lifetime": 0.13, "size": self.value(0.02, 0.1) })
    }

    pub fn paths(&mut self) -> Json {
        let points = [(); 5].map(|()| self.point(1.5));
        json!({ "route": { "points": points, "closed": self.chance(0.5), "smooth": self.chance(0.7) } })
    }

    pub fn effect_json(&mut self) -> Json {
        let root = self.emitter("root", None);
        let child = self.emitter("child", Some(&root));
        let grandchild = self.emitter("grandchild", Some(&child));
        let mut emitters = [root, child, grandchild][..self.pick(&[1, 2, 2, 3])].to_vec();
        emitters.extend(self.chance(0.5).then(|| self.by_host()));
        emitters.extend(self.chance(0.4).then(|| self.beam()));
        let zones = json!([
            { "type": "wind", "velocity": self.point(3.0), "outward": 1, "radius": 5 },
            { "type": "gravity", "outward": -2, "position": self.point(1.0) },
            { "type": "field", "file": "fixtures/fields/vectoraygen.fga", "edge": "clamp", "tightness": 0.01 },
        ]);
        json!({ "emitters": emitters, "obstacles": [self.solid()], "zones": zones, "paths": self.paths() })
    }

    pub fn effect(&mut self) -> Effect {
        let json = self.effect_json();
        self.effect_of(&json)
    }

    /// An effect with parameters, attributes and expressions.
    pub fn driven_effect(&mut self) -> Effect {
        let mut json = self.effect_json();
        self.drive(&mut json);
        self.effect_of(&json)
    }

    fn effect_of(&mut self, json: &Json) -> Effect {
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
    Custom::default().code(code).parameters(vec![[1.0, 2.0].into()])
}
