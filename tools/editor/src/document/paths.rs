//! Keeping the paths in an effect working when it moves to another folder.

use std::path::{Component, Path, PathBuf};

use motes::Effect;
use motes::effect::for_each_asset;
use serde_json::Value as Json;

pub fn absolute(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    let mut plain = PathBuf::new();
    for step in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match step {
            Component::ParentDir => drop(plain.pop()),
            step => plain.push(step),
        }
    }
    plain
}

/// What an effect in `folder` calls `file`. Both are absolute.
pub fn name_for(file: &Path, folder: &Path) -> String {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    // With only the root in common, a relative path would break at the first move.
    if shared < 2 {
        return file.to_string_lossy().into();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = file.components().skip(shared).map(|step| step.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

pub struct Move<'a> {
    pub from: &'a Path,
    pub to: &'a Path,
}

impl Move<'_> {
    pub fn path(&self, name: &mut String) {
        // A colon marks a preset's asset, a drive or a web address.
        let is_fixed = name.is_empty() || name.contains(':') || name.starts_with(['/', '\\']);
        // An absolute path is kept only if someone chose it over a relative one.
        let file = Path::new(name);
        let had_no_choice = file.is_absolute() && name_for(file, self.from) == *name;
        if (!is_fixed || had_no_choice) && self.from != self.to {
            *name = name_for(&absolute(&self.from.join(name.replace('\\', "/"))), self.to);
        }
    }

    /// Works on a file's JSON and on a document's alike.
    pub fn effect(&self, effect: &mut Json) {
        for_each_asset(effect, &mut |name| self.path(name));
        for key in ["extends", "defaults"] {
            if let Some(Json::String(name)) = effect.get_mut(key) {
                self.parent(name);
            }
        }
        for emitter in effect.get_mut("emitters").and_then(Json::as_array_mut).into_iter().flatten()
        {
            if let Some(Json::String(parent)) = emitter.get_mut("extends")
                && let Some((file, name)) = parent.rsplit_once('#')
            {
                let mut file = file.to_owned();
                self.parent(&mut file);
                *parent = format!("{file}#{name}");
            }
        }
    }

    fn parent(&self, name: &mut String) {
        let is_preset = Effect::preset_names().any(|preset| preset.eq_ignore_ascii_case(name));
        if !is_preset || self.from.join(&name).is_file() {
            self.path(name);
        }
    }
}
