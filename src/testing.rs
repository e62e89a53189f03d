//! What the unit tests share.

use crate::headless::Device;

/// With WebGPU's default limits. Without an adapter a test fails: it never passes by skipping.
pub fn device() -> Device {
    Device::open_with_default_limits().expect("`tools/test` installs a software adapter")
}
