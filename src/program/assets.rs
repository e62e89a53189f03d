//! The files that an effect names, read into the cells that the kernels sample.

use std::sync::Arc;

use glam::{UVec2, UVec3, Vec3, Vec4};

use super::sheet::{Reading, Sheet};
use crate::effect::limits::MAX_ASSET_BYTES;
use crate::effect::{
    Assets, Collider, EffectError, Emitter, Force, Material, MeshPart, Model, Problem, Shape, Zone,
};
use crate::field::ImportOptions;
use crate::geometry::{Grid, ModelFacts, Part};

/// A palette is looked up among the words, where a large one would be in the way.
const MOST_SWATCHES: usize = 16_384;

/// A vector field, a grid with four samples a cell, the sites or corners of a mesh, a palette's
/// colours, or a texture.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Asset {
    pub cells: Vec<Vec4>,
    pub size: UVec3,
    pub min: Vec3,
    pub max: Vec3,
    /// For a grid: the greatest difference between neighbours.
    pub steepest: f32,
    pub model: ModelFacts,
    pub sheet: Sheet,
}

/// Which file an asset is, and how it is read.
#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    Field(String, ImportOptions),
    Heights(String),
    Distances(String, u32),
    Sites(String, MeshPart),
    Palette(String),
    /// Whether it is in pieces, and whether centred.
    Model(String, bool, bool),
    Sheet(String, UVec2, Reading),
}

impl Source {
    pub fn of_field(field: &crate::effect::Field) -> Self {
        Self::Field(field.file.clone(), field.import.clone())
    }

    pub fn of_model(model: &Model) -> Self {
        Self::Model(model.file.clone(), model.pieces, model.centre)
    }

    /// Its texture and its normal map, each with its keys from the innermost out.
    pub fn of_material(material: &Material) -> [Option<(Self, &'static [&'static str])>; 2] {
        let tiles = UVec2::new(material.flipbook.columns, material.flipbook.rows);
        let sheet = |file: &String, reading, keys: &'static [&'static str]| {
            (!file.is_empty()).then(|| (Self::Sheet(file.clone(), tiles, reading), keys))
        };
        let reading = if material.red_as_alpha { Reading::RedAsAlpha } else { Reading::Color };
        let normals = match (&material.lit, &material.refraction) {
            (Some(lit), _) => sheet(&lit.normal_map, Reading::Normals, &["normal_map", "lit"]),
            (_, Some(bent)) => {
                sheet(&bent.normal_map, Reading::Normals, &["normal_map", "refraction"])
            }
            _ => None,
        };
        [sheet(&material.texture, reading, &["texture"]), normals]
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
        MeshPart::Pieces => Part::Pieces,
    }
}

pub(super) type AssetList = Vec<(Source, Arc<Asset>)>;

/// Reads each of an effect's assets once, however often it is named.
pub(super) struct Reader<'a> {
    pub files: &'a Assets,
    /// Those that the scene has already. An equal one is shared, not kept twice.
    pub loaded: Vec<Arc<Asset>>,
    pub read: AssetList,
    /// How many more bytes they may take.
    pub room: usize,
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
        let mut assets: AssetList = wanted.into_iter().map(get).collect::<Result<_, _>>()?;
        assets.append(&mut self.assets_of_look(emitter)?);
        Ok(assets)
    }

    fn assets_of_look(&mut self, emitter: &Emitter) -> Result<AssetList, EffectError> {
        let ground = emitter.sprite.ground.as_ref().and_then(Source::of_collider);
        let sheets = Source::of_material(&emitter.material).into_iter().flatten();
        let wanted = sheets
            .map(|(source, keys)| (source, keys, "material"))
            .chain(ground.map(|source| (source, &["file", "ground"][..], "sprite")))
            .chain(
                emitter.mesh.iter().map(|model| (Source::of_model(model), &["file"][..], "mesh")),
            );
        let get = |(source, keys, setting): (Source, &[&str], _)| {
            let locate =
                |error| keys.iter().fold(error, |e: EffectError, key| e.under(key)).under(setting);
            self.get(&source).map_err(locate).map(|asset| (source, asset))
        };
        wanted.map(get).collect()
    }

    pub fn get(&mut self, source: &Source) -> Result<Arc<Asset>, EffectError> {
        if let Some((_, asset)) = self.read.iter().find(|(known, _)| known == source) {
            return Ok(asset.clone());
        }
        let asset = self.read_file(source)?;
        let bytes = size_of_val(&asset.cells[..]) + size_of_val(&asset.sheet.texels[..]);
        self.room = self.room.checked_sub(bytes).ok_or_else(|| {
            let most = MAX_ASSET_BYTES >> 30;
            let cause = format!("an effect's assets may take at most {most} GiB of memory in all");
            EffectError::new(Problem::Asset, cause)
        })?;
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
                    ..Asset::default()
                }
            }
            Source::Heights(file) => Asset::of_grid(&*self.files.heights(file)?),
            Source::Distances(file, cells) => Asset::of_grid(&*self.files.distances(file, *cells)?),
            Source::Sites(file, part) => {
                let sites = self.files.mesh(file)?.sites(part_of(*part));
                let fault = |error| EffectError::new(Problem::Asset, format!("{file}: {error}"));
                Asset { cells: sites.map_err(fault)?, ..Asset::default() }
            }
            Source::Model(file, in_pieces, is_centred) => {
                let table = self.files.mesh(file)?.corner_table(*in_pieces, *is_centred);
                let fault = |error| EffectError::new(Problem::Asset, format!("{file}: {error}"));
                let table = table.map_err(fault)?;
                Asset { cells: table.rows, model: table.facts, ..Asset::default() }
            }
            Source::Sheet(file, tiles, reading) => {
                let sheet = Sheet::new(&*self.files.image(file)?, *tiles, *reading);
                Asset { sheet, ..Asset::default() }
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
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_reading_a_file_counts_once_against_the_limit() {
        let mut files = Assets::default();
        files.insert("a", &b"2,1,1, 0,0,0, 1,1,1, 1,2,3, 4,5,6"[..]);
        let mut reader =
            Reader { files: &files, loaded: vec![], read: vec![], room: 64, warnings: vec![] };
        let results = [1.0, 2.0, 1.0, 3.0].map(|vector_scale| {
            let options = ImportOptions { vector_scale, ..Default::default() };
            reader.get(&Source::Field("a".into(), options)).is_ok()
        });
        assert_eq!(results, [true, true, true, false]);
    }
}
