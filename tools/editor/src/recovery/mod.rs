//! Keeping a copy of unsaved work on disk, for after a crash.
//!
//! A thread writes it, so that neither a slow disk holds up a frame nor a frame that hangs the copy.

mod slot;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use self::slot::Slot;
pub use self::slot::{Orphan, orphans};
use crate::document::Draft;

/// A drag changes the draft in every frame, and only the latest in this time is written.
const PAUSE: Duration = Duration::from_millis(250);
/// After a failure, such as a full disk.
const RETRY: Duration = Duration::from_secs(2);

/// Where the user's drafts are kept.
#[cfg(not(target_family = "wasm"))]
pub fn users_store() -> Option<PathBuf> {
    use etcetera::BaseStrategy;
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("motes").join("recovery"))
}

enum Order {
    Keep(Option<Draft>),
    Adopt(Slot),
    Stop,
}

/// Dropping it leaves the last draft on disk, as a panic must.
pub struct Keeper {
    pub store: Option<PathBuf>,
    kept: Option<Draft>,
    orders: Sender<Order>,
    results: Receiver<Result<(), String>>,
    result: Result<(), String>,
    writer: Option<JoinHandle<()>>,
}

impl Keeper {
    pub fn new(store: Option<PathBuf>) -> Self {
        let ((orders, taken), (given, results)) = (channel(), channel());
        let writer = Writer { store: store.clone(), slot: None };
        // A page has no threads, and keeps the work itself.
        let writer = (!cfg!(target_family = "wasm"))
            .then(|| std::thread::spawn(move || writer.run(&taken, &given)));
        Self { store, kept: None, orders, results, result: Ok(()), writer }
    }

    /// `None` removes the copy.
    pub fn keep(&mut self, draft: Option<Draft>) {
        if draft != self.kept {
            self.kept.clone_from(&draft);
            let _ = self.orders.send(Order::Keep(draft));
        }
    }

    /// Goes on in a recovered draft's slot, so that the work is never without a copy.
    pub fn adopt(&mut self, slot: Slot, draft: Option<Draft>) {
        self.kept.clone_from(&draft);
        let _ = self.orders.send(Order::Adopt(slot));
        let _ = self.orders.send(Order::Keep(draft));
    }

    /// Why the last copy couldn't be written.
    pub fn trouble(&mut self) -> Option<&str> {
        self.results.try_iter().for_each(|result| self.result = result);
        self.result.as_ref().err().map(String::as_str)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.orders.send(Order::Stop);
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

struct Writer {
    store: Option<PathBuf>,
    slot: Option<Slot>,
}

impl Writer {
    fn run(mut self, orders: &Receiver<Order>, results: &Sender<Result<(), String>>) {
        let (mut waiting, mut due) = (None, Instant::now());
        loop {
            let order = match waiting {
                Some(_) => orders.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => orders.recv().map_err(Into::into),
            };
            let mut stops = matches!(order, Err(RecvTimeoutError::Disconnected));
            for order in order.into_iter().chain(orders.try_iter()) {
                match order {
                    Order::Keep(Some(draft)) => waiting = Some(draft),
                    Order::Keep(None) => {
                        waiting = None;
                        self.slot.take().into_iter().for_each(Slot::remove);
                        let _ = results.send(Ok(()));
                    }
                    Order::Adopt(slot) => {
                        self.slot.replace(slot).into_iter().for_each(Slot::remove)
                    }
                    Order::Stop => stops = true,
                }
            }
            if let Some(draft) = waiting.take_if(|_| stops || Instant::now() >= due) {
                let result = self.write(&draft);
                due = Instant::now() + if result.is_ok() { PAUSE } else { RETRY };
                waiting = result.is_err().then_some(draft);
                let _ = results.send(result);
            }
            if stops {
                return;
            }
        }
    }

    fn write(&mut self, draft: &Draft) -> Result<(), String> {
        let json = draft.to_json().map_err(|fault| fault.message)?;
        let store: &Path = self.store.as_deref().ok_or("there is no home directory")?;
        let slot = match self.slot.take().filter(Slot::exists) {
            Some(slot) => slot,
            None => Slot::new(store).map_err(|error| format!("{}: {error}", store.display()))?,
        };
        self.slot.insert(slot).write(format!("{json:#}").as_bytes()).map_err(|it| it.to_string())
    }
}
