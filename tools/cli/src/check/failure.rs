//! What a failed check leaves to be looked at: three images, and a page that needs no other file.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use motes::Image;
use motes::parity::Comparison;
use motes_preview::write_whole;

use crate::{Result, output};

const KINDS: [&str; 3] = ["expected", "actual", "difference"];

const STYLE: &str =
    "body { margin: 2em; background: #202226; color: #e6e6e6; font: 16px system-ui, sans-serif }
pre { white-space: pre-wrap; line-height: 1.5 }
div { display: grid; grid-template-columns: repeat(3, 1fr); gap: 8px }
figure { margin: 0 }
img { width: 100%; image-rendering: pixelated; outline: 1px solid #555 }";

pub struct Failure {
    pub whole: Comparison,
    /// The parts of it that differ, each with a heading.
    pub rows: Vec<(String, Comparison)>,
}

/// The three images, and then the page.
pub fn files_of(folder: &Path, name: &str) -> ([PathBuf; 3], PathBuf) {
    (
        KINDS.map(|kind| folder.join(format!("{name}.{kind}.png"))),
        folder.join(format!("{name}.html")),
    )
}

fn pngs_of(pictures: &Comparison) -> [Vec<u8>; 3] {
    [pictures.expected(), pictures.actual(), &pictures.difference()].map(Image::to_png)
}

impl Failure {
    pub fn of(pictures: Comparison) -> Self {
        Self { rows: vec![(String::new(), pictures.clone())], whole: pictures }
    }

    pub fn save(
        &self,
        folder: &Path,
        name: &str,
        verdict: &str,
    ) -> Result<([PathBuf; 3], PathBuf)> {
        let (images, page) = files_of(folder, name);
        output::make_folder_of(&page)?;
        images
            .iter()
            .zip(pngs_of(&self.whole))
            .try_for_each(|(file, png)| write_whole(file, &png))?;
        write_whole(&page, self.page(name, verdict)?.as_bytes())?;
        Ok((images, page))
    }

    fn page(&self, name: &str, verdict: &str) -> Result<String> {
        let [name, verdict] = [name, verdict].map(encode_text);
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{name} failed its check</title>\n\
             <style>{STYLE}</style>\n<h1>{name}</h1>\n<pre>{verdict}</pre>\n\
             <p>In a difference, 16 levels show as full brightness.</p>\n"
        );
        for (heading, pictures) in &self.rows {
            write!(page, "<h2>{}</h2>\n<div>", encode_text(heading))?;
            for (kind, png) in KINDS.into_iter().zip(pngs_of(pictures)) {
                let source = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
                write!(
                    page,
                    "\n<figure><figcaption>{kind}</figcaption><img alt=\"{kind}\" src=\"{source}\"></figure>"
                )?;
            }
            page += "\n</div>\n";
        }
        Ok(page)
    }
}
