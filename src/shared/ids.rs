//! The handles that a scene gives out.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{cmp::Ordering, fmt};

/// An effect that a scene has loaded. That scene never gives it out again, and others refuse it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EffectId(pub(crate) u64, pub(crate) SceneTag);

/// An instance in a scene. That scene never gives it out again, so a stale one can't touch another
/// instance, and other scenes refuse it.
///
/// Scenes that get the same commands give out equal handles, so their particles and events can be
/// compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub(crate) u64, pub(crate) SceneTag);

/// The scene that a handle is from. It plays no part in comparing handles.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(crate) struct SceneTag(u32);

impl SceneTag {
    pub fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }

    pub fn is(self, other: Self) -> bool {
        self.0 == other.0
    }
}

impl PartialEq for SceneTag {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl PartialOrd for SceneTag {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for SceneTag {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for SceneTag {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for EffectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EffectId({})", self.0)
    }
}

impl fmt::Debug for InstanceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "InstanceId({})", self.0)
    }
}
