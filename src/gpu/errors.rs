//! Catching what only the driver can say, such as whether it has a sample count.

use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

#[cfg(web)]
type Answer = std::pin::Pin<Box<dyn Future<Output = Option<wgpu::Error>>>>;

#[cfg(web)]
thread_local! {
    /// A browser answers some frames later.
    static AWAITED: std::cell::RefCell<Vec<(wgpu::Device, Answer)>> = Default::default();
}

pub(crate) fn catch_errors<T>(
    device: &wgpu::Device,
    make: impl FnOnce() -> T,
) -> Result<T, String> {
    let scopes = [Internal, OutOfMemory, Validation].map(|filter| device.push_error_scope(filter));
    let mut result = Ok(make());
    for scope in scopes.into_iter().rev() {
        let mut answer = Box::pin(scope.pop());
        match answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(error)) => result = Err(error.to_string()),
            #[cfg(web)]
            Poll::Pending => {
                AWAITED.with_borrow_mut(|awaited| awaited.push((device.clone(), answer)))
            }
            _ => {}
        }
    }
    result
}

/// The first error that has come in since [`catch_errors`] returned. Only a browser has any.
pub(crate) fn take_late_error(_device: &wgpu::Device) -> Result<(), crate::Error> {
    #[cfg(web)]
    {
        let mut first = None;
        AWAITED.with_borrow_mut(|awaited| {
            awaited.retain_mut(|(device, answer)| {
                let poll = || answer.as_mut().poll(&mut Context::from_waker(Waker::noop()));
                let Some(Poll::Ready(error)) = (device == _device).then(poll) else { return true };
                first = first.take().or(error);
                false
            });
        });
        first.map_or(Ok(()), |error| Err(crate::Error::Device(error.to_string())))
    }
    #[cfg(not(web))]
    Ok(())
}
