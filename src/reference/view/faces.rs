//! The twin of `view/faces.wesl`.

use glam::Vec3;

use super::cull::Culled;
use super::present::Stage;
use super::projection::sort_key;
use crate::shared::*;

fn middle_of_face(
    stage: &Stage,
    view: &ViewUniforms,
    primitive: &Primitive,
    face: u32,
) -> Option<Vec3> {
    let (params, Primitive { a, b, c, d, .. }) =
        (&stage.tables.emitter_params[primitive.row as usize], *primitive);
    if params.material.flags.intersects(MaterialFlags::TUBE) {
        let turns = primitive.turns_on_tube(view, params.render.faces, face as f32 + 0.5);
        let outward =
            view.around_tube(b, turns.x) * b.length() + view.around_tube(d, turns.y) * d.length();
        let middle = 0.5 * (a + c + outward);
        return (normalize_or(outward, Vec3::ZERO).dot(view.towards_camera(middle)) > -0.1)
            .then_some(middle);
    }
    let points = stage
        .tables
        .triangle(primitive, face)
        .filter(|_| !primitive.is_opaque(params))?
        .map(|it| it.position);
    let may_be_seen =
        params.material.flags.intersects(MaterialFlags::TWO_SIDES | MaterialFlags::DISPLACEMENT)
            || primitive.frontness(view, points) > 0.0;
    may_be_seen.then(|| primitive.mesh_axes() * (points.iter().sum::<Vec3>() / 3.0) + a)
}

pub fn build_faces(stage: &Stage, view: &ViewUniforms, culled: &mut Culled) {
    for slot in stage.slots().filter(|&slot| stage.job(slot).role == ROLE_FACES) {
        let (job, render) = (stage.job(slot), &stage.params(slot).render);
        let (owner, face) =
            (job.first_parent + slot.offset / render.faces, slot.offset % render.faces);
        if culled.keys[stage.slot_at(job.parent as usize, owner).listed] == KEY_NOT_DRAWN {
            continue;
        }
        let at = job.first_primitive + owner;
        if let Some(Vec3 { x, y, z }) =
            middle_of_face(stage, view, &culled.primitives[at as usize], face)
        {
            let z = z - render.sort_bias * view.metre() * view.forward;
            *culled.sprite_mut(slot.listed) =
                Sprite { x, y, z, radius: 0.0, red_green: at, blue_alpha: face };
            culled.keys[slot.listed] = sort_key(view, job.group, z);
        }
    }
}
