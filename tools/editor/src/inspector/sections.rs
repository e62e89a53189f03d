//! The order of an emitter's settings, and which are shown before they are used.

use crate::form::{Group, Setting};

const SECTIONS: [(&str, &[&str]); 5] = [
    ("Emission", &["emission", "lifetime"]),
    (
        "Look",
        &[
            "size",
            "scale",
            "growth",
            "color",
            "alpha",
            "palette",
            "material",
            "sprite",
            "trail",
            "ribbon",
            "beam",
            "mesh",
            "light",
            "visibility",
        ],
    ),
    (
        "Birth",
        &[
            "position",
            "rotation",
            "shape",
            "shape_transform",
            "orientation",
            "offset",
            "launch",
            "inherit",
        ],
    ),
    ("Motion", &["forces", "spin", "colliders", "collision"]),
    ("Space", &["frame", "space", "follow", "camera_offset"]),
];

/// By the key of their group. Of any other group, the first few are shown.
const ESSENTIAL: [(&str, &[&str]); 10] = [
    ("layers", &["source", "texture", "usage"]),
    (
        "",
        &[
            "emission", "lifetime", "size", "color", "material", "position", "shape", "launch",
            "forces",
        ],
    ),
    ("emission", &["rate", "count"]),
    ("material", &["blend", "texture"]),
    ("launch", &["direction", "spread", "speed"]),
    ("orientation", &["angles"]),
    ("sprite", &["facing"]),
    ("mesh", &["file", "shape"]),
    ("flipbook", &["columns", "rows"]),
    ("spin", &["rate"]),
];

/// The tree and the lines above the settings look after these.
const ELSEWHERE: [&str; 3] = ["name", "enabled", "quality"];

/// What no heading names comes last.
pub fn of(group: &Group) -> impl Iterator<Item = (&'static str, Vec<&Setting>)> {
    let named = SECTIONS
        .map(|(title, keys)| (title, keys.iter().filter_map(|key| group.setting(key)).collect()));
    let is_named =
        |setting: &Setting| SECTIONS.iter().any(|(_, keys)| keys.contains(&setting.key.as_str()));
    named.into_iter().chain([("More", group.settings.iter().filter(|it| !is_named(it)).collect())])
}

/// `pointer` is that of the group.
pub fn is_essential(pointer: &str, group: &Group, setting: &Setting) -> bool {
    const FEW: usize = 3;
    let name = pointer.rsplit('/').find(|step| step.parse::<usize>().is_err()).unwrap_or_default();
    match ESSENTIAL.iter().find(|(key, _)| *key == name) {
        _ if group.setting("over_emitter").is_some() => setting.key == "value",
        Some((_, keys)) => keys.contains(&setting.key.as_str()),
        None => group.settings.iter().take(FEW).any(|it| it.key == setting.key),
    }
}

pub fn is_elsewhere(pointer: &str) -> bool {
    ELSEWHERE.contains(&&pointer[1..])
}
