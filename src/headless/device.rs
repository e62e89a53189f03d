//! Finding an adapter and opening its device.

use crate::Error;

/// A wgpu device and its queue, for programs that have none of their own. It derefs to the device.
///
/// It prints as the adapter's name, its driver and wgpu's back end.
#[derive(Clone, Debug)]
pub struct Device {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

/// What the constructors here take. Before wgpu 31 a device can't give its queue, so they need both.
#[cfg(wgpu = "31")]
pub type DeviceWithQueue = wgpu::Device;
/// What the constructors here take. Before wgpu 31 a device can't give its queue, so they need both.
#[cfg(not(wgpu = "31"))]
pub type DeviceWithQueue = Device;

impl Device {
    /// Wraps a device that the program has already.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone() }
    }

    pub(crate) fn of(device: &DeviceWithQueue) -> Self {
        Self::new(device, &device.queue())
    }

    /// The device's queue.
    pub fn queue(&self) -> wgpu::Queue {
        self.queue.clone()
    }

    blocking! {
        /// Opens a device that can hold as many particles as its adapter allows.
        ///
        /// wgpu's environment variables choose the adapter, such as `WGPU_BACKEND`, `WGPU_ADAPTER_NAME`
        /// and `WGPU_POWER_PREF`. If there is none, the error is [`Error::NoAdapter`].
        pub fn open() -> Result<Self, Error> = open_async;
    }

    /// `open` without blocking.
    pub async fn open_async() -> Result<Self, Error> {
        open(|offered| wgpu::Limits {
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            max_buffer_size: offered.max_buffer_size,
            max_texture_dimension_2d: offered.max_texture_dimension_2d,
            ..wgpu::Limits::defaults()
        })
        .await
    }

    blocking! {
        /// Opens one with WebGPU's default limits, so that what passes a test on it runs everywhere.
        pub fn open_with_default_limits() -> Result<Self, Error> = open_with_default_limits_async;
    }

    /// `open_with_default_limits` without blocking.
    pub async fn open_with_default_limits_async() -> Result<Self, Error> {
        open(|_| wgpu::Limits::defaults()).await
    }
}

impl std::ops::Deref for Device {
    type Target = wgpu::Device;

    fn deref(&self) -> &wgpu::Device {
        &self.device
    }
}

impl std::fmt::Display for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let info = self.adapter_info();
        write!(f, "{}, {}, {}", info.name, info.driver_info, info.backend)
    }
}

async fn open(limits: impl FnOnce(&wgpu::Limits) -> wgpu::Limits) -> Result<Device, Error> {
    let adapter = find_adapter().await?;
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS
        | wgpu::DownlevelFlags::INDIRECT_EXECUTION
        | wgpu::DownlevelFlags::VERTEX_STORAGE;
    let missing = needed - adapter.get_downlevel_capabilities().flags;
    if !missing.is_empty() {
        return Err(Error::Unsupported(format!("{} lacks {missing:?}", adapter.get_info().name)));
    }
    // These serve only to judge pictures and times more finely.
    let optional = wgpu::Features::FLOAT32_BLENDABLE | wgpu::Features::TIMESTAMP_QUERY;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("motes"),
        required_features: adapter.features() & optional,
        required_limits: limits(&adapter.limits()).or_worse_values_from(&adapter.limits()),
        ..Default::default()
    };
    let opened = adapter.request_device(&descriptor).await;
    opened
        .map(|(device, queue)| Device { device, queue })
        .map_err(|error| Error::Device(error.to_string()))
}

async fn find_adapter() -> Result<wgpu::Adapter, Error> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // Line numbers in the shaders take a quarter of a debug build's time to load an effect.
    descriptor.flags = (descriptor.flags - wgpu::InstanceFlags::DEBUG).with_env();
    let instance = wgpu::Instance::new(descriptor);
    // wgpu's own helper for this variable panics when no name matches.
    if let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") {
        let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        let matches = |adapter: &wgpu::Adapter| {
            adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase())
        };
        let missing = || {
            Error::NoAdapter(format!("no name contains `{wanted}`, the value of WGPU_ADAPTER_NAME"))
        };
        return adapters.into_iter().find(matches).ok_or_else(missing);
    }
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    instance.request_adapter(&options).await.map_err(|_| {
        Error::NoAdapter("no Vulkan, Metal, Direct3D 12 or OpenGL driver offers one".into())
    })
}
