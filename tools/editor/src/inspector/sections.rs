//! The headings that an emitter's settings are grouped under.

use crate::form::{Group, Setting};

const SECTIONS: [(&str, &[&str]); 6] = [
    ("Emitter", &["name", "enabled", "position", "rotation", "emission", "lifetime", "attributes"]),
    ("Birth", &["shape", "shape_transform", "orientation", "offset", "launch", "inherit"]),
    ("Motion", &["forces", "spin", "colliders", "collision"]),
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
    ("Space", &["frame", "space", "follow", "camera_offset"]),
    ("Scene and host", &["zones", "strength", "report"]),
];

/// What no heading names comes last.
pub fn of(group: &Group) -> impl Iterator<Item = (&'static str, Vec<&Setting>)> {
    let named = SECTIONS
        .map(|(title, keys)| (title, keys.iter().filter_map(|key| group.setting(key)).collect()));
    let is_named =
        |setting: &Setting| SECTIONS.iter().any(|(_, keys)| keys.contains(&setting.key.as_str()));
    named.into_iter().chain([("More", group.settings.iter().filter(|it| !is_named(it)).collect())])
}
