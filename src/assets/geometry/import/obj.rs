//! Wavefront OBJ: vertices, faces and groups.
//!
//! `tobj` was the alternative. It overflows on huge indices, reads lines as faces and drops the
//! vertices of a point cloud, and guarding it takes as much code as this reader.

use std::collections::HashMap;
use std::str::SplitWhitespace;

use super::limits::{TRIANGLES, VERTICES};
use super::{GeometryError, Mesh, polygon};
use crate::assets::srgb;
use crate::assets::text::numbered_lines;

const POSITIONS: usize = 0;
const UVS: usize = 1;
const NORMALS: usize = 2;

/// A face corner's index into each of the three lists, counted from 0.
type Corner = [Option<usize>; 3];

#[derive(Default)]
struct Reader {
    lists: [Vec<[f32; 3]>; 3],
    /// What follows each position, if that is a colour. They are sRGB, up to 1 or up to 255.
    colors: Vec<Option<[f32; 3]>>,
    /// The position of each vertex of `mesh`.
    used: Vec<usize>,
    group: Group,
    /// The groups that are finished, with a piece for each.
    mesh: Option<Mesh>,
    line: usize,
}

/// An object or a group. Each distinct corner becomes one vertex.
#[derive(Default)]
struct Group {
    vertex_of: HashMap<Corner, u32>,
    corners: Vec<Corner>,
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

pub(super) fn read(text: &str) -> Result<Mesh, GeometryError> {
    let (mut reader, mut statement) = (Reader::default(), String::new());
    for (line, number) in numbered_lines(text) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            reader.line = number;
            reader.add_statement(statement.split_whitespace())?;
            statement.clear();
        }
    }
    reader.finish_group()?;
    let [positions, _, normals] = reader.lists;
    let used = if reader.mesh.is_some() { reader.used } else { (0..positions.len()).collect() };
    let mesh = match reader.mesh {
        Some(mesh) => Ok(mesh),
        None if positions.is_empty() => Err(GeometryError::Malformed(
            "found no vertices; expected an OBJ, glTF or GLB file, with its text in UTF-8".into(),
        )),
        None if normals.len() != positions.len() => Mesh::new(positions, Vec::new()),
        None => Mesh::new(positions, Vec::new())?.with_normals(normals),
    }?;
    let Some(brightest) = reader.colors.iter().flatten().flatten().copied().reduce(f32::max) else {
        return Ok(mesh);
    };
    let white = if brightest > 1.5 { 255.0 } else { 1.0 };
    let linear = |rgb: [f32; 3]| rgb.map(|it| srgb::decode(f64::from(it) / white) as f32);
    let colors = used.iter().map(|&index| reader.colors[index].map_or([1.0; 3], linear));
    mesh.with_colors(colors.map(|[r, g, b]| [r, g, b, 1.0]).collect())
}

impl Reader {
    fn add_statement(&mut self, mut words: SplitWhitespace) -> Result<(), GeometryError> {
        match words.next() {
            Some("v" | "vt" | "vn") if words.clone().any(|word| word.contains(',')) => {
                Err(self.fault("numbers take a decimal point, not a comma"))
            }
            Some("v") => {
                let mut channels = words
                    .clone()
                    .skip(3)
                    .map(|word| word.parse().ok().filter(|it| (0.0..=255.0).contains(it)));
                let [r, g, b] = [(); 3].map(|()| channels.next().flatten());
                self.colors.push(r.zip(g).zip(b).map(|((r, g), b)| [r, g, b]));
                self.add_vector(POSITIONS, words)
            }
            // V and W are optional.
            Some("vt") => self.add_vector(UVS, words.take(2).chain(["0", "0"])),
            Some("vn") => self.add_vector(NORMALS, words),
            Some("o" | "g") => self.finish_group(),
            Some("f") => self.add_face(words),
            _ => Ok(()),
        }
    }

    fn add_vector<'a>(
        &mut self,
        list: usize,
        mut words: impl Iterator<Item = &'a str>,
    ) -> Result<(), GeometryError> {
        let mut vector = [0.0; 3];
        for component in &mut vector {
            let word = words.next().ok_or_else(|| self.fault("a number is missing"))?;
            let not_a_number = |_| self.fault(&format!("expected a number, found `{word:.40}`"));
            *component = word.parse().map_err(not_a_number)?;
        }
        self.lists[list].push(vector);
        VERTICES.check(self.lists[list].len())
    }

    fn add_face(&mut self, words: SplitWhitespace) -> Result<(), GeometryError> {
        let mut face = Vec::new();
        for word in words {
            let unknown = || self.fault(&format!("`{word:.40}` is not one of the vertices so far"));
            let (position, corner) = self.corner(word).ok_or_else(unknown)?;
            let Group { vertex_of, corners, positions, triangles } = &mut self.group;
            face.push(*vertex_of.entry(corner).or_insert_with(|| {
                corners.push(corner);
                positions.push(position);
                corners.len() as u32 - 1
            }));
            VERTICES.check(corners.len())?;
            TRIANGLES.check(triangles.len() + face.len().saturating_sub(2))?;
        }
        if face.len() < 3 {
            return Err(self.fault("a face needs 3 corners"));
        }
        polygon::triangulate(&face, &self.group.positions, &mut self.group.triangles);
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. Indices count from 1, or back from -1.
    fn corner(&self, word: &str) -> Option<([f32; 3], Corner)> {
        let mut corner = Corner::default();
        for (list, index) in word.split('/').enumerate().filter(|(_, index)| !index.is_empty()) {
            let (count, index) = (self.lists.get(list)?.len(), index.parse::<isize>().ok()?);
            // Some writers name texture coordinates or normals that they never wrote.
            let last = if count == 0 { VERTICES.most } else { count };
            if !(1..=last).contains(&index.unsigned_abs()) {
                return None;
            }
            corner[list] =
                if index > 0 { Some(index as usize - 1) } else { count.checked_add_signed(index) };
        }
        Some((*self.lists[POSITIONS].get(corner[POSITIONS]?)?, corner))
    }

    fn finish_group(&mut self) -> Result<(), GeometryError> {
        let Group { corners, positions, triangles, .. } = std::mem::take(&mut self.group);
        if corners.is_empty() {
            return Ok(());
        }
        let attribute = |list: usize| -> Option<Vec<_>> {
            corners.iter().map(|corner| self.lists[list].get(corner[list]?).copied()).collect()
        };
        self.used.extend(corners.iter().filter_map(|corner| corner[POSITIONS]));
        let mut piece = Mesh::new(positions, triangles)?;
        if let Some(normals) = attribute(NORMALS) {
            piece = piece.with_normals(normals)?;
        }
        if let Some(uvs) = attribute(UVS) {
            // OBJ counts V from the bottom of an image.
            piece = piece.with_uvs(uvs.iter().map(|&[u, v, _]| [u, 1.0 - v]).collect())?;
        }
        match &mut self.mesh {
            Some(mesh) => mesh.append(piece)?,
            None => self.mesh = Some(piece),
        }
        Ok(())
    }

    fn fault(&self, cause: &str) -> GeometryError {
        GeometryError::Malformed(format!("line {}: {cause}", self.line))
    }
}
