//! Work beside the frames: on a thread, or in a browser between two of them.

use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError, channel};
use std::time::Duration;

use crate::fault::Fault;

pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn begin(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        #[cfg(target_family = "wasm")]
        wasm_bindgen_futures::spawn_local(async move { _ = sender.send(work().await) });
        #[cfg(not(target_family = "wasm"))]
        std::thread::spawn(move || _ = sender.send(pollster::block_on(work())));
        Self(receiver)
    }

    /// Its result, once. A browser can't wait, and has no patience.
    pub fn wait(&self, patience: Duration) -> Option<Result<T, Fault>> {
        let crashed = || Some(Err(Fault::new("It crashed.")));
        match self.0.try_recv() {
            Ok(result) => Some(Ok(result)),
            Err(TryRecvError::Disconnected) => crashed(),
            Err(TryRecvError::Empty) if cfg!(target_family = "wasm") => None,
            Err(TryRecvError::Empty) => match self.0.recv_timeout(patience) {
                Err(RecvTimeoutError::Disconnected) => crashed(),
                result => result.ok().map(Ok),
            },
        }
    }
}
