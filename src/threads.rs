//! Where work that takes real time is done, which is never on the async threads.

use std::io;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use sentplan_rules::Interrupt;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status};

use crate::wire;

/// The decoder recurses along a list as well as down a tree. A stack takes memory only as far as it is used, but all
/// of it counts against a limit on address space, so no thread is kept for a model.
const STACK_BYTES: usize = 16 << 20;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// A pool for the engine's parallel work.
pub fn pool(threads: usize) -> rayon::ThreadPoolBuilder {
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES)
}

/// Runs a command to its end, where every thread has a stack of [`STACK_BYTES`].
pub fn run_main<F: Future<Output = anyhow::Result<()>>>(
    command: impl FnOnce() -> F + Send + 'static,
) -> anyhow::Result<()> {
    pool(cores()).build_global()?;
    let main = std::thread::Builder::new().name("main".into()).stack_size(STACK_BYTES).spawn(|| {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
        let outcome = runtime.block_on(command());
        // Work whose caller has gone must not hold up the exit.
        runtime.shutdown_background();
        outcome
    })?;
    main.join().unwrap_or_else(|_| Err(bug().into()))
}

pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.unwrap_or_else(|_| Err(bug()))
}

/// Does work on the global pool, where its parallel parts go to any core that is idle.
pub async fn in_pool<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Status> {
    let (sender, outcome) = oneshot::channel();
    rayon::spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(work)).map_err(|_| bug())));
    outcome.await.unwrap_or_else(|_| Err(bug()))
}

/// The items of an iterator that may block, as one on a pipe does. It runs a little ahead, on a thread of its own.
pub fn stream_from<T: Send + 'static>(
    mut items: impl Iterator<Item = T> + Send + 'static,
) -> io::Result<ReceiverStream<T>> {
    let (sender, receiver) = mpsc::channel(2 * cores());
    let thread = std::thread::Builder::new().name("reader".into()).stack_size(STACK_BYTES);
    thread.spawn(move || _ = items.try_for_each(|item| sender.blocking_send(item)))?;
    Ok(ReceiverStream::new(receiver))
}

/// A fixed number of places for blocking work. Work whose caller goes away while it waits for one is never started.
#[derive(Clone)]
pub struct Workers(Arc<Semaphore>);

impl Workers {
    pub fn new(places: usize) -> Self {
        Self(Arc::new(Semaphore::new(places)))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let place = self.0.clone().acquire_owned().await;
        blocking(move || {
            let _place = place;
            work()
        })
        .await
    }

    /// [`Self::run`] for work that can be stopped. A deadline or a lost caller drops this future, which raises the flag.
    pub async fn search<T: Send + 'static>(
        &self,
        work: impl FnOnce(Interrupt) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let interrupt = Interrupt::default();
        let _waiting = InterruptOnDrop(interrupt.clone());
        self.run(move || work(interrupt)).await
    }
}

struct InterruptOnDrop(Interrupt);

impl Drop for InterruptOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// What a caller is told of a panic. The panic's own message has gone to standard error.
pub fn bug() -> Status {
    wire::status(Code::Internal, "INTERNAL", "sentplan met a bug of its own; please report it", [])
}
