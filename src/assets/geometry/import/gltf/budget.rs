//! Refusing a scene by the counts that it states. Nodes, instances and morph targets multiply the
//! same data, so a small file can ask for any amount of work.

use super::document::Document;
use super::scene::Scene;
use super::{primitive, skin};
use crate::assets::geometry::GeometryError;
use crate::assets::geometry::limits::{Limit, PIECES, TRIANGLES, VERTICES};

const JOINTS: Limit = Limit { what: "joints in a skin", most: 1 << 16 };
const READS: Limit = Limit { what: "vertices, morphs and joints to read", most: 1 << 26 };

pub(super) fn check(document: &Document, scene: &Scene) -> Result<(), GeometryError> {
    let (mut pieces, mut triangles, mut reads) = (tally(PIECES), tally(TRIANGLES), tally(READS));
    for placed in &scene.meshes {
        // What is shown no times is still read, so it counts once.
        let copies = placed.instance_count(document)?.max(1);
        pieces(placed.mesh.primitives.len().max(1), copies)?;
        if let Some(skin) = placed.skin {
            let matrices = skin.inverse_bind_matrices.map_or(Ok(0), |it| document.count(it))?;
            let joints = matrices.max(skin.joints.len());
            JOINTS.check(joints)?;
            reads(joints, 1)?;
        }
        for primitive in &placed.mesh.primitives {
            let Some(&positions) = primitive.attributes.get("POSITION") else { continue };
            let vertices = document.count(positions)?;
            VERTICES.check(vertices)?;
            let indices = primitive.indices.map_or(Ok(vertices), |it| document.count(it))?;
            let count = primitive::triangle_count(primitive, indices)?;
            triangles(count, copies)?;
            if count == 0 {
                reads(indices, 1)?;
            }
            let morphs = primitive::morphs(primitive, placed.weights).count();
            let joint_sets = placed.skin.map_or(0, |_| skin::sets(primitive).count());
            reads(vertices, 1 + morphs + joint_sets)?;
            reads(placed.weights.len(), 1)?;
        }
    }
    Ok(())
}

/// A sum of products that must stay within a limit.
fn tally(limit: Limit) -> impl FnMut(usize, usize) -> Result<(), GeometryError> {
    let mut sum = 0usize;
    move |count, times| {
        sum = sum.saturating_add(count.saturating_mul(times));
        limit.check(sum)
    }
}
