//! The presets' assets, by the names that effects were saved with.

mod support;

use motes::Effect;

use self::support::Folder;

#[test]
fn a_former_name_gives_the_same_picture() {
    let folder = Folder::new();
    let texture = r#""material": { "texture": "FILE" }"#;
    let field = r#""forces": [{ "type": "field", "file": "FILE", "edge": "tile" }]"#;
    for (setting, names) in [
        (texture, ["smoke.png", "puffs.png"]),
        (texture, ["smoke-normals.png", "puffs-normals.png"]),
        (texture, ["confetti.png", "paper-shapes.png"]),
        (texture, ["leaves.png", "leaf-shapes.png"]),
        (field, ["vortex.fga", "whirlwind.fga"]),
    ] {
        let [former, present] = names.map(|name| {
            let setting = setting.replace("FILE", &format!("preset:/{name}"));
            let emitters = format!(r#"[{{ "name": "ball", {setting} }}]"#);
            folder.write(
                "fx.json",
                &format!(r#"{{ "extends": "ball.json", "emitters": {emitters} }}"#),
            );
            folder.run("render fx.json -o out.png --backend cpu --size 48x32", 0);
            folder.image("out.png").to_srgb8()
        });
        assert!(former == present && former.iter().any(|pixel| *pixel != former[0]), "{names:?}");
    }
}

#[test]
fn a_preset_in_memory_has_its_assets_by_both_names() {
    let assets = Effect::preset("confetti").unwrap().assets;
    assert!(assets.image("confetti.png").unwrap() == assets.image("paper-shapes.png").unwrap());
}
