//! The editor as a page has it.

use motes::Image;
use motes::effect::Color;
use motes_archive::{Archive, Files};

use super::*;
use crate::{Event, InPage};

fn png(color: Color) -> Vec<u8> {
    Image::new([1; 2], color).unwrap().to_png()
}

fn files(entries: &[(&str, &[u8])]) -> Files {
    entries.iter().map(|&(name, content)| (name.into(), content.into())).collect()
}

impl Rig {
    fn in_page(entries: &[(&str, &[u8])]) -> Self {
        let mut rig = Self::with(Mode::Edit, &[]);
        rig.app_mut().move_into_page(None);
        rig.drop_in_page(entries);
        rig
    }

    fn page(&mut self) -> InPage<'_> {
        let (app, headless) = self.harness.state_mut();
        InPage::new(app, headless.scene())
    }

    fn drop_in_page(&mut self, entries: &[(&str, &[u8])]) {
        self.page().take_dropped(files(entries)).unwrap();
        self.settle();
    }

    fn pick_in_page(&mut self, entries: &[(&str, &[u8])]) {
        assert!(self.page().take_events().iter().any(|it| matches!(it, Event::Pick(_))));
        self.page().take_picked(files(entries));
        self.settle();
    }

    /// What the page was last told to keep.
    fn kept(&mut self) -> Option<Archive> {
        self.page()
            .take_events()
            .into_iter()
            .rev()
            .find_map(|it| if let Event::Edited(archive) = it { Some(archive) } else { None })
    }
}

#[test]
fn a_parent_and_its_texture_are_dropped_one_after_the_other() {
    let mut rig = Rig::in_page(&[("a.json", br#"{ "extends": "lib/base.json" }"#)]);
    assert!(rig.shows("lib/base.json"));
    rig.drop_in_page(&[(
        "base.json",
        br#"{ "emitters": [{ "material": { "texture": "dot.png" } }] }"#,
    )]);
    assert!(rig.shows("lib/dot.png") && rig.app().document.name() == "a");
    rig.drop_in_page(&[("dot.png", &png(Color::WHITE))]);
    assert!(!rig.has_faults());
    assert_eq!(
        Vec::from_iter(rig.kept().unwrap().files.into_keys()),
        ["a.json", "lib/base.json", "lib/dot.png"]
    );
}

#[test]
fn replacing_a_file_can_be_undone() {
    let mut rig = Rig::in_page(&[("a.json", BARE.as_bytes())]);
    for color in [Color::WHITE, Color::BLACK] {
        rig.drop_in_page(&[("dot.png", &png(color))]);
        assert_eq!(rig.kept().unwrap().files["dot.png"][..], png(color));
    }
    rig.undo();
    assert_eq!(rig.kept().unwrap().files["dot.png"][..], png(Color::WHITE));
    assert_eq!(rig.app().effect().assets.image("dot.png").unwrap().pixels(), [[1.0; 4]]);
}

#[test]
fn a_dropped_mesh_goes_to_the_selected_emitter() {
    let read = |name| {
        std::fs::read(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/meshes").join(name),
        )
        .unwrap()
    };
    let mut rig = Rig::in_page(&[("a.json", BARE.as_bytes())]);
    rig.drop_in_page(&[("cube.glb", &read("cube.glb"))]);
    assert!(rig.emitter(0)["mesh"]["file"] == "cube.glb" && !rig.has_faults());
}

#[test]
fn a_preset_is_kept_from_its_first_edit_and_leaving_asks_only_if_it_cant_be() {
    let mut rig = Rig::in_page(&[("a.json", BARE.as_bytes())]);
    rig.page().open_preset("sparks").unwrap();
    assert_eq!(rig.kept().unwrap().main, "a.json");
    rig.settle();
    assert_eq!(rig.kept(), None);
    rig.find("vortex");
    assert_eq!(rig.kept().unwrap().main, "sparks.json");

    rig.page().set_keeps_work(false);
    rig.press(Modifiers::COMMAND, Key::N);
    assert!(rig.shows("Save the changes first?"));
    rig.click("Cancel");
    rig.page().set_keeps_work(true);
    rig.press(Modifiers::COMMAND, Key::N);
    assert!(rig.shows("Start from a preset"));
}

#[test]
fn an_effect_that_extends_one_of_its_own_name_gets_another() {
    let mut rig = Rig::in_page(&[("a.json", BARE.as_bytes())]);
    rig.app_mut().depart(crate::app::dialogs::Departure::BrowseForParent);
    rig.pick_in_page(&[("Untitled.json", br#"{ "emitters": [{ "name": "old" }] }"#)]);
    let archive = rig.page().archive().unwrap();
    assert!(
        archive.main == "Untitled-2.json" && archive.effect().unwrap().emitters[0].name == "old"
    );
}

#[test]
fn a_phone_has_one_panel_at_a_time() {
    let mut rig = Rig::in_page(&[("a.json", BARE.as_bytes())]);
    rig.harness.set_size(egui::vec2(430.0, 800.0));
    rig.settle();
    for (pane, widget) in [("Time pane", "Costs tab"), ("Settings pane", "Find a setting")] {
        rig.click(pane);
        let [own, viewport] = [widget, "Viewport"].map(|it| rig.rect(it));
        // The harness has a margin of 8 points.
        assert!(own.right() <= 422.0 && viewport.width() == 414.0, "{pane}: {own}, {viewport}");
    }
    assert!(!rig.shows("Costs tab"));
}
