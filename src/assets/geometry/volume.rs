//! A mesh's volume as line segments inside it.
//!
//! Tetrahedra would be exact, but need a mesher that copes with any input. Voxels would put births
//! outside the surface.

use std::iter::repeat;

use glam::DVec3;

use super::rays::{Chord, Rays};
use super::sites::{Outward, SiteTable};
use super::{GeometryError, Mesh};

const RAYS_PER_SIDE: u32 = 64;
/// Cracks and pinholes are forgiven as long as no more than one ray in so many escapes.
const HITS_PER_LEAK: usize = 100;

pub(super) fn add_chords(mesh: &Mesh, table: &mut SiteTable) -> Result<(), GeometryError> {
    let [min, max] = mesh.bounds();
    let (centre, cell) = (min.midpoint(max), (max - min) / f64::from(RAYS_PER_SIDE));
    if cell.min_element() <= 0.0 || mesh.triangles().is_empty() {
        return Err(GeometryError::Empty("volume"));
    }
    for axis in 0..3 {
        let rays = Rays { axis, corner: min, cell, counts: [RAYS_PER_SIDE; 3], jittered: true };
        let cast = rays.cast(mesh)?;
        // A tube without ends leaks no ray: those along it miss it altogether.
        if cast.leaks * HITS_PER_LEAK > cast.hits || (cast.hits == 0 && has_boundary_edge(mesh)) {
            return Err(GeometryError::NotClosed);
        }
        let cell_area: f64 = rays.across().map(|axis| cell[axis]).iter().product();
        let on_rays = || cast.chords.chunk_by(|a, b| a.cell == b.cell);
        let thickness = |ray: &[Chord]| ray.iter().map(|it| it.ends[0].distance(it.ends[1])).sum();
        let thicknesses = || on_rays().map(thickness);
        // Where the mesh is pressed flat along this axis, its rays all count alike. A prism needs no
        // such weights, and its other chords cover it more finely.
        let thickest = thicknesses().fold(0.0, f64::max);
        let is_prism = thicknesses().all(|it| it > thickest * 0.999);
        let flat_area = if is_prism { DVec3::ZERO } else { DVec3::AXES[axis] * cell_area };
        let chords = on_rays().zip(thicknesses()).flat_map(|(ray, it)| ray.iter().zip(repeat(it)));
        for (&Chord { ends: [entry, exit], .. }, thickness) in chords {
            // A chord is split at the mesh's centre, so that each half has its own outward
            // direction.
            let mut cut = entry;
            cut[axis] = centre[axis].max(entry[axis]).min(exit[axis]);
            for [a, b] in [[entry, cut], [cut, exit]] {
                let (length, outward) =
                    ((b - a)[axis], Outward::FromCentre(a.midpoint(b) - centre));
                let by_axis = flat_area * (length / thickness);
                table.add([a, b - a, DVec3::ZERO], outward, length * cell_area, by_axis)?;
            }
        }
    }
    Ok(())
}

fn has_boundary_edge(mesh: &Mesh) -> bool {
    mesh.sorted_edges().chunk_by(|a, b| a.ends == b.ends).any(|shared| shared.len() % 2 == 1)
}
