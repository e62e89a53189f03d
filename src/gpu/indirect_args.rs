//! Records what comes after a view's sort: the arguments of its draws, and its list of lights.

use super::bindings::{Resource, buffers};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use super::{Context, PreparedView};

pub(super) fn kernels() -> [KernelKey; 2] {
    ["write_indirect_args", "list_lights"].map(|entry| Root::View.kernel(entry, Default::default()))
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
    let [write_args, list_lights] = kernels();
    let mut resources = [view.resources(), buffers([("sorted_count", totals)])].concat();
    let mut pass = begin(encoder, "motes indirect arguments");
    if view.groups > 0 {
        context.dispatch(&mut pass, write_args, (&resources, 0), view.groups);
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
