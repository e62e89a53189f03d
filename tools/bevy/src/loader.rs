//! Reads effect files, and all that they name, through Bevy's asset sources.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, ParseAssetPathError, ReadAssetBytesError};
use bevy::prelude::*;
use motes::effect::{Assets, Effect, EffectError};

use crate::ParticleEffect;

#[derive(TypePath)]
pub(crate) struct EffectLoader;

/// Why an effect's file could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file itself could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Its content is at fault, or that of a file that it extends.
    #[error(transparent)]
    Effect(#[from] EffectError),
    /// It gives a name that is no asset's path.
    #[error(transparent)]
    Path(#[from] ParseAssetPathError),
    /// A file that it names could not be read.
    #[error(transparent)]
    File(#[from] Box<ReadAssetBytesError>),
}

impl AssetLoader for EffectLoader {
    type Asset = ParticleEffect;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ParticleEffect, LoadError> {
        let (mut bytes, mut files) = (Vec::new(), Assets::only_in_memory());
        reader.read_to_end(&mut bytes).await?;
        // Each round may bring files that name others.
        loop {
            let (effect, names) = match Effect::from_bytes(&bytes, files.clone()) {
                Ok(effect) => (Some(effect.clone()), effect.missing_files()),
                Err(error) => (None, vec![error.missing_file().ok_or(error.clone())?.into()]),
            };
            let (mut meshes, mut is_whole) = (Vec::new(), true);
            for name in names {
                let path = context.path().resolve_embed_str(&name.replace('\\', "/"))?;
                // A label picks a part of a file, such as `fox.glb#Mesh0/Primitive0`, which only Bevy can find.
                if path.label().is_some() && effect.is_some() {
                    meshes.push((name, path));
                } else {
                    files.insert(name, context.read_asset_bytes(path).await.map_err(Box::new)?);
                    is_whole = false;
                }
            }
            if let Some(effect) = effect.filter(|_| is_whole) {
                let meshes =
                    meshes.into_iter().map(|(name, path)| (name, context.load(path))).collect();
                return Ok(ParticleEffect { effect, meshes, images: Vec::new() });
            }
        }
    }

    /// Any other name works too, as long as the handle's type is known.
    fn extensions(&self) -> &[&str] {
        &["motes.json"]
    }
}
