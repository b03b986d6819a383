//! wgpu answers by futures. They are ready at once, but for those of a browser's WebGPU.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use crate::{Error, ErrorKind, Result};

/// The answer, if it has come. Nothing is woken when it does, so ask again.
pub(crate) fn check<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(answer) => Some(answer),
        Poll::Pending => None,
    }
}

pub(crate) fn at_once<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    let later = || {
        Error::new(
            ErrorKind::NoDevice,
            "a browser opens its GPU only later; await `Renderer::windowed_async`",
        )
    };
    check(pin!(future)).ok_or_else(later)?
}
