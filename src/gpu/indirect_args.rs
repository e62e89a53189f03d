//! Records what comes after a view's sort: the arguments of its draws, and its list of lights.

use super::bindings::{Resource, buffers};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use super::{Context, PreparedView};
use crate::shared::PassFlags;

pub(super) fn kernels() -> [KernelKey; 3] {
    let [write_args, list_lights] = ["write_indirect_args", "list_lights"]
        .map(|entry| Root::View.kernel(entry, Default::default()));
    [write_args, list_lights, Root::Draw.kernel("write_slice_args", PassFlags::BANKS.into())]
}

/// `totals` begins with how many keys were sorted.
pub(super) fn record(
    context: &mut Context,
    encoder: &mut wgpu::CommandEncoder,
    totals: &Buffer,
    view: &PreparedView,
) {
    if view.groups == 0 && view.lights.is_none() {
        return;
    }
    let [write_args, list_lights, write_slice_args] = kernels();
    let mut resources = [view.resources(), buffers([("sorted_count", totals)])].concat();
    let mut pass = begin(encoder, "motes indirect arguments");
    if view.groups > 0 {
        context.dispatch(&mut pass, write_args, (&resources, 0), view.groups);
    }
    if view.sliced_group.is_some() {
        context.dispatch(&mut pass, write_slice_args, (&resources, 0), view.sliced_draws());
    }
    if let Some((list, capacity)) = &view.lights {
        resources.push(("light_list", Resource::Buffer(list.clone())));
        for bank in &view.banks {
            context.dispatch(
                &mut pass,
                list_lights,
                (&bank.with(&resources), 0),
                capacity.div_ceil(64),
            );
        }
    }
}
