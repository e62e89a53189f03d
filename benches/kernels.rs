//! The sort by itself, and the floor under the simulation.
//!
//! `cargo bench --bench kernels -- [--json] [sort | floor] [PARTICLES]`

use std::error::Error;
use std::time::Instant;

use motes::headless::Device;
use motes::internals::KeySorter;
use motes::wgpu;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WARM_UP: usize = 3;
const ROUNDS: usize = 21;
const PARTICLE_BYTES: u64 = 48;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let count = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(1_000_000);
    let device = Device::open()?;
    let info = device.adapter_info();

    let mut figures = serde_json::json!({ "adapter": info.name, "driver": info.driver_info });
    if !has("floor") {
        figures["sort_ms"] = sort(&device, count)?.into();
    }
    if !has("sort") {
        figures["floor_ms"] = floor(&device, count)?.into();
        figures["copy_ms"] = copy(&device, count)?.into();
    }
    if has("--json") {
        println!("{figures}")
    } else {
        println!("{figures:#}")
    }
    Ok(())
}

/// `round` returns when its timed part began.
fn median_ms(mut round: impl FnMut() -> Result<Instant>) -> Result<f64> {
    let times = (0..WARM_UP + ROUNDS).map(|_| Ok(round()?.elapsed()));
    let mut times = times.collect::<Result<Vec<_>>>()?.split_off(WARM_UP);
    times.sort();
    Ok(times[ROUNDS / 2].as_secs_f64() * 1e3)
}

/// Depths of 10 to 50 m. The wgpu_sort peer makes the same.
fn depth_keys(count: u32) -> Vec<u32> {
    let mut state = 1u32;
    let key = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (10.0 + (state >> 8) as f32 / 16_777_216.0 * 40.0).to_bits()
    };
    (0..count).map(key).collect()
}

fn sort(device: &Device, count: u32) -> Result<f64> {
    let keys = depth_keys(count);
    let mut sorter = KeySorter::new(device, false);
    let time = median_ms(|| {
        sorter.set_keys(&keys)?;
        let start = Instant::now();
        sorter.sort(true)?;
        Ok(start)
    })?;
    let mut expected: Vec<_> = (0..count).collect();
    expected.sort_by_key(|&index| keys[index as usize]);
    if sorter.order()? != expected {
        return Err("the order is wrong".into());
    }
    Ok(time)
}

fn pool(device: &Device, count: u32) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(count) * PARTICLE_BYTES,
        usage: wgpu::BufferUsages::STORAGE
            | wgpu::BufferUsages::COPY_SRC
            | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn time_commands(device: &Device, record: impl Fn(&mut wgpu::CommandEncoder)) -> Result<f64> {
    median_ms(|| {
        let start = Instant::now();
        let mut encoder = device.create_command_encoder(&Default::default());
        record(&mut encoder);
        device.queue().submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(start)
    })
}

fn floor(device: &Device, count: u32) -> Result<f64> {
    let groups = count.div_ceil(64);
    let rows = groups.div_ceil(65_535);
    let particles = pool(device, groups.next_multiple_of(rows) * 64);
    let kernel = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("floor.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &kernel.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: particles.as_entire_binding() }],
    });
    time_commands(device, |encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&kernel);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
    })
}

/// The driver's own copy of as many bytes, which shows the memory's bandwidth.
fn copy(device: &Device, count: u32) -> Result<f64> {
    let [from, to] = [(); 2].map(|()| pool(device, count));
    time_commands(device, |encoder| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None))
}
