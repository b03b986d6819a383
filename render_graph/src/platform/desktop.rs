//! What a desktop's GPU allows.

/// Whether a thread may wait for the GPU.
pub(crate) const CAN_WAIT: bool = true;

/// What to do if there is no GPU.
pub(crate) const HOW_TO_GET_A_GPU: &str =
    "install a graphics driver (Mesa's needs no GPU), or choose another backend";
