//! The files that an effect names, read into the cells that the kernels sample.

use std::sync::Arc;

use glam::{BVec2, UVec3, Vec3, Vec4};

use super::AssetCache;
use super::material_sheets::sheets_of;
use super::sheet::{MAX_SIDE, Sheet, SheetOptions, TextureKind};
use crate::effect::limits::MAX_ASSET_BYTES;
use crate::effect::{
    Assets, Collider, EffectError, Emitter, Force, MeshPart, MeshShape, Model, ModelShape, Problem,
    Ribbon, Shape, Stamp, Zone,
};
use crate::field::ImportOptions;
use crate::geometry::{Detail, GeometryError, Grid, Mesh, ModelFacts, Part, Picture};
use crate::shared::{MAX_SHEETS, Site, word_count};

/// A palette is stored in the parameter table, which must stay small.
const MAX_SWATCHES: usize = 16_384;

/// A vector field, a grid with four samples a cell, the sites or vertices of a mesh, a palette's
/// colours, or a texture with the outlines of its tiles.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Asset {
    pub cells: Vec<Vec4>,
    pub size: UVec3,
    pub min: Vec3,
    pub max: Vec3,
    /// The greatest difference between neighbouring samples of a grid.
    pub steepest: f32,
    /// The greatest magnitude of its vectors or samples, or how far its sites are from the origin.
    pub largest: f32,
    pub model: ModelFacts,
    pub sheet: Sheet,
}

/// Which file an asset is, and how it is read.
#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    /// These two end with whether the host may change them.
    Field(String, ImportOptions, bool),
    Distances(String, u32, bool),
    Heights(String),
    /// The asset's size is the number of its sites, and then that of the mesh's vertices.
    Sites(String, MeshPart, Detail),
    ImageSites(String),
    Picture(String),
    Palette(String),
    /// A mesh to draw, with whether it is split into pieces and whether it is centred.
    Model(String, bool, bool),
    BuiltIn(ModelShape, bool),
    Sheet(String, SheetOptions),
}

impl Source {
    pub(super) fn stamp(&self, files: &Assets) -> Option<Stamp> {
        let (Self::Field(file, ..)
        | Self::Heights(file)
        | Self::Distances(file, ..)
        | Self::Sites(file, ..)
        | Self::ImageSites(file)
        | Self::Picture(file)
        | Self::Palette(file)
        | Self::Model(file, ..)
        | Self::Sheet(file, _)) = self
        else {
            return Some(Stamp::Content(0));
        };
        files.stamp(file, matches!(self, Self::Distances(..) | Self::Sites(..) | Self::Model(..)))
    }

    pub fn of_field(field: &crate::effect::Field) -> Self {
        Self::Field(field.file.clone(), field.import.clone(), field.live)
    }

    pub fn live_name(&self) -> Option<&str> {
        match self {
            Self::Field(file, _, true) | Self::Distances(file, _, true) => Some(file),
            _ => None,
        }
    }

    pub fn of_shape(shape: &Shape) -> Option<Self> {
        match shape {
            Shape::MeshShape(mesh) => {
                Some(Self::Sites(mesh.file.clone(), mesh.on, detail_of(mesh)))
            }
            Shape::ImageShape(image) => Some(Self::ImageSites(image.file.clone())),
            _ => None,
        }
    }

    /// The picture that gives a shape's particles their colours.
    pub fn of_picture(shape: &Shape) -> Option<Self> {
        match shape {
            Shape::MeshShape(mesh) if !mesh.texture.is_empty() => {
                Some(Self::Picture(mesh.texture.clone()))
            }
            Shape::ImageShape(image) if image.colored => Some(Self::Picture(image.file.clone())),
            _ => None,
        }
    }

    pub fn of_model(model: &Model) -> Self {
        match &model.shape {
            Some(shape) => Self::BuiltIn(shape.clone(), model.centre),
            None => Self::Model(model.file.clone(), model.pieces, model.centre),
        }
    }

    pub fn of_collider(collider: &Collider) -> Option<Self> {
        match collider {
            Collider::Heightfield(grid) => Some(Self::Heights(grid.file.clone())),
            Collider::DistanceField(sdf) => {
                Some(Self::Distances(sdf.file.clone(), sdf.resolution, sdf.live))
            }
            _ => None,
        }
    }
}

fn detail_of(shape: &MeshShape) -> Detail {
    Detail {
        deforms: shape.deforms,
        has_colors: shape.vertex_colors,
        has_uvs: !shape.texture.is_empty(),
    }
}

/// The table for births on a mesh that stands for that of `shape`, and the number of its sites.
pub(crate) fn sites_of(mesh: &Mesh, shape: &MeshShape) -> Result<(Vec<Vec4>, u32), GeometryError> {
    mesh.detailed_sites(part_of(shape.on), detail_of(shape))
}

fn part_of(part: MeshPart) -> Part {
    match part {
        MeshPart::Surface => Part::Surface,
        MeshPart::Vertices => Part::Vertices,
        MeshPart::Edges => Part::Edges,
        MeshPart::Volume => Part::Volume,
        MeshPart::Pieces => Part::Pieces,
    }
}

pub(super) type AssetList = Vec<(Source, Arc<Asset>)>;

/// A material's sheets, by their indices.
pub(crate) type Sheets = [Option<Arc<Asset>>; MAX_SHEETS as usize];

/// Reads each of an effect's assets once, however often it is named.
pub(super) struct Reader<'a> {
    pub files: &'a Assets,
    pub cache: &'a AssetCache,
    pub read: AssetList,
    /// How many more bytes the effect's assets may take.
    pub room: usize,
    pub warnings: Vec<String>,
}

impl Reader<'_> {
    /// `list` is the key of the emitter's colliders in the effect file, for error messages. If the
    /// emitter lays a trail, `trail_of` is the one whose colour it takes.
    pub fn assets_of(
        &mut self,
        emitter: &Emitter,
        trail_of: Option<&Emitter>,
        list: &str,
    ) -> Result<(AssetList, Sheets), EffectError> {
        let model =
            emitter.mesh.as_ref().map(|model| self.get(&Source::of_model(model))).transpose();
        let model = model.map_err(|error| error.under("file").under("mesh"))?;
        let wraps = emitter.material.wrap || model.is_some_and(|asset| asset.model.repeats_texture);
        let is_tube = emitter.ribbon.iter().any(|ribbon| ribbon.tube.is_some());
        let wraps =
            BVec2::new(wraps || emitter.ribbon.iter().any(Ribbon::wraps_texture), wraps || is_tube);
        let brightness =
            emitter.color.brightest() * trail_of.map_or(1.0, |head| head.color.brightest());

        let mut assets = Vec::new();
        // An error is reported at `setting[index]` and then `keys`, which are innermost first.
        let mut add = |source, setting, index: Option<usize>, keys: &[&str]| {
            let asset = self.get(&source).map_err(|error| {
                let error = keys.iter().copied().fold(error, EffectError::under);
                index.into_iter().fold(error, EffectError::at).under(setting)
            });
            asset.map(|asset| assets.push((source, asset)))
        };
        for (index, force) in emitter.forces.iter().enumerate() {
            if let Force::Field(field) = force {
                add(Source::of_field(field), "forces", Some(index), &["file"])?;
            }
        }
        for (index, zone) in emitter.zones.iter().enumerate() {
            if let Zone::Field(field) = zone {
                add(Source::of_field(field), "zones", Some(index), &["file"])?;
            }
        }
        for (index, collider) in emitter.colliders.iter().enumerate() {
            if let Some(grid) = Source::of_collider(collider) {
                add(grid, list, Some(index), &["file"])?;
            }
        }
        if let Some(sites) = Source::of_shape(&emitter.shape) {
            add(sites, "shape", None, &["file"])?;
        }
        if let Some(picture) = Source::of_picture(&emitter.shape) {
            add(picture, "shape", None, &["texture"])?;
        }
        if let Some(palette) = emitter.palette.as_ref().filter(|it| !it.image.is_empty()) {
            add(Source::Palette(palette.image.clone()), "palette", None, &["image"])?;
        }

        if let Some(grid) = emitter.sprite.ground.as_ref().and_then(Source::of_collider) {
            add(grid, "sprite", None, &["file", "ground"])?;
        }
        if let Some(model) = &emitter.mesh {
            add(Source::of_model(model), "mesh", None, &["file"])?;
        }
        let mut sheets = Sheets::default();
        for wanted in sheets_of(&emitter.material, brightness, wraps) {
            let asset = self.get(&wanted.source).map_err(|error| wanted.locate(error))?;
            sheets[wanted.index as usize] = Some(asset.clone());
            assets.push((wanted.source, asset));
        }
        Ok((assets, sheets))
    }

    pub fn get(&mut self, source: &Source) -> Result<Arc<Asset>, EffectError> {
        if let Some((_, asset)) = self.read.iter().find(|(known, _)| known == source) {
            return Ok(asset.clone());
        }
        let read = |warnings: &mut _| self.read_file(source, warnings);
        // What the host changes is shared with no other effect.
        let own = AssetCache::default();
        let cache = if source.live_name().is_some() { &own } else { self.cache };
        let (asset, mut warnings) = cache.get(self.files, source, read)?;
        self.warnings.append(&mut warnings);
        let bytes = size_of_val(&asset.cells[..]) + asset.sheet.bytes();
        self.room = self.room.checked_sub(bytes).ok_or_else(|| {
            let max = MAX_ASSET_BYTES >> 20;
            let cause = format!("an effect's assets may take at most {max} MiB of memory in all");
            EffectError::new(Problem::Asset, cause)
        })?;

        self.read.push((source.clone(), asset.clone()));
        Ok(asset)
    }

    fn read_file(&self, source: &Source, warnings: &mut Vec<String>) -> Result<Asset, EffectError> {
        let fault = |file, error| EffectError::new(Problem::Asset, format!("{file}: {error}"));
        Ok(match source {
            Source::Field(file, options, _) => {
                let imported = self.files.field(file, options)?;
                warnings
                    .extend(imported.warnings.iter().map(|warning| format!("{file}: {warning}")));
                let field = imported.field;
                Asset {
                    cells: field.vectors().iter().map(|&v| Vec3::from(v).extend(0.0)).collect(),
                    largest: field
                        .vectors()
                        .iter()
                        .map(|&v| Vec3::from(v).length())
                        .fold(0.0, f32::max),
                    size: field.dimensions().into(),
                    min: field.min().into(),
                    max: field.max().into(),
                    ..Asset::default()
                }
            }
            Source::Heights(file) => Asset::of_grid(&*self.files.heights(file)?),
            Source::Distances(file, cells, _) => {
                Asset::of_grid(&*self.files.distances(file, *cells)?)
            }
            Source::Sites(file, part, detail) => {
                let mesh = self.files.mesh(file)?;
                let (cells, count) = mesh
                    .detailed_sites(part_of(*part), *detail)
                    .map_err(|error| fault(file, error))?;
                Asset::of_sites(cells, count, mesh.positions().len() as u32)
            }
            Source::ImageSites(file) => {
                let cells = Picture::new(&*self.files.image(file)?)
                    .sites()
                    .map_err(|error| fault(file, error))?;
                let count = cells.len() as u32 / word_count::<Site>();
                Asset::of_sites(cells, count, 0)
            }
            Source::Picture(file) => {
                let Picture { size, pixels } = Picture::new(&*self.files.image(file)?);
                Asset { cells: pixels, size: size.extend(1), ..Asset::default() }
            }
            Source::Model(file, in_pieces, is_centred) => {
                let table = self.files.mesh(file)?.corner_table(*in_pieces, *is_centred);
                let table = table.map_err(|error| fault(file, error))?;
                Asset { cells: table.rows, model: table.facts, ..Asset::default() }
            }
            Source::BuiltIn(shape, is_centred) => {
                let table = shape.mesh().and_then(|mesh| mesh.corner_table(false, *is_centred));
                let table = table
                    .map_err(|error| EffectError::new(Problem::OutOfRange, error.to_string()))?;
                Asset { cells: table.rows, model: table.facts, ..Asset::default() }
            }
            Source::Sheet(file, options) => {
                let image = match options.kind {
                    TextureKind::Data | TextureKind::Channel(_) => self.files.channels(file)?,
                    _ => self.files.image(file)?,
                };
                if image.size().iter().any(|&side| side > MAX_SIDE) {
                    warnings.push(format!("{file}: it is scaled down to {MAX_SIDE} pixels a side"));
                }
                let (sheet, outlines) = Sheet::new(&image, *options);
                Asset { sheet, cells: bytemuck::cast_slice(&outlines).into(), ..Asset::default() }
            }
            Source::Palette(file) => {
                let image = self.files.image(file)?;
                let pixels = image.pixels();
                let count = pixels.len().min(MAX_SWATCHES);
                let swatch = |index: usize| {
                    let at = index as u64 * pixels.len() as u64 / count as u64;
                    let pixel = Vec4::from(pixels[at as usize]);
                    (pixel / pixel.w.max(1e-9)).with_w(pixel.w)
                };
                Asset { cells: (0..count).map(swatch).collect(), ..Asset::default() }
            }
        })
    }
}

impl Asset {
    fn of_sites(cells: Vec<Vec4>, count: u32, vertices: u32) -> Self {
        let furthest = |&Site { corner, u, v, .. }| {
            [corner, corner + u, corner + v, corner + u + v].map(Vec3::length)
        };
        let sites = bytemuck::cast_slice(&cells[..(count * word_count::<Site>()) as usize]);
        let largest = sites.iter().flat_map(furthest).fold(0.0, f32::max);
        Self { cells, size: UVec3::new(count, vertices, 0), largest, ..Self::default() }
    }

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
            largest: values.iter().map(|value| value.abs()).fold(0.0, f32::max),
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
        let mut reader = Reader {
            files: &files,
            cache: &AssetCache::default(),
            read: vec![],
            room: 64,
            warnings: vec![],
        };
        let results = [1.0, 2.0, 1.0, 3.0].map(|vector_scale| {
            let options = ImportOptions { vector_scale, ..Default::default() };
            reader.get(&Source::Field("a".into(), options, false)).is_ok()
        });
        assert_eq!(results, [true, true, true, false]);
    }
}
