//! The workbench: a page that leads from examples to approved rules and texts, on a loopback address of its own.
//!
//! `page/` is served as it is written. It reaches the planner through `bridge`, or through `corpus`, `uploads` and
//! `rows` where it sends a file. `outline` edits its draft of the rule file. `guard` keeps other sites out.

mod bridge;
mod corpus;
mod exchange;
mod guard;
mod new_model;
mod outline;
mod rows;
mod uploads;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::Router;
use axum::routing::{get, post};
use futures_util::future::BoxFuture;
use http::header::CONTENT_TYPE;
use prost_reflect::DescriptorPool;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use self::exchange::Planner;
use self::uploads::Uploads;
use crate::proto;
use crate::server::{Access, Frontend};

/// The path and content of each of these files of `page/`.
macro_rules! page_files {
    ($($name:literal)*) => { [$((concat!("/", $name), include_str!(concat!("page/", $name)))),*] };
}

/// Each media type, with the files that have it.
const FILES: [(&str, &[(&str, &str)]); 4] = [
    ("text/html; charset=utf-8", &[("/", include_str!("page/index.html"))]),
    ("image/svg+xml", &page_files!("icon.svg")),
    ("text/css; charset=utf-8", &page_files!("style.css")),
    (
        "text/javascript; charset=utf-8",
        &page_files!(
            "api.js" "changes.js" "chart.js" "columns.js" "corrections.js" "dom.js" "drafts.js" "explanation.js"
            "files.js" "lists.js" "main.js" "models.js" "own-plan.js" "preview.js" "report.js" "rows.js"
            "rule-file.js" "rule-pane.js" "run.js" "sentences.js" "sheet.js" "source.js" "text.js" "token.js"
            "trees.js" "upload.js" "wordings.js"
        ),
    ),
];

/// A workbench that has its address and is not serving yet.
pub struct Workbench {
    listener: TcpListener,
    address: SocketAddr,
}

impl Workbench {
    pub async fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        check_loopback(address)?;
        let listener =
            TcpListener::bind(address).await.with_context(|| format!("cannot serve the workbench on {address}"))?;
        Ok(Self { address: listener.local_addr()?, listener })
    }

    async fn run(self, grpc: Router, access: Arc<Access>, stopping: CancellationToken) -> anyhow::Result<()> {
        let planner = Planner { routes: grpc.into(), access, contract: DescriptorPool::decode(proto::DESCRIPTORS)? };
        let uploads = Uploads::new(planner.clone(), stopping.clone());
        let mut routes = Router::new()
            .route("/api/{method}", post(bridge::call))
            .route("/describe", post(corpus::describe))
            .route("/outline", post(outline::outline))
            .route("/rows", post(rows::say))
            .with_state(planner)
            .route("/uploads/{id}", post(uploads::start))
            .route("/uploads/{id}/watch", post(uploads::watch))
            .with_state(uploads.clone());
        for (media_type, files) in FILES {
            for &(path, content) in files {
                routes = routes.route(path, get(([(CONTENT_TYPE, media_type)], content)));
            }
        }
        let routes = routes.layer(axum::middleware::from_fn(guard::guard));
        axum::serve(self.listener, routes).with_graceful_shutdown(stopping.cancelled_owned()).await?;
        uploads.ended().await;
        Ok(())
    }
}

impl Frontend for Workbench {
    fn announcement(&self) -> String {
        format!("workbench on http://{}/", self.address)
    }

    fn serve(
        self: Box<Self>,
        grpc: Router,
        access: Arc<Access>,
        stopping: CancellationToken,
    ) -> BoxFuture<'static, anyhow::Result<()>> {
        Box::pin(self.run(grpc, access, stopping))
    }
}

fn check_loopback(address: SocketAddr) -> anyhow::Result<()> {
    let advice = "to use it from another machine, forward its port, as with `ssh -L`";
    ensure!(address.ip().is_loopback(), "the workbench is served on loopback only, not on {address}: {advice}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_will_do() {
        let is_allowed = |address: &str| check_loopback(address.parse().unwrap()).is_ok();
        assert!(is_allowed("127.0.0.1:1") && is_allowed("[::1]:1"));
        assert!(!is_allowed("0.0.0.0:1") && !is_allowed("[::]:1"));
    }
}
