//! Paths as text, which mean the same on every system.

/// The last step of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a path ends in a dot and this, in any case.
pub fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
}

fn folders_of(path: &str) -> Vec<&str> {
    path.rsplit_once('/').map_or(Vec::new(), |(folder, _)| folder.split('/').collect())
}

/// The path that the file `referrer` means by `name`. No absolute path is in an archive, so that means the file beside it.
pub fn resolve(referrer: &str, name: &str) -> String {
    let is_absolute = name.starts_with(['/', '\\']) || name.replace('\\', "/").contains(":/");
    let mut steps = folders_of(referrer);
    for step in if is_absolute { file_name(name) } else { name }.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            step => steps.push(step),
        }
    }
    steps.join("/")
}

/// What the file `referrer` calls `path`.
pub fn name_for(path: &str, referrer: &str) -> String {
    let (own, others) = (folders_of(path), folders_of(referrer));
    let shared = own.iter().zip(&others).take_while(|(a, b)| a == b).count();
    let up = others[shared..].iter().map(|_| "..");
    Vec::from_iter(up.chain(path.split('/').skip(shared))).join("/")
}
