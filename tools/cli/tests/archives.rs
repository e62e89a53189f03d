//! What the web app downloads opens in the command line.

mod support;

use motes::Image;
use motes::effect::Color;
use motes_archive::Archive;
use support::{Folder, text};

fn folder_with_archive() -> Folder {
    let effect =
        r#"{ "emitters": [{ "size": 50, "material": { "texture": "../art/green.png" } }] }"#;
    let green = Image::new([1; 2], Color([0.0, 1.0, 0.0, 1.0])).unwrap().to_png();
    let files = [("a.json".into(), effect.as_bytes().into()), ("green.png".into(), green.into())];
    let folder = Folder::new();
    std::fs::write(
        folder.path("fx.ZIP"),
        Archive::of_files(files.into()).unwrap().to_zip().unwrap(),
    )
    .unwrap();
    folder
}

#[test]
fn an_archive_renders_as_it_is_and_when_it_is_unpacked() {
    let folder = folder_with_archive();
    let unpacked = text(&folder.run("new fx.ZIP", 0).stdout);
    for effect in ["fx.ZIP", unpacked.trim()] {
        folder.run(
            &format!(
                "render {effect} -o a.png --size 4x4 --eye 0,0,5 --target 0,0,0 --backend cpu"
            ),
            0,
        );
        assert_eq!(folder.image("a.png").to_srgb8(), [[0, 255, 0, 255]; 16]);
    }
    assert!(text(&folder.run("new fx.ZIP", 1).stderr).contains("exists, so nothing was written"));
}

#[test]
fn a_damaged_archive_is_named() {
    let folder = folder_with_archive();
    std::fs::write(folder.path("cut.zip"), &std::fs::read(folder.path("fx.ZIP")).unwrap()[..200])
        .unwrap();
    assert!(
        text(&folder.run("dump cut.zip", 1).stderr).contains("cut.zip: it is damaged or cut short")
    );
}

#[test]
fn the_web_app_lists_todays_presets() {
    let listed = include_str!("../../web/page/presets.txt").replace('\r', "");
    assert_eq!(text(&Folder::new().run("presets", 0).stdout), listed, "tools/pictures writes it");
}
