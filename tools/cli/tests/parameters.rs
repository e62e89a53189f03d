//! `--set`, and attributes in a dump.

mod support;

use serde_json::json;
use support::{Folder, text};

const DRIVEN: &str = r#"{
    "parameters": { "heat": { "default": 1, "max": 4 }, "glow": { "type": "color" }, "goal": { "type": "vector" } },
    "emitters": [{ "emission": { "count": 1 }, "position": "= goal", "size": "= heat", "color": "= glow",
        "attributes": { "heft": { "initial": "= heat / 4" }, "home": { "type": "vector", "initial": "= position" } } }]
}"#;

#[test]
fn each_type_is_set_and_dumped() {
    let folder = Folder::new();
    folder.write("driven.json", DRIVEN);
    let flags = "--set heat=2 --set goal=-1,2,3 --set glow=#00ff00 --time 0.5";
    let particle = &folder.json(&format!("dump driven.json {flags}"), 0)["particles"][0];
    assert_eq!(
        (&particle["size"], &particle["color"]),
        (&json!(2.0), &json!([0.0, 1.0, 0.0, 1.0]))
    );
    assert_eq!(particle["attributes"], json!({ "heft": 0.5, "home": [-1.0, 2.0, 3.0] }));
    folder.run(&format!("check driven.json {flags}"), 0);
    assert!(
        folder.json("dump ball.json --backend cpu", 0)["particles"][0].get("attributes").is_none()
    );
}

#[test]
fn a_wrong_name_or_value_is_told() {
    let folder = Folder::new();
    folder.write("driven.json", DRIVEN);
    let cases = [
        ("haet=1", 1, "it has `glow`, `goal`, `heat`"),
        ("heat=1,5", 1, "expected a number"),
        ("goal=1", 1, "expected x,y,z"),
        ("glow=green", 1, "--set glow"),
        ("heat", 2, "NAME=VALUE"),
        ("heat=9", 0, "held to its range, at 4"),
    ];
    for (setting, status, message) in cases {
        let told = text(
            &folder.run(&format!("dump driven.json --backend cpu --set {setting}"), status).stderr,
        );
        assert!(told.contains(message), "{told}");
    }
}
