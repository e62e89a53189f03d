//! The smallest set of keys that a file needs on top of what it inherits.
//!
//! A setting has many spellings, and a default may be given or left out. So whether a key matters
//! is found by reading the settings without it, not by comparing text.

use serde_json::{Map, Value as Json};

use super::merge::{self, merged};
use crate::effect::setting::Setting;

/// What must be merged over `base` for it to read as `target` does.
pub(super) fn between<T: Setting + PartialEq>(base: &Json, target: &Json) -> Map<String, Json> {
    let mut overlay = merge::overlay_for(base, target);
    let inherits = base.as_object().is_some_and(|base| !base.is_empty());
    if let (true, Ok(wanted)) = (inherits, T::read(target)) {
        let suffices = |overlay: &Json| {
            merge::read::<T>(&merged(base.clone(), overlay)).is_ok_and(|read| read == wanted)
        };
        prune(&mut overlay, "", &suffices);
    }
    overlay.as_object().cloned().unwrap_or_default()
}

/// Drops every key that isn't needed from the object at `pointer`, and from those inside it.
fn prune(overlay: &mut Json, pointer: &str, suffices: &impl Fn(&Json) -> bool) {
    let Some(Json::Object(object)) = overlay.pointer(pointer) else { return };
    // The other keys belong to their `type`, which must hold even if the parent's changes.
    let keys: Vec<_> = object.keys().filter(|key| *key != "type").cloned().collect();
    for key in keys {
        let mut without = overlay.clone();
        if let Some(Json::Object(object)) = without.pointer_mut(pointer) {
            object.shift_remove(&key);
        }
        if suffices(&without) {
            *overlay = without;
        } else {
            prune(overlay, &format!("{pointer}/{key}"), suffices);
        }
    }
}
