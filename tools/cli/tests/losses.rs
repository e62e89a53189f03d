//! Every command tells what was lost, and what kept the effect from playing as it was written.

mod support;

use support::{Folder, text};

const COMMANDS: [&str; 5] = [
    "render fx.json --time 2 --size 16x16 -o fx.png",
    "render fx.json --time 1.9 --duration 0.1 --size 16x16 -o fx.gif",
    "dump fx.json --time 2",
    "check fx.json --time 2 --size 16x16",
    "bench fx.json --frames 1 --size 16x16",
];

fn warnings(folder: &Folder, command: &str) -> Vec<String> {
    let messages = text(&folder.run(command, 0).stderr);
    messages.lines().filter_map(|line| Some(line.strip_prefix("warning: ")?.into())).collect()
}

#[test]
fn lost_children_and_endless_loops_are_told_once_and_a_maximum_count_is_not() {
    let folder = Folder::new();
    // The ball bounces ten times, and there is room for four marks.
    let effect = r#"{ "emitters": [
        { "name": "ball", "emission": { "count": 1 }, "lifetime": 2, "position": [0, 0.05, 0],
          "forces": [{ "type": "acceleration", "value": [0, -10, 0] }],
          "colliders": [{ "type": "plane", "bounce": 1 }] },
        { "emission": { "on": "collision", "of": "ball" }, "ribbon": {}, "lifetime": 2 },
        { "emission": { "rate": 100, "max_count": 5 } },
        { "name": "stuck", "emission": { "count": 1 }, "custom": {
          "code": "fn initialize(p: Particle) -> Particle { while p.age < 1.0 {} return p; }" } }
    ] }"#;
    folder.write("fx.json", effect);
    for command in COMMANDS {
        let warnings = warnings(&folder, command);
        let [looping, children] = &warnings[..] else { panic!("{command}: {warnings:?}") };
        assert!(looping.starts_with("`stuck`") && looping.contains("line 1"), "{looping}");
        assert!(children.contains(" children had no room"), "{children}");
        assert!(children.starts_with("6 ") || command.starts_with("bench"), "{children}");
    }
}

#[test]
fn check_tells_of_a_pixel_that_runs_out_in_its_last_picture() {
    let folder = Folder::new();
    let code = "fn fragment(p: Pixel) -> vec4f { while p.age > 0.6 {} return p.color; }";
    folder.write(
        "fx.json",
        &format!(r#"{{ "emitters": [{{ "size": 1, "custom": {{ "code": "{code}" }} }}] }}"#),
    );
    let warnings = warnings(&folder, "check fx.json --time 0.9 --size 16x16");
    assert!(matches!(&warnings[..], [it] if it.contains("cut short")), "{warnings:?}");
}

#[test]
fn a_decal_without_ground_is_named() {
    let folder = Folder::new();
    folder.write(
        "fx.json",
        r#"{ "emitters": [{ "name": "mark", "sprite": { "facing": "decal" } }] }"#,
    );
    for backend in ["gpu", "cpu"] {
        let command = format!("{} --backend {backend}", COMMANDS[0]);
        assert!(
            matches!(&warnings(&folder, &command)[..], [it] if it.starts_with("`mark` is a decal"))
        );
        assert!(warnings(&folder, &format!("{command} --ground 0")).is_empty());
    }
}
