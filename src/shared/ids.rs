//! The handles that a scene gives out.

/// An effect that a scene has loaded. That scene never gives it out again.
///
/// It means nothing to another scene, which may take it for one of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EffectId(pub(crate) u64);

/// An instance in a scene. That scene never gives it out again, so a stale one can't touch another
/// instance.
///
/// It means nothing to another scene, which may take it for one of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub(crate) u64);
