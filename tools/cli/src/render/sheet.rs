//! A flipbook sheet.
//!
//! A rendered pixel has light `C` and covers `A` of what is behind it. A PNG has straight alpha,
//! which can't hold more light than it covers, so the sheet's alpha is `max(A, C)` and its colour
//! `C` over that. That is exact with the blend `alpha` if no pixel needs more than `A`, and with
//! `additive` if nothing covers. Otherwise it is added on top of a black *matte* whose alpha is `A`.

use std::io::Write;
use std::path::{Path, PathBuf};

use motes::Image;
use motes::effect::{Blend, Color, Preview};
use motes_preview::Draft;

use super::player::{self, Layer, player};
use super::reel::Reel;
use crate::inputs::Inputs;
use crate::{Result, output};

/// motes scales a larger texture down.
const MOST_SIDE: u32 = 4096;
const MOST_TILES_A_SIDE: u32 = 256;
const MATTE: &str = "matte.png";
const PLAYER: &str = "player.json";

#[derive(Clone, Copy)]
pub struct Sheet {
    grid: [u32; 2],
    tile: [u32; 2],
    brightest: f64,
}

pub fn default_tile([columns, rows]: [u32; 2]) -> [u32; 2] {
    [(MOST_SIDE / columns.max(rows)).clamp(1, 256); 2]
}

/// Takes out what would show a tile's edges. The ground stays, unseen, to hide what is under it.
pub fn clear_the_stage(preview: &mut Preview) {
    preview.background = Color([0.0; 4]);
    preview.bloom = 0.0;
    preview.ground.iter_mut().for_each(|ground| ground.color.0[3] = 0.0);
}

/// Refuses to lose a file to the matte or the player. Only rendering shows whether there will be a
/// matte, so its name must be free either way.
pub fn check_companions(sheet: &Path, inputs: &Inputs) -> Result {
    inputs.check_output(&beside(sheet, MATTE), "the sheet's matte")?;
    inputs.check_output(&beside(sheet, PLAYER), "the sheet's player")?;
    player::check_unedited(&beside(sheet, PLAYER))
}

impl Sheet {
    pub fn new(grid: [u32; 2], tile: [u32; 2], brightest: f64) -> Result<Self> {
        if grid.iter().any(|&tiles| tiles > MOST_TILES_A_SIDE) {
            return Err(format!("a sheet has at most {MOST_TILES_A_SIDE} tiles a side").into());
        }
        let [width, height] = [0, 1].map(|axis| u64::from(grid[axis]) * u64::from(tile[axis]));
        if width.max(height) > MOST_SIDE.into() {
            return Err(format!(
                "the sheet would be {width}x{height} pixels, and the limit is {MOST_SIDE} a side; --size is that of one tile"
            )
            .into());
        }
        Ok(Self { grid, tile, brightest })
    }

    pub fn frames(&self) -> u32 {
        self.grid[0] * self.grid[1]
    }

    pub fn write(&self, path: &Path, mut reel: Reel) -> Result {
        let count = self.size().iter().product::<u32>() as usize;
        let (mut texels, mut cover) = (vec![[0; 4]; count], vec![0; count]);
        let mut is_cut_off = false;
        reel.play(|frame, image| {
            let (own_texels, own_cover) = self.encode(image);
            is_cut_off |= self.is_cut_off(&own_texels);
            self.paste(frame, &own_texels, &mut texels);
            self.paste(frame, &own_cover, &mut cover);
            Ok(())
        })?;

        let mut files = vec![(path.to_owned(), self.png(&texels)?)];
        // One level is rounding.
        let adds = texels.iter().zip(&cover).any(|(texel, &cover)| texel[3] - cover > 1);
        let covers = cover.iter().any(|&cover| cover > 0);
        let blend = if adds { Blend::Additive } else { Blend::Alpha };
        let mut layers = vec![Layer::new("sheet", path, blend, self.brightest)];
        if adds && covers {
            let matte = beside(path, MATTE);
            layers.insert(0, Layer::new("matte", &matte, Blend::Alpha, 1.0));
            let texels: Vec<_> = cover.iter().map(|&cover| [0, 0, 0, cover]).collect();
            files.push((matte, self.png(&texels)?));
        }
        let effect = beside(path, PLAYER);
        let player = player(&layers, self.grid, &reel);
        player.validate().map_err(|error| format!("no effect could play this sheet: {error}"))?;
        files.push((effect.clone(), player::to_json(player).into_bytes()));
        // It may have been edited during the wait.
        player::check_unedited(&effect)?;

        let mut drafts = Vec::new();
        for (path, bytes) in &files {
            let mut draft = Draft::new(path)?;
            draft.write_all(bytes)?;
            drafts.push(draft);
        }
        drafts.into_iter().try_for_each(Draft::publish)?;
        if is_cut_off {
            output::report("warning: the tiles' edges cut the effect off; try --fit or --fov");
        }
        if layers.len() > 1 {
            let matte = files[1].0.display();
            output::report(&format!("note: it both adds and covers, so {matte} goes under it"));
        }
        output::report(&format!("note: {} plays the sheet", effect.display()));
        Ok(())
    }

    fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.grid[axis] * self.tile[axis])
    }

    /// A frame's texels, and its true alpha.
    fn encode(&self, mut image: Image) -> (Vec<[u8; 4]>, Vec<u8>) {
        /// Less light than this is black in sRGB bytes.
        const DARK: f32 = 1e-4;
        let range = self.brightest as f32;
        let encode = |pixel: &mut [f32; 4]| {
            let [r, g, b, _] = pixel.map(|light| (light / range).clamp(0.0, 1.0));
            let cover = (pixel[3].clamp(0.0, 1.0) * 255.0).round();
            // The alpha is rounded first and upwards, so that the colour makes up for it.
            let needed = ((r.max(g).max(b) - DARK / range) * 255.0).ceil();
            let alpha = cover.max(needed) / 255.0;
            *pixel = [r.min(alpha), g.min(alpha), b.min(alpha), alpha];
            cover as u8
        };
        let cover = image.pixels_mut().iter_mut().map(encode).collect();
        (bled(&image.to_srgb8(), self.tile[0] as usize), cover)
    }

    /// Whether a tile's rim has more than a stray spark, and yet isn't a solid background.
    fn is_cut_off(&self, tile: &[[u8; 4]]) -> bool {
        let width = self.tile[0] as usize;
        let sides = tile.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
        let rim = sides.chain(&tile[..width]).chain(&tile[tile.len() - width..]);
        let covered = rim.clone().filter(|texel| texel[3] > 16).count();
        (rim.clone().count() / 50 + 1..rim.count()).contains(&covered)
    }

    fn paste<T: Copy>(&self, frame: u32, tile: &[T], sheet: &mut [T]) {
        let [left, top] =
            [frame % self.grid[0] * self.tile[0], frame / self.grid[0] * self.tile[1]];
        let rows = sheet.chunks_mut(self.size()[0] as usize).skip(top as usize);
        for (row, own) in rows.zip(tile.chunks(self.tile[0] as usize)) {
            row[left as usize..][..own.len()].copy_from_slice(own);
        }
    }

    fn png(&self, texels: &[[u8; 4]]) -> Result<Vec<u8>> {
        let (mut bytes, [width, height]) = (Vec::new(), self.size());
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(texels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// Gives each clear texel the colour of its most solid neighbour. Otherwise an engine that filters
/// straight alpha would draw dark rims.
fn bled(texels: &[[u8; 4]], width: usize) -> Vec<[u8; 4]> {
    let around = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
    let bleed = |(at, &texel): (usize, &[u8; 4])| {
        if texel[3] > 0 {
            return texel;
        }
        let rows = around(at / width, texels.len() / width);
        let neighbours = rows.flat_map(|y| &texels[y * width..][around(at % width, width)]);
        neighbours.max_by_key(|it| it[3]).map_or(texel, |&[r, g, b, _]| [r, g, b, 0])
    };
    texels.iter().enumerate().map(bleed).collect()
}

/// `fire.png` and `matte.png` give `fire-matte.png`.
fn beside(sheet: &Path, ending: &str) -> PathBuf {
    let mut name = sheet.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{ending}"));
    sheet.with_file_name(name)
}
