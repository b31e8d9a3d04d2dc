//! The workbench: a page for training, explaining and correcting models, on a loopback address of its own.
//!
//! `page/` is served as it is written. It reaches the planner through `bridge`, and `guard` keeps other sites out.

mod bridge;
mod guard;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::Router;
use axum::routing::{get, post};
use http::header::CONTENT_TYPE;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use self::bridge::Bridge;
use crate::server::Access;

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The path, media type and content of each file.
const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/api.js", SCRIPT, include_str!("page/api.js")),
    ("/chart.js", SCRIPT, include_str!("page/chart.js")),
    ("/corrections.js", SCRIPT, include_str!("page/corrections.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/models.js", SCRIPT, include_str!("page/models.js")),
    ("/rules.js", SCRIPT, include_str!("page/rules.js")),
    ("/say.js", SCRIPT, include_str!("page/say.js")),
    ("/train.js", SCRIPT, include_str!("page/train.js")),
    ("/trees.js", SCRIPT, include_str!("page/trees.js")),
];

/// A workbench that has its address and is not serving yet.
pub struct Workbench {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Workbench {
    pub async fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        check_loopback(address)?;
        let listener =
            TcpListener::bind(address).await.with_context(|| format!("cannot serve the workbench on {address}"))?;
        Ok(Self { address: listener.local_addr()?, listener })
    }

    /// Serves until `stopping`. `grpc` is what serves gRPC callers, so the page's calls meet the same checks.
    pub async fn serve(self, grpc: Router, access: Arc<Access>, stopping: CancellationToken) -> anyhow::Result<()> {
        let mut routes = Router::new().route("/api/{method}", post(bridge::call));
        for &(path, media_type, content) in FILES {
            routes = routes.route(path, get(([(CONTENT_TYPE, media_type)], content)));
        }
        let routes = routes.with_state(Bridge::new(grpc, access)?).layer(axum::middleware::from_fn(guard::guard));
        Ok(axum::serve(self.listener, routes).with_graceful_shutdown(stopping.cancelled_owned()).await?)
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
