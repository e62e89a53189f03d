//! A golden: `NAME.png` has an effect's pictures at several times, and `NAME.golden` how they were
//! taken and a digest of the particles. Both come from the reference, so they serve on every machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use motes::effect::Color;
use motes::headless::Headless;
use motes::parity::Comparison;
use motes::{Effect, Image, Options};
use motes_preview::write_whole;
use serde::{Deserialize, Serialize};

use super::digest::{Digests, changes, digests_of};
use super::failure::Failure;
use super::moments;
use super::verdict::Golden;
use crate::camera::Camera;
use crate::playback::seeded;
use crate::{Result, output, progress};

const FORMAT: u32 = 1;
const SIZE: [u32; 2] = [640, 360];

pub type Flags = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// The version of motes that blessed it.
    motes: String,
    /// What the command line said, apart from the effect and the folders.
    flags: Flags,
    size: [u32; 2],
    eye: [f32; 3],
    target: [f32; 3],
    fov: f32,
    #[serde(default)]
    orthographic: bool,
    moments: Vec<Moment>,
}

#[derive(Serialize, Deserialize)]
struct Moment {
    time: f64,
    emitters: Digests,
}

/// An effect to be blessed or judged.
pub struct Subject<'a> {
    pub effect: &'a Effect,
    pub seed: u64,
    pub flags: Flags,
    pub picture: PathBuf,
}

pub fn record_beside(picture: &Path) -> PathBuf {
    picture.with_extension("golden")
}

impl Record {
    pub fn times(&self) -> Vec<f64> {
        self.moments.iter().map(|moment| moment.time).collect()
    }

    fn is_empty(&self) -> bool {
        self.moments.iter().all(|moment| moment.emitters.is_empty())
    }

    pub fn camera(&self, flags: &Camera) -> Camera {
        flags.fixed(
            self.size,
            motes_preview::Camera {
                eye: self.eye,
                target: self.target,
                fov: self.fov,
                is_orthographic: self.orthographic,
            },
        )
    }

    /// Where each moment's picture has its corner on the sheet, and the sheet's size.
    fn layout(&self) -> (impl Iterator<Item = [u32; 2]> + use<>, [u32; 2]) {
        let (count, [width, height]) = (self.moments.len() as u32, self.size);
        let columns = f64::from(count).sqrt().ceil() as u32;
        let corners =
            (0..count).map(move |index| [index % columns * width, index / columns * height]);
        (corners, [columns.saturating_mul(width), count.div_ceil(columns).saturating_mul(height)])
    }
}

impl Subject<'_> {
    fn start(&self, camera: &Camera) -> Result<Headless> {
        let mut player = Headless::on_cpu(&Options::default())?;
        let id = player.scene().load(self.effect)?;
        motes_preview::set_up(player.scene(), &self.effect.preview)?;
        camera.set_in(player.scene(), self.effect)?;
        player.scene().spawn(id, seeded(self.seed))?;
        Ok(player)
    }

    fn visit(
        &self,
        camera: &Camera,
        times: &[f64],
        mut look: impl FnMut(&mut Headless) -> Result,
    ) -> Result {
        let (mut player, mut now, mut bar) =
            (self.start(camera)?, 0.0, progress::bar("playing the golden"));
        for (index, &time) in times.iter().enumerate() {
            player.play(time - std::mem::replace(&mut now, time), 60.0, |_| {})?;
            look(&mut player)?;
            bar((index + 1) as f64 / times.len() as f64);
        }
        Ok(())
    }

    /// Chooses the times, and a camera that frames the particles at all of them.
    pub fn plan(&self, flags: &Camera, time: Option<f64>) -> Result<Record> {
        let mut camera = flags.clone();
        camera.prefer_size(SIZE);
        let size = camera.size();
        // An image may have sides of 16,384 pixels, and 8,192² in all.
        let columns = (8192 / size[0].max(size[1])).clamp(1, 4) as usize;
        let times =
            moments::choose(&mut self.start(&camera)?, self.effect, time, columns * columns)?;
        let (mut digests, mut all) = (Vec::new(), Vec::new());
        self.visit(&camera, &times, |player| {
            let particles = player.particles()?;
            digests.push(digests_of(&particles));
            all.extend(particles);
            Ok(())
        })?;
        let motes_preview::Camera { eye, target, fov, is_orthographic } =
            camera.place(self.effect, || Ok(all))?;
        let moments = times
            .into_iter()
            .zip(digests)
            .map(|(time, emitters)| Moment { time, emitters })
            .collect();
        let mut flags = self.flags.clone();
        flags.extend(camera.given().map(|(name, value)| (name.into(), value)));
        Ok(Record {
            format: FORMAT,
            motes: env!("CARGO_PKG_VERSION").into(),
            flags,
            size,
            eye,
            target,
            fov,
            orthographic: is_orthographic,
            moments,
        })
    }

    /// Returns `None` if the picture has no record, like those of the first release.
    pub fn read(&self) -> Result<Option<Record>> {
        let file = record_beside(&self.picture);
        if !file.exists() {
            return Ok(None);
        }
        let parse = || -> Result<Record> {
            let text = std::fs::read_to_string(&file)?;
            let json: serde_json::Value =
                serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
            match json["format"].as_u64() {
                Some(format) if format > FORMAT.into() => {
                    Err("a later release of motes wrote it".into())
                }
                _ => Ok(serde_json::from_value(json)?),
            }
        };
        let record = parse().map_err(|cause| format!("{}: {cause}", file.display()))?;
        let times = record.times();
        if !(times.is_sorted()
            && times.iter().all(|&time| crate::playback::check_time(time).is_ok() && time >= 0.0))
        {
            return Err(
                format!("{}: its times must rise from 0 to at most a day", file.display()).into()
            );
        }
        if record.is_empty() {
            return Err(format!("{} is empty", file.display()).into());
        }
        match self.flags.iter().find(|&(name, value)| record.flags.get(name) != Some(value)) {
            Some((name, value)) => Err(match record.flags.get(name) {
                Some(old) => format!("it was blessed with --{name} {old}, not {value}").into(),
                None => format!("it was blessed without --{name}").into(),
            }),
            None => Ok(Some(record)),
        }
    }

    /// Returns the sheet of pictures, and the digests at each moment.
    fn shoot(&self, record: &Record, camera: &Camera) -> Result<(Image, Vec<Digests>)> {
        let view = camera.view(self.effect, || Ok(Vec::new()))?;
        let ((mut corners, size), mut digests) = (record.layout(), Vec::new());
        let mut sheet = Image::new(size, Color::BLACK)?;
        self.visit(camera, &record.times(), |player| {
            let picture = motes_preview::render(player, &view, &self.effect.preview)?;
            let corner = corners.next().unwrap_or_default();
            let rows = rows_of(size, corner, record.size)
                .zip(picture.pixels().chunks(record.size[0] as usize));
            rows.for_each(|(row, pixels)| sheet.pixels_mut()[row].copy_from_slice(pixels));
            digests.push(digests_of(&player.particles()?));
            Ok(())
        })?;
        Ok((sheet, digests))
    }

    pub fn bless(&self, record: &Record, camera: &Camera, tolerance: f32) -> Result<Golden> {
        if record.is_empty() {
            return Ok(Golden::Empty("the effect has no particles; try --time"));
        }
        let (sheet, view) =
            (self.shoot(record, camera)?.0, camera.view(self.effect, || Ok(Vec::new()))?);
        let blank = motes_preview::render(
            &mut Headless::on_cpu(&Options::default())?,
            &view,
            &self.effect.preview,
        )?;
        let difference = |corner| {
            Ok(Comparison::new(blank.clone(), cut(&sheet, corner, record.size)?)?.worst_region)
        };
        let differences: Vec<_> = record.layout().0.map(difference).collect::<Result<_>>()?;
        if differences.iter().all(|&levels| levels <= tolerance) {
            return Ok(Golden::Empty(
                "no particle shows; see to the camera, or to the preview's `background`",
            ));
        }
        output::make_folder_of(&self.picture)?;
        write_whole(&self.picture, &sheet.to_png())?;
        write_whole(
            &record_beside(&self.picture),
            format!("{}\n", serde_json::to_string_pretty(record)?).as_bytes(),
        )?;
        Ok(Golden::Blessed(self.picture.clone()))
    }

    pub fn judge(
        &self,
        record: &Record,
        camera: &Camera,
        tolerance: f32,
    ) -> Result<(Golden, Option<Failure>)> {
        let (sheet, digests) = self.shoot(record, camera)?;
        let whole = match Comparison::new(sheet.clone(), sheet)?.to_golden(&self.picture) {
            Ok([whole, _]) => whole,
            Err(error) => return Ok((Golden::Unusable(error.to_string()), None)),
        };
        let (mut reasons, mut rows) = (Vec::new(), Vec::new());
        for ((moment, now), corner) in record.moments.iter().zip(&digests).zip(record.layout().0) {
            let [expected, actual] =
                [whole.expected(), whole.actual()].map(|it| cut(it, corner, record.size));
            let (pictures, mut found) =
                (Comparison::new(expected?, actual?)?, changes(&moment.emitters, now));
            found.extend((pictures.worst_region > tolerance).then(|| difference_of(&pictures)));
            if !found.is_empty() {
                reasons.push(format!("at {} s, {}", moment.time, found.join("; ")));
                rows.push((format!("At {} s", moment.time), pictures));
            }
        }
        if reasons.is_empty() {
            return Ok((Golden::Matches(self.picture.clone()), None));
        }
        if record.motes != env!("CARGO_PKG_VERSION") {
            reasons.push(format!("motes {} blessed it, and {CHANGES}", record.motes));
        }
        Ok((Golden::Differs(self.picture.clone(), reasons), Some(Failure { whole, rows })))
    }

    /// Judges a golden that has no record. It is one picture over black, as `pictures` are.
    pub fn judge_alone(&self, pictures: &Comparison, tolerance: f32) -> (Golden, Option<Failure>) {
        let worst = match pictures.to_golden(&self.picture) {
            Ok([cpu, gpu]) => {
                if cpu.worst_region > gpu.worst_region {
                    cpu
                } else {
                    gpu
                }
            }
            Err(error) => return (Golden::Unusable(error.to_string()), None),
        };
        if worst.expected().pixels().iter().all(|pixel| pixel[..3] == [0.0; 3]) {
            let cause = format!("{} is empty, so it can't show a change", self.picture.display());
            return (Golden::Unusable(cause), None);
        }
        if worst.worst_region <= tolerance {
            return (Golden::MatchesAlone(self.picture.clone()), None);
        }
        let mut reasons = vec![
            difference_of(&worst),
            format!("it has no `.golden` file, so an earlier release blessed it, and {CHANGES}"),
        ];
        if self.effect.emitters.iter().any(|emitter| emitter.custom.is_some()) {
            reasons.push(
                "that release drew it without its custom WGSL, so it must be blessed again".into(),
            );
        }
        (Golden::Differs(self.picture.clone(), reasons), Some(Failure::of(worst)))
    }
}

const CHANGES: &str = "the changelog lists under \"Looks different\" what has been corrected since";

fn difference_of(pictures: &Comparison) -> String {
    let [x, y] = pictures.at;
    format!("the picture differs by {:.2} levels at pixel {x}, {y}", pictures.worst_region)
}

/// The indices of the pixels in each row of a part of a sheet.
fn rows_of(
    sheet: [u32; 2],
    [left, top]: [u32; 2],
    [width, height]: [u32; 2],
) -> impl Iterator<Item = std::ops::Range<usize>> {
    (top..top + height)
        .map(move |y| (y * sheet[0] + left) as usize)
        .map(move |start| start..start + width as usize)
}

fn cut(sheet: &Image, corner: [u32; 2], size: [u32; 2]) -> Result<Image> {
    let mut part = Image::new(size, Color::BLACK)?;
    let rows =
        part.pixels_mut().chunks_mut(size[0] as usize).zip(rows_of(sheet.size(), corner, size));
    rows.for_each(|(pixels, row)| pixels.copy_from_slice(&sheet.pixels()[row]));
    Ok(part)
}
