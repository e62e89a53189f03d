//! `motes field preview`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use glam::{Vec2, Vec3};
use motes_preview::write_whole;

use super::canvas::{Area, Canvas, INK};
use super::speed_scale::SpeedScale;
use super::{Source, slices, streamlines};
use crate::{Result, arguments};

const SIDES: std::ops::RangeInclusive<u32> = 200..=8192;

#[derive(Args)]
pub struct Preview {
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1200x900", value_parser = arguments::size)]
    size: [u32; 2],
    /// At most so many streamlines
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=5000))]
    lines: u32,
    /// The direction from which they are seen [default: from above and in front, or across a flat field]
    #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::direction)]
    from: Option<[f32; 3]>,
    /// Draw so many slices instead
    #[arg(long, value_name = "N", conflicts_with_all = ["lines", "from"], value_parser = clap::value_parser!(u32).range(1..=36))]
    slices: Option<u32>,
    /// The axis that the slices are stacked along [default: y, or that of a flat field]
    #[arg(long, requires = "slices", ignore_case = true)]
    across: Option<Axis>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, ValueEnum)]
enum Axis {
    X,
    Y,
    Z,
}

impl Preview {
    pub fn run(self) -> Result {
        if self.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
            return Err(format!("{}: only PNG files can be written", self.output.display()).into());
        }
        if !self.size.iter().all(|side| SIDES.contains(side)) {
            let (least, most) = SIDES.into_inner();
            return Err(format!("the picture must be {least} to {most} pixels a side").into());
        }
        self.source.check_output(&self.output)?;
        let (field, mut canvas) = (self.source.open()?, Canvas::new(self.size)?);
        let scale = SpeedScale::of(&field);
        let em = canvas.em;
        let area = Area {
            corner: Vec2::new(1.0, 3.0) * em,
            size: canvas.size() - Vec2::new(7.5, 4.0) * em,
        };
        let flat_axis = field.dimensions().iter().position(|&voxels| voxels == 1);
        match self.slices {
            Some(count) => {
                let axis = self.across.map(|axis| axis as usize).or(flat_axis).unwrap_or(1);
                slices::draw(&mut canvas, area, &field, &scale, axis, count);
            }
            None => {
                let usual = flat_axis.map_or(Vec3::new(0.5, 0.45, 0.85), |axis| Vec3::AXES[axis]);
                let from = self.from.map_or(usual.normalize(), Vec3::from);
                streamlines::draw(&mut canvas, area, &field, &scale, from, self.lines);
            }
        }

        let name = self.source.file.file_name().unwrap_or_default().to_string_lossy();
        let [x, y, z] = field.dimensions();
        canvas.text(&format!("{name}   {x} × {y} × {z} voxels"), Vec2::splat(em), [0.0; 2], INK);
        scale.draw_legend(&mut canvas);
        Ok(write_whole(&self.output, &canvas.image.to_png())?)
    }
}
