//! Opening models in the background. One that must be trained again, or is on a slow disk, holds up no other.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

use super::registry::{Entry, Registry};
use crate::threads::{self, bug, cores};
use crate::wire;

/// How long a server waits for its models before it listens, so that it is usually ready when it says so.
const PATIENCE: Duration = Duration::from_secs(2);

/// How many models are opened at once. Each has threads of its own meanwhile.
const MOST_AT_ONCE: usize = 16;
static PLACES: Semaphore = Semaphore::const_new(MOST_AT_ONCE);

fn no_thread(cause: impl std::fmt::Display) -> Status {
    wire::status(Code::ResourceExhausted, "TOO_MANY_MODELS", format!("cannot start a thread: {cause}"), [])
}

impl Registry {
    /// Starts to open a model, which shares the cores with so many in all, and returns a token that is cancelled once
    /// that is over. An earlier version of the model is served meanwhile, and also afterwards if this one is unusable.
    pub fn open(
        self: &Arc<Self>,
        (name, file): (&str, PathBuf),
        count: usize,
        open: impl FnOnce() -> Result<Entry, Status> + Send + 'static,
    ) -> CancellationToken {
        let over = CancellationToken::new();
        if self.get(name).is_none() {
            self.insert(name, Entry::Opening(over.clone()));
        }
        let (registry, name, ending) = (self.clone(), name.to_owned(), over.clone().drop_guard());
        let finish = move |outcome: Result<Entry, Status>| {
            let _ending = ending;
            match outcome {
                Ok(entry) => registry.insert(&name, entry),
                Err(status) => {
                    let (file, cause) = (file.display(), status.message());
                    tracing::error!(model = name, %file, cause, "cannot open a model");
                    if !matches!(registry.get(&name), Some(Entry::ReadOnly(_))) {
                        registry.insert(&name, Entry::Unusable(status));
                    }
                }
            }
        };
        tokio::spawn(async move {
            let place = PLACES.acquire().await;
            // In a shared pool, a thread could take on another model's work in the middle of this one's.
            match threads::pool(cores().div_ceil(count)).thread_name(|_| "opening".into()).build() {
                Ok(pool) => pool.spawn(move || {
                    finish(catch_unwind(AssertUnwindSafe(open)).unwrap_or_else(|_| Err(bug())));
                    drop(place);
                }),
                Err(error) => finish(Err(no_thread(error))),
            }
        });
        over
    }

    /// Waits until no model is still being opened, but only for a moment.
    pub async fn settle(&self) {
        let all = async {
            for name in self.names() {
                self.opened(&name).await;
            }
        };
        if tokio::time::timeout(PATIENCE, all).await.is_err() {
            tracing::info!("some models are still being opened, and calls on those will wait");
        }
    }
}
