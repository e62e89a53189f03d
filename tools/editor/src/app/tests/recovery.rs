//! Work that outlives the editor.

use std::fs::{read_to_string, write};
use std::time::{Duration, Instant};

use super::*;

const TEXT: &str = "{ \"emitters\": [{ \"size\": 1 }] } // Mine.";

impl Rig {
    fn drafts(&self) -> Vec<PathBuf> {
        let slots = self.path(STORE).read_dir().into_iter().flatten();
        slots.map(|slot| slot.unwrap().path().join("draft.json")).filter(|it| it.exists()).collect()
    }

    /// For the thread that writes, with no further frame.
    fn await_drafts(&self, are_right: impl Fn(&[String]) -> bool) {
        let start = Instant::now();
        while !are_right(&self.drafts().iter().flat_map(read_to_string).collect::<Vec<_>>()) {
            assert!(start.elapsed() < Duration::from_secs(30));
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Another editor of the same user, with no file.
    fn beside(&self) -> Self {
        Self::opening(Mode::Edit, None, self.folder.clone())
    }

    /// Ends it unasked, and starts it again with no file.
    fn restarted(self) -> Self {
        let folder = self.folder.clone();
        drop(self);
        Self::opening(Mode::Edit, None, folder)
    }

    fn answer(&mut self, verb: &str) {
        self.click(&format!("{verb} {}", self.path("effect.json").display()));
    }
}

fn edited() -> Rig {
    let mut rig = Rig::editing(TEXT);
    rig.enter("size", "2");
    rig
}

#[test]
fn edits_are_on_disk_while_the_editor_runs_and_come_back_with_their_file() {
    let mut rig = edited();
    rig.enter("size", "37");
    rig.await_drafts(|drafts| drafts.len() == 1 && drafts[0].contains(": 37"));
    let mut rig = rig.restarted();
    assert!(rig.shows("Recover unsaved work?") && !rig.shows("changed on disk"));
    rig.answer("Recover");
    assert_eq!(
        (rig.app().title(), rig.emitter(0)),
        ("effect.json* - motes".into(), json!({ "size": 37 }))
    );
    assert_eq!(read_to_string(rig.path("effect.json")).unwrap(), TEXT);

    let mut rig = rig.restarted();
    rig.answer("Recover");
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(read_to_string(rig.path("effect.json")).unwrap(), TEXT.replace('1', "37"));
    rig.await_drafts(|drafts| drafts.is_empty());
    rig.undo();
    assert_eq!(rig.emitter(0), json!({ "size": 1 }));
}

#[test]
fn a_new_effect_and_a_preset_come_back_too() {
    for (effect, name) in [(None, "Untitled"), (Some("vortex".into()), "vortex")] {
        let mut rig = Rig::opening(Mode::Edit, effect, TempDir::new().unwrap());
        if name == "Untitled" {
            rig.click("New plain");
        }
        rig.enter("position.0", "3");
        let before = rig.written();
        let mut rig = rig.restarted();
        rig.click(&format!("Recover {name}"));
        assert_eq!((rig.written(), rig.app().title()), (before, format!("{name}* - motes")));
    }
}

#[test]
fn settings_at_fault_and_a_passage_that_is_being_typed_come_back() {
    let mut rig =
        Rig::editing(r#"{ "emitters": [{ "emission": { "rate": 5 }, "comment": "a" }] }"#);
    rig.click("Use emission.count");
    rig.type_over("comment", "Half a thou");
    let before = rig.app().document.settings().clone();
    assert_eq!(before["emitters"][0]["comment"], "Half a thou");
    let mut rig = rig.restarted();
    rig.answer("Recover");
    assert_eq!(*rig.app().document.settings(), before);
}

#[test]
fn the_offer_can_be_put_off_or_refused() {
    let mut rig = edited().restarted();
    rig.clicks(["Later", "New plain"]);
    rig.enter("size", "5");
    rig.press(Modifiers::COMMAND, Key::Q);
    rig.click("Discard changes");

    let mut rig = rig.restarted();
    assert!(!rig.shows("Recover Untitled"));
    rig.press(Modifiers::NONE, Key::Escape);
    rig.click("File");
    rig.click("Recover…");
    rig.answer("Discard");
    assert!(!rig.shows("Recover unsaved work?"));
    assert_eq!(rig.path(STORE).read_dir().unwrap().count(), 0);
}

#[test]
fn saving_discarding_or_undoing_leaves_nothing() {
    let endings: [&[&str]; 4] = [
        &["File", "Save"],
        &["File", "Quit", "Discard changes"],
        &["File", "New", "Discard changes"],
        &["Edit", "Undo"],
    ];
    for clicks in endings {
        let mut rig = edited();
        rig.await_drafts(|drafts| drafts.len() == 1);
        clicks.iter().for_each(|it| rig.click(it));
        let rig = rig.restarted();
        assert_eq!(rig.path(STORE).read_dir().unwrap().count(), 0, "{clicks:?}");
    }
}

#[test]
fn an_editor_leaves_alone_what_another_is_keeping_or_offering() {
    let first = edited();
    first.await_drafts(|drafts| drafts.len() == 1);
    let mut second = first.beside();
    assert!(!second.shows("Recover unsaved work?"));
    second.click("New plain");
    second.enter("size", "3");
    second.await_drafts(|drafts| drafts.len() == 2);

    let first = first.restarted();
    assert!(first.shows("/effect.json") && !first.shows("Recover Untitled"));
    let second = second.restarted();
    assert!(second.shows("Recover Untitled") && !second.shows("/effect.json"));
}

#[test]
fn a_file_that_has_changed_since_is_told_of_and_not_overwritten_unasked() {
    let rig = edited();
    write(rig.path("effect.json"), TEXT.replace('1', "33")).unwrap();
    let mut rig = rig.restarted();
    assert!(rig.shows("has changed on disk since"));
    rig.answer("Recover");
    rig.press(Modifiers::COMMAND, Key::S);
    assert!(rig.shows("Another program"));

    std::fs::remove_file(rig.path("effect.json")).unwrap();
    let mut rig = rig.restarted();
    assert!(rig.shows("The file is gone"));
    rig.answer("Recover");
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(read_to_string(rig.path("effect.json")).unwrap(), TEXT.replace('1', "2"));
}

#[test]
fn a_damaged_copy_is_reported_and_stays_until_it_is_discarded() {
    for damage in ["{ \"text\": \"{", "[]"] {
        let mut rig = edited().restarted();
        rig.click("Later");
        write(&rig.drafts()[0], damage).unwrap();
        let mut rig = rig.restarted();
        assert!(rig.shows("draft.json is damaged") && rig.drafts().len() == 1);
        rig.click("Discard An unreadable copy");
        assert!(rig.drafts().is_empty());
    }
}

#[test]
fn a_copy_that_cannot_be_written_is_told_of_and_tried_again() {
    let mut rig = Rig::with(Mode::Edit, &[("effect.json", TEXT), (STORE, "A file is in the way.")]);
    rig.enter("size", "2");
    let start = Instant::now();
    while !rig.shows("wouldn't survive a crash") {
        assert!(start.elapsed() < Duration::from_secs(30));
        rig.settle();
    }
    std::fs::remove_file(rig.path(STORE)).unwrap();
    rig.await_drafts(|drafts| drafts.len() == 1);
}
