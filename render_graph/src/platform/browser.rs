//! What a browser's GPU allows.

/// Whether a thread may wait for the GPU. A page gets no answer from it before it has returned to the browser.
pub(crate) const CAN_WAIT: bool = false;

/// What to do if there is no GPU.
pub(crate) const HOW_TO_GET_A_GPU: &str = "this needs a browser in which WebGPU or WebGL2 is turned on";

/// A browser does not mind if a lost device is held while another is opened, so nothing stands in for it.
pub(crate) fn null_device(_: &wgpu::Device) -> Option<(wgpu::Device, wgpu::Queue)> {
    None
}
