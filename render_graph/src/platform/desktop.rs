//! What a desktop's GPU allows.

/// Whether a thread may wait for the GPU.
pub(crate) const CAN_WAIT: bool = true;

/// What to do if there is no GPU.
pub(crate) const HOW_TO_GET_A_GPU: &str =
    "install a graphics driver (Mesa's needs no GPU), or choose another backend";

/// A device like this one that holds no GPU and does nothing, to stand in while a lost one is replaced.
pub(crate) fn null_device(like: &wgpu::Device) -> Option<(wgpu::Device, wgpu::Queue)> {
    // Where it asks for more than a null device has, wgpu would panic.
    let required_limits = wgpu::Limits::default().using_resolution(like.limits());
    let required_features = like.features() & wgpu::Features::TIMESTAMP_QUERY;
    Some(wgpu::Device::noop(&wgpu::DeviceDescriptor {
        required_limits,
        required_features,
        ..Default::default()
    }))
}
