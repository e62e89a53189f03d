//! An effect as a Bevy asset.

use bevy::asset::{UntypedAssetId, VisitAssetDependencies};
use bevy::prelude::*;

/// A [`motes::Effect`], with those of its images and meshes that are Bevy's own.
///
/// Changing it, or any file or asset that it uses, changes its instances while they play.
#[derive(TypePath, Clone, Debug, Default)]
pub struct ParticleEffect {
    /// Its settings.
    pub effect: motes::Effect,
    /// The images that stand for files of these names.
    pub images: Vec<(String, Handle<Image>)>,
    /// Likewise for meshes.
    pub meshes: Vec<(String, Handle<Mesh>)>,
}

impl Asset for ParticleEffect {}

impl VisitAssetDependencies for ParticleEffect {
    fn visit_dependencies(&self, visit: &mut impl FnMut(UntypedAssetId)) {
        self.images.iter().for_each(|(_, image)| visit(image.id().untyped()));
        self.meshes.iter().for_each(|(_, mesh)| visit(mesh.id().untyped()));
    }
}

impl From<motes::Effect> for ParticleEffect {
    fn from(effect: motes::Effect) -> Self {
        Self { effect, ..default() }
    }
}

impl ParticleEffect {
    /// The built-in effect of that name, such as `fire`.
    pub fn preset(name: &str) -> Option<Self> {
        motes::Effect::preset(name).map(Self::from)
    }

    /// Reads the text of an effect file.
    pub fn from_json(text: &str) -> Result<Self, motes::effect::EffectError> {
        motes::Effect::from_json(text).map(Self::from)
    }

    /// Has an image stand for the file `name`. It must be uncompressed, and keep its pixels in the main world.
    #[must_use]
    pub fn with_image(mut self, name: &str, image: Handle<Image>) -> Self {
        self.images.push((name.into(), image));
        self
    }

    /// Has a mesh stand for the file `name`. It must keep its vertices in the main world.
    #[must_use]
    pub fn with_mesh(mut self, name: &str, mesh: Handle<Mesh>) -> Self {
        self.meshes.push((name.into(), mesh));
        self
    }
}
