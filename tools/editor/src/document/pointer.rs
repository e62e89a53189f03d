//! JSON pointers, whose keys may be anything that a user has typed.

pub fn child(pointer: &str, key: impl ToString) -> String {
    format!("{pointer}/{}", key.to_string().replace('~', "~0").replace('/', "~1"))
}

pub fn steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"))
}

pub fn is_under(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The emitter that it points into, if any, and the key of that emitter or of the effect.
pub fn setting(pointer: &str) -> (Option<usize>, String) {
    match &steps(pointer).collect::<Vec<_>>()[..] {
        [list, index, rest @ ..] if list == "emitters" => {
            (index.parse().ok(), rest.first().cloned().unwrap_or_default())
        }
        steps => (None, steps.first().cloned().unwrap_or_default()),
    }
}

/// The inverse of [`setting`], without the key.
pub fn of_emitter(index: Option<usize>) -> String {
    index.map_or(String::new(), |index| child("/emitters", index))
}

/// The same setting of another emitter.
pub fn moved(pointer: &str, from: Option<usize>, to: Option<usize>) -> String {
    pointer.replacen(&of_emitter(from), &of_emitter(to), 1)
}
