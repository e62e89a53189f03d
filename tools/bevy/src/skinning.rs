//! Keeps the mesh shapes that `deform` in the pose of Bevy's skinned meshes.

use bevy::ecs::system::SystemParam;
use bevy::mesh::VertexAttributeValues as Values;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use motes::effect::Shape;

use crate::{ParticleEffect, Particles, convert};

#[derive(SystemParam)]
pub(crate) struct Skins<'w, 's> {
    meshes: Res<'w, Assets<Mesh>>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    skins: Query<'w, 's, (&'static Mesh3d, &'static SkinnedMesh)>,
    joints: Query<'w, 's, &'static GlobalTransform>,
    children: Query<'w, 's, &'static Children>,
}

impl Skins<'_, '_> {
    fn find(&self, root: Entity, mesh: &Handle<Mesh>) -> Option<&SkinnedMesh> {
        let family = [root].into_iter().chain(self.children.iter_descendants(root));
        self.skins.iter_many(family).flatten().find(|(own, _)| own.0 == *mesh).map(|(_, skin)| skin)
    }

    /// `to_effect` takes the world to the space that the vertices are wanted in.
    fn vertices(
        &self,
        mesh: &Handle<Mesh>,
        skin: &SkinnedMesh,
        to_effect: Mat4,
    ) -> Option<Vec<[f32; 3]>> {
        let (mesh, bind_poses) =
            (self.meshes.get(mesh)?, self.bind_poses.get(&skin.inverse_bindposes)?);
        let positions = convert::positions(mesh).ok()?;
        let (Values::Uint16x4(joints), Values::Float32x4(weights)) = (
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX)?,
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)?,
        ) else {
            return None;
        };
        let pose = |(&joint, &unbind): (_, &Mat4)| {
            Some(to_effect * self.joints.get(joint).ok()?.to_matrix() * unbind)
        };
        let poses: Vec<_> =
            skin.joints.iter().zip(bind_poses.iter()).map(pose).collect::<Option<_>>()?;
        let skinned = |((&position, joints), weights): ((&[f32; 3], &[u16; 4]), &[f32; 4])| {
            let share = |(&joint, weight): (&u16, _)| {
                Some(poses.get(usize::from(joint))?.transform_point3(position.into()) * weight)
            };
            joints.iter().zip(weights).filter_map(share).sum::<Vec3>().into()
        };
        Some(positions.iter().zip(joints).zip(weights).map(skinned).collect())
    }
}

/// The skin is looked for at and below the effect's entity, and then at and below its parent.
pub(crate) fn follow_skins(
    mut playing: Query<(Entity, Option<&ChildOf>, &GlobalTransform, &mut Particles)>,
    effects: Res<Assets<ParticleEffect>>,
    skins: Skins,
) {
    for (entity, parent, transform, mut particles) in &mut playing {
        let Some(asset) = effects.get(&particles.effect).filter(|it| !it.meshes.is_empty()) else {
            continue;
        };
        for (index, emitter) in
            asset.effect.emitters.iter().enumerate().filter(|(_, it)| it.enabled)
        {
            let Shape::MeshShape(shape) = &emitter.shape else { continue };
            let Some((_, mesh)) =
                asset.meshes.iter().find(|(name, _)| shape.deforms && *name == shape.file)
            else {
                continue;
            };
            let skin = skins.find(entity, mesh).or_else(|| skins.find(parent?.parent(), mesh));
            if let Some(vertices) =
                skin.and_then(|skin| skins.vertices(mesh, skin, transform.to_matrix().inverse()))
            {
                let (name, particles) =
                    (emitter.name_at(index), particles.bypass_change_detection());
                particles.poses.retain(|(other, _)| *other != name);
                particles.poses.push((name, vertices));
            }
        }
    }
}
