//! A level: instances of ten presets all over it, a camera that flies through, and three shadow views.
//!
//! `cargo bench --bench level -- [SQUARE_KILOMETRES...]`

use std::time::Instant;

use glam::Vec3;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use motes::headless::Device;
use motes::wgpu::{self, TextureFormat};
use motes::{Effect, Error, EventKind, Gpu, InstanceId, Options, Scene, Spawn, Targets, View};

/// Of the others, snow surrounds the camera, and a few vortices or galaxies would fill the pool.
const PRESETS: [&str; 10] = [
    "fire",
    "smoke",
    "sparks",
    "explosion",
    "fireworks",
    "magic",
    "portal",
    "confetti",
    "leaves",
    "rain",
];
const INSTANCES_PER_KM2: f32 = 2000.0;
const FRAMES: usize = 300;
const WARM_UP_STRIDE: usize = 4;
const METRES_A_FRAME: f32 = 0.25;
const VIEW_DISTANCE: f32 = 100.0;
const SIZE: [u32; 2] = [1280, 720];
/// The radius of each cascade.
const CASCADES: [f32; 3] = [8.0, 20.0, 50.0];
const SHADOW_SIZE: [u32; 2] = [1024; 2];
const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

fn main() -> Result<(), Error> {
    let given: Vec<f32> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let device = Device::open()?;
    println!("Median and worst of {FRAMES} frames in ms, on {device}");
    println!("  km²  instances  awake          host       prepare         frame      cut  most MB");
    for &area in if given.is_empty() { &[1.0, 10.0] } else { &given[..] } {
        fly(&device, area)?;
    }
    Ok(())
}

fn fly(device: &Device, area: f32) -> Result<(), Error> {
    let targets = Targets::new(COLOR).depth(DEPTH).reversed_z(false);
    let mut scene = Scene::on_gpu(device, &targets, &Options::default())?;
    let shadows = scene.add_targets(&Targets::depth_only(DEPTH).reversed_z(false))?;
    let instances = populate(&mut scene, area)?;
    let [color, depth, shadow_map] =
        [(COLOR, SIZE), (DEPTH, SIZE), (DEPTH, SHADOW_SIZE)].map(|it| attachment(device, it));

    // A quick flight back to the start lets a driver that compiles at first use do so. The last frame
    // is a cut to a place that nobody has seen.
    let warm_up = (0..FRAMES).rev().step_by(WARM_UP_STRIDE).map(|frame| (frame, WARM_UP_STRIDE));
    let (mut times, mut most_bytes, mut most_awake) = (Vec::new(), 0, 0);
    for (frame, steps) in warm_up.chain((0..FRAMES).chain([3 * FRAMES]).map(|frame| (frame, 1))) {
        let mut views = views_at(frame);
        views[1..].iter_mut().for_each(|view| view.targets = shadows);
        let start = Instant::now();
        let elapsed = || start.elapsed().as_secs_f64() * 1e3;
        scene.set_camera(&views[0])?;
        scene.update(steps as f64 / 60.0)?;
        // One-shots go off again and again.
        for event in scene.events().to_vec().iter().filter(|it| it.kind == EventKind::Finished) {
            scene.restart(event.instance, None)?;
        }
        let commands = scene.prepare_commands(&views)?;
        let host = elapsed();
        finish(device, commands);
        let prepare = elapsed();

        let mut encoder = device.create_command_encoder(&Default::default());
        for index in (0..views.len()).rev() {
            let (color, depth) =
                if index == 0 { (Some(&color), &depth) } else { (None, &shadow_map) };
            let mut pass = begin_pass(&mut encoder, color, depth);
            scene.draw_meshes(&mut pass, index)?;
            scene.draw(&mut pass, index)?;
        }
        finish(device, encoder.finish());
        if steps > 1 {
            continue;
        }
        times.push([host, prepare, elapsed()]);
        most_bytes = most_bytes.max(scene.gpu_bytes());
        let is_awake = |&&id: &&InstanceId| scene.status(id).is_ok_and(|status| !status.asleep);
        most_awake = most_awake.max(instances.iter().filter(is_awake).count());
    }

    let cut = times.remove(FRAMES)[2];
    let [host, prepare, frame] = [0, 1, 2].map(|column| {
        times.sort_by(|a, b| a[column].total_cmp(&b[column]));
        format!("{:7.1}{:7.1}", times[FRAMES / 2][column], times[FRAMES - 1][column])
    });
    let (count, megabytes) = (instances.len(), most_bytes as f64 / 1e6);
    println!("{area:5}{count:11}{most_awake:7}{host}{prepare}{frame}{cut:9.1}{megabytes:9.1}");
    scene.losses().messages().iter().for_each(|message| println!("lost: {message}"));
    Ok(())
}

/// Lays instances out from the middle outwards, so that a larger level has the same middle.
fn populate(scene: &mut Scene<Gpu>, area: f32) -> Result<Vec<InstanceId>, Error> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let load = |name| scene.load(&Effect::preset(name).expect("it is built in"));
    let effects = PRESETS.into_iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let spawn = |index: usize| {
        let radius = 1000.0 * (index as f32 / INSTANCES_PER_KM2 / std::f32::consts::PI).sqrt();
        let (sin, cos) = (index as f64 * GOLDEN_ANGLE).sin_cos();
        let mut how = Spawn::from([radius * cos as f32, 0.0, radius * sin as f32]);
        how.prewarm = 60.0 * f64::from(index.is_multiple_of(2)) + (index % 97) as f64 / 16.0;
        scene.spawn(effects[index % effects.len()], how)
    };
    (0..(area * INSTANCES_PER_KM2) as usize).map(spawn).collect()
}

/// The camera, which looks from side to side, and then the cascades that lie ahead of it.
fn views_at(frame: usize) -> Vec<View> {
    let eye = Vec3::new((frame as f32 - FRAMES as f32 / 2.0) * METRES_A_FRAME, 6.0, 9.0);
    let yaw = (frame as f32 / 60.0).sin();
    let ahead = Vec3::new(yaw.cos(), -0.1, yaw.sin());
    let projection = directx::perspective(
        45f32.to_radians(),
        SIZE[0] as f32 / SIZE[1] as f32,
        0.1,
        VIEW_DISTANCE,
    );
    let view = |eye, target| look_at_mat4(eye, target, Vec3::Y).to_cols_array();
    let cascade = |radius: f32| {
        let centre = eye + ahead * radius;
        let projection = directx::orthographic(-radius, radius, -radius, radius, 0.0, 4.0 * radius);
        let sun = Vec3::new(0.4, 0.8, 0.4) * 2.0 * radius;
        View::new(view(centre + sun, centre), projection.to_cols_array(), SHADOW_SIZE)
    };
    let main = View::new(view(eye, eye + ahead), projection.to_cols_array(), SIZE);
    [main].into_iter().chain(CASCADES.map(cascade)).collect()
}

fn finish(device: &Device, commands: wgpu::CommandBuffer) {
    device.queue().submit([commands]);
    device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is lost");
}

fn attachment(
    device: &Device,
    (format, [width, height]): (TextureFormat, [u32; 2]),
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        #[cfg(wgpu = "31")]
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let color = color.map(|view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })
    });
    let depth_ops =
        Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
