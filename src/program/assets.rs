//! The files that an effect names, read into the cells that the kernels sample.

use std::sync::Arc;

use glam::{UVec3, Vec3, Vec4};

use crate::effect::{
    Assets, Collider, EffectError, Emitter, Force, MeshPart, Problem, Shape, Zone,
};
use crate::field::ImportOptions;
use crate::geometry::{Grid, Part};

/// A palette is looked up among the words, where a large one would be in the way.
const MOST_SWATCHES: usize = 16_384;

/// A vector field, a grid with four samples a cell, the sites of a mesh, or a palette's colours.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Asset {
    pub cells: Vec<Vec4>,
    pub size: UVec3,
    pub min: Vec3,
    pub max: Vec3,
    /// For a grid: the greatest difference between neighbours.
    pub steepest: f32,
}

/// Which file an asset is, and how it is read.
#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    Field(String, ImportOptions),
    Heights(String),
    Distances(String, u32),
    Sites(String, MeshPart),
    Palette(String),
}

impl Source {
    pub fn of_field(field: &crate::effect::Field) -> Self {
        Self::Field(field.file.clone(), field.import.clone())
    }

    pub fn of_collider(collider: &Collider) -> Option<Self> {
        match collider {
            Collider::Heightfield(grid) => Some(Self::Heights(grid.file.clone())),
            Collider::DistanceField(grid) => {
                Some(Self::Distances(grid.file.clone(), grid.resolution))
            }
            _ => None,
        }
    }
}

pub(crate) fn part_of(part: MeshPart) -> Part {
    match part {
        MeshPart::Surface => Part::Surface,
        MeshPart::Vertices => Part::Vertices,
        MeshPart::Edges => Part::Edges,
        MeshPart::Volume => Part::Volume,
    }
}

pub(super) type AssetList = Vec<(Source, Arc<Asset>)>;

/// Reads each of an effect's assets once, however often it is named.
pub(super) struct Reader<'a> {
    pub files: &'a Assets,
    /// Those that the scene has already. An equal one is shared, not kept twice.
    pub loaded: Vec<Arc<Asset>>,
    pub read: AssetList,
    pub warnings: Vec<String>,
}

impl Reader<'_> {
    /// `colliders` is the key that the emitter's colliders have in the file.
    pub fn assets_of(
        &mut self,
        emitter: &Emitter,
        colliders: &str,
    ) -> Result<AssetList, EffectError> {
        let mut wanted = Vec::new();
        for (force, index) in emitter.forces.iter().zip(0..) {
            if let Force::Field(field) = force {
                wanted.push((Source::of_field(field), "forces", Some(index), "file"));
            }
        }
        for (zone, index) in emitter.zones.iter().zip(0..) {
            if let Zone::Field(field) = zone {
                wanted.push((Source::of_field(field), "zones", Some(index), "file"));
            }
        }
        for (collider, index) in emitter.colliders.iter().zip(0..) {
            wanted
                .extend(Source::of_collider(collider).map(|s| (s, colliders, Some(index), "file")));
        }
        if let Shape::MeshShape(mesh) = &emitter.shape {
            wanted.push((Source::Sites(mesh.file.clone(), mesh.on), "shape", None, "file"));
        }
        if let Some(palette) = emitter.palette.as_ref().filter(|palette| !palette.image.is_empty())
        {
            wanted.push((Source::Palette(palette.image.clone()), "palette", None, "image"));
        }
        let get = |(source, setting, index, key): (Source, _, Option<usize>, _)| {
            let asset = self.get(&source).map_err(|error| {
                index.into_iter().fold(error.under(key), EffectError::at).under(setting)
            })?;
            Ok((source, asset))
        };
        wanted.into_iter().map(get).collect()
    }

    fn get(&mut self, source: &Source) -> Result<Arc<Asset>, EffectError> {
        if let Some((_, asset)) = self.read.iter().find(|(known, _)| known == source) {
            return Ok(asset.clone());
        }
        let asset = self.read_file(source)?;
        let equal = self.loaded.iter().find(|known| ***known == asset).cloned();
        let asset = equal.unwrap_or_else(|| Arc::new(asset));
        self.read.push((source.clone(), asset.clone()));
        Ok(asset)
    }

    fn read_file(&mut self, source: &Source) -> Result<Asset, EffectError> {
        Ok(match source {
            Source::Field(file, options) => {
                let imported = self.files.field(file, options)?;
                let warnings = imported.warnings.iter();
                self.warnings.extend(warnings.map(|warning| format!("{file}: {warning}")));
                let field = imported.field;
                Asset {
                    cells: field.vectors().iter().map(|&v| Vec3::from(v).extend(0.0)).collect(),
                    size: field.dimensions().into(),
                    min: field.min().into(),
                    max: field.max().into(),
                    steepest: 0.0,
                }
            }
            Source::Heights(file) => Asset::of_grid(&*self.files.heights(file)?),
            Source::Distances(file, cells) => Asset::of_grid(&*self.files.distances(file, *cells)?),
            Source::Sites(file, part) => {
                let sites = self.files.mesh(file)?.sites(part_of(*part));
                let fault = |error| EffectError::new(Problem::Asset, format!("{file}: {error}"));
                Asset { cells: sites.map_err(fault)?, ..Asset::default() }
            }
            Source::Palette(file) => {
                let image = self.files.image(file)?;
                let pixels = image.pixels();
                let count = pixels.len().min(MOST_SWATCHES);
                let swatch = |index: usize| {
                    let pixel = Vec4::from(
                        pixels[(index as u64 * pixels.len() as u64 / count as u64) as usize],
                    );
                    (pixel / pixel.w.max(1e-9)).with_w(pixel.w)
                };
                Asset { cells: (0..count).map(swatch).collect(), ..Asset::default() }
            }
        })
    }
}

impl Asset {
    fn of_grid(grid: &Grid) -> Self {
        let (values, size) = (grid.values(), UVec3::from(grid.dimensions()));
        let rows = values.chunks(size.x as usize);
        let across = rows.flat_map(|row| row.windows(2).map(|pair| pair[1] - pair[0]));
        let down = values.iter().zip(&values[size.x as usize..]).map(|(near, far)| far - near);
        let cell = |four: &[f32]| Vec4::from_array(std::array::from_fn(|i| four[i % four.len()]));
        Self {
            cells: values.chunks(4).map(cell).collect(),
            size,
            min: grid.min().into(),
            max: grid.max().into(),
            steepest: across.chain(down).map(f32::abs).fold(0.0, f32::max),
        }
    }
}
