// The kernels that copy the host's buffers and textures, as they are when `prepare` runs.

import package::spawn::capture::{capture_buffer, capture_texture};
