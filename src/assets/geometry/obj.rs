//! Wavefront OBJ, read by `tobj`.
//!
//! `tobj` overflows on huge indices, reads lines as faces and drops vertices that no face uses, so
//! it is given a checked copy of the text, line for line.

use std::fmt::Write;

use super::limits::{PIECES, TRIANGLES, VERTICES};
use super::{GeometryError, Mesh, mesh, polygon};
use crate::assets::text::numbered_lines;

pub(super) fn read(text: &str) -> Result<Mesh, GeometryError> {
    let checked = Checked::new(text)?.into_text()?;
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let mut unread = checked.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| {
        let line = checked.lines().count() - unread.iter().filter(|&&byte| byte == b'\n').count();
        GeometryError::Malformed(format!("line {line}: {error}"))
    })?;
    let parts = models.into_iter().map(|model| model.mesh);
    mesh::join(parts.filter(|part| !part.positions.is_empty()).map(convert))
}

fn convert(part: tobj::Mesh) -> Result<Mesh, GeometryError> {
    let positions = part.positions.as_chunks().0.to_vec();
    // The list of corner counts is empty if every face is a triangle.
    let corner_counts = part.face_arities.iter().copied().chain(std::iter::repeat(3));
    let (mut triangles, mut indices) = (Vec::new(), part.indices.as_slice());
    for count in corner_counts {
        let Some((face, rest)) = indices.split_at_checked(count as usize) else { break };
        polygon::triangulate(face, &positions, &mut triangles);
        indices = rest;
    }
    let count = positions.len();
    let mut mesh = Mesh::new(positions, triangles)?;
    if part.normals.len() == 3 * count {
        mesh = mesh.with_normals(part.normals.as_chunks().0.to_vec())?;
    }
    if part.texcoords.len() == 2 * count {
        // OBJ counts V from the bottom of an image.
        let uvs = part.texcoords.as_chunks().0.iter().map(|&[u, v]| [u, 1.0 - v]);
        mesh = mesh.with_uvs(uvs.collect())?;
    }
    Ok(mesh)
}

#[derive(Default)]
struct Checked {
    text: String,
    /// Positions, texture coordinates and normals so far: the order in which a corner names them.
    counts: [usize; 3],
    triangles: usize,
    groups: usize,
}

impl Checked {
    fn new(text: &str) -> Result<Self, GeometryError> {
        let (mut checked, mut statement) = (Self::default(), String::new());
        for (line, number) in numbered_lines(text) {
            let line = line.split('#').next().unwrap_or_default().trim_end();
            statement.push_str(line.trim_end_matches('\\'));
            statement.push(' ');
            if !line.ends_with('\\') {
                checked.add(&statement, number)?;
                statement.clear();
            }
            checked.text.push('\n');
        }
        Ok(checked)
    }

    fn add(&mut self, statement: &str, line: usize) -> Result<(), GeometryError> {
        let mut words = statement.split_whitespace();
        let fault = |cause| GeometryError::Malformed(format!("line {line}: {cause}"));
        match words.next() {
            Some("v" | "vt" | "vn") if statement.contains(',') => {
                return Err(fault("numbers take a decimal point, not a comma".into()));
            }
            Some("v") => self.add_numbers(0, "v", words.take(3))?,
            // V is optional.
            Some("vt") => self.add_numbers(1, "vt", words.chain(["0"]).take(2))?,
            Some("vn") => self.add_numbers(2, "vn", words.take(3))?,
            Some("o" | "g") => {
                self.groups += 1;
                PIECES.check(self.groups)?;
                self.text.push('g');
            }
            Some("f") => {
                if let Some(corner) = words.clone().find(|corner| !self.has_corner(corner)) {
                    return Err(fault(format!("`{corner:.40}` is not one of the vertices so far")));
                }
                let triangles = words.count().checked_sub(2).filter(|&count| count > 0);
                self.triangles +=
                    triangles.ok_or_else(|| fault("a face needs 3 corners".into()))?;
                TRIANGLES.check(self.triangles)?;
                self.text.push_str(statement);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_numbers<'a>(
        &mut self,
        list: usize,
        keyword: &str,
        numbers: impl Iterator<Item = &'a str>,
    ) -> Result<(), GeometryError> {
        self.counts[list] += 1;
        self.text.push_str(keyword);
        self.text.extend(numbers.flat_map(|number| [" ", number]));
        VERTICES.check(self.counts[list])
    }

    /// Indices count from 1, or back from -1. All but the position's may be left out.
    fn has_corner(&self, corner: &str) -> bool {
        let exists = |index: &str, count| {
            index.parse().is_ok_and(|index: isize| (1..=count).contains(&index.unsigned_abs()))
        };
        corner.split('/').enumerate().all(|(list, index)| match self.counts.get(list) {
            // Some writers name texture coordinates or normals that they never wrote.
            Some(0) if list > 0 => index.is_empty() || exists(index, VERTICES.most),
            Some(&count) => (list > 0 && index.is_empty()) || exists(index, count),
            None => false,
        })
    }

    fn into_text(mut self) -> Result<String, GeometryError> {
        let [positions, _, normals] = self.counts;
        if positions == 0 {
            let cause = "found no vertices; expected an OBJ, glTF or GLB file";
            return Err(GeometryError::Malformed(cause.into()));
        }
        if self.triangles == 0 {
            for i in 1..=positions {
                // Writing to a string can't fail.
                let _ = match normals == positions {
                    true => writeln!(self.text, "f {i}//{i}"),
                    false => writeln!(self.text, "f {i}"),
                };
            }
        }
        Ok(self.text)
    }
}
