//! The assets that a scene's effects hold, so that none is decoded or kept twice.

use std::sync::{Arc, Weak};

use super::assets::{Asset, Source};
use crate::effect::{Assets, EffectError, Stamp};
use crate::shared::Lock;

#[derive(Default)]
pub(crate) struct AssetCache(Lock<Vec<Entry>>);

#[derive(Clone)]
struct Entry {
    source: Source,
    stamp: Option<Stamp>,
    asset: Weak<Asset>,
    warnings: Vec<String>,
}

impl AssetCache {
    pub(super) fn find(
        &self,
        source: &Source,
        stamp: &Option<Stamp>,
    ) -> Option<(Arc<Asset>, Vec<String>)> {
        let is_same = |it: &&Entry| stamp.is_some() && it.source == *source && it.stamp == *stamp;
        let known = |entry: &Entry| Some((entry.asset.upgrade()?, entry.warnings.clone()));
        self.0.lock().iter().filter(is_same).find_map(known)
    }

    /// Returns an asset and the warnings about it. `read` is called unless its file is as it was.
    pub(super) fn get(
        &self,
        files: &Assets,
        source: &Source,
        read: impl FnOnce(&mut Vec<String>) -> Result<Asset, EffectError>,
    ) -> Result<(Arc<Asset>, Vec<String>), EffectError> {
        let stamp = source.stamp(files);
        if let Some(found) = self.find(source, &stamp) {
            return Ok(found);
        }
        let mut warnings = Vec::new();
        let asset = read(&mut warnings)?;
        let others: Vec<_> = self.0.lock().iter().filter_map(|it| it.asset.upgrade()).collect();
        let equal = others.into_iter().find(|other| **other == asset);
        let asset = equal.unwrap_or_else(|| Arc::new(asset));
        // A file that was saved while it was read may not be what the stamp says.
        let stamp = stamp.clone().filter(|_| source.stamp(files) == stamp);
        let mut entries = self.0.lock();
        let is_outdated =
            |it: &Entry| it.source == *source && it.asset.as_ptr() == Arc::as_ptr(&asset);
        entries.retain(|entry| entry.asset.strong_count() > 0 && !is_outdated(entry));
        entries.push(Entry {
            source: source.clone(),
            stamp,
            asset: Arc::downgrade(&asset),
            warnings: warnings.clone(),
        });
        Ok((asset, warnings))
    }
}
