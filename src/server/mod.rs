//! Everything that a server needs besides its service: address, TLS, tokens, health, reflection, logs, metrics and
//! graceful shutdown.

mod access;
mod calls;
mod headers;
mod options;
mod shutdown;
mod telemetry;

use std::convert::Infallible;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::TryFutureExt;
use futures_util::future::{BoxFuture, try_join, try_join_all};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tonic::server::NamedService;
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, ServerTlsConfig};
use tonic_health::ServingStatus;

pub(crate) use self::access::Access;
pub use self::options::ServerOptions;
pub(crate) use self::options::seconds;
use self::shutdown::InFlight;
pub(crate) use self::shutdown::Watching;
use crate::client::read_pem;
use crate::proto;

/// A second way in to a server's service, on an address of its own.
pub trait Frontend {
    /// The line that tells where it is, such as `workbench on http://127.0.0.1:50080/`.
    fn announcement(&self) -> String;

    /// Serves until `stopping`. `grpc` is what serves gRPC callers, so its calls meet the same checks.
    fn serve(
        self: Box<Self>,
        grpc: axum::Router,
        access: Arc<Access>,
        stopping: CancellationToken,
    ) -> BoxFuture<'static, anyhow::Result<()>>;
}

/// A server that has its address and is not serving yet. A process has at most one.
pub struct Server {
    transport: tonic::transport::Server,
    listener: TcpListener,
    access: Access,
    metrics_address: Option<SocketAddr>,
    frontends: Vec<Box<dyn Frontend>>,
    grace: Duration,
    stopping: CancellationToken,
}

impl Server {
    /// Starts the log, checks the options and takes the address, so that mistakes show before any slow set-up.
    pub async fn bind(options: &ServerOptions) -> anyhow::Result<Self> {
        telemetry::start_log(&options.log, options.log_format)?;
        let stopping = shutdown::on_signal()?;
        let access = Access::new(options)?;
        let cannot_listen = || format!("cannot listen on {}", options.listen);
        let addresses: Vec<_> = tokio::net::lookup_host(&options.listen).await.with_context(cannot_listen)?.collect();
        check_exposure(options, &access, &addresses)?;

        let mut transport = tonic::transport::Server::builder().http2_keepalive_interval(Some(Duration::from_secs(60)));
        if let Some(age) = options.max_connection_seconds {
            // Without `max_connection_age_grace`, with which tonic 0.14 sends no GOAWAY and cuts the calls in flight.
            transport = transport.max_connection_age(age);
        }
        if let (Some(certificate), Some(key)) = (&options.tls_cert, &options.tls_key) {
            let identity = Identity::from_pem(read_pem(certificate)?, read_pem(key)?);
            transport = transport
                .tls_config(ServerTlsConfig::new().identity(identity))
                .with_context(|| format!("cannot use {} and {} for TLS", certificate.display(), key.display()))?;
        } else if !are_local(&addresses) && !access.is_open() {
            tracing::warn!("without --tls-cert, tokens cross the network in the clear");
        }

        let listener = TcpListener::bind(&addresses[..]).await.with_context(cannot_listen)?;
        let metrics_address = match options.metrics_listen {
            Some(address) => Some(telemetry::start_metrics(address).await?),
            None => None,
        };
        let grace = Duration::from_secs(options.shutdown_seconds);
        Ok(Self { transport, listener, access, metrics_address, frontends: Vec::new(), grace, stopping })
    }

    /// Has a frontend served too.
    pub fn add(&mut self, frontend: impl Frontend + 'static) {
        self.frontends.push(Box::new(frontend));
    }

    /// Cancelled by SIGTERM or Ctrl-C. Slow set-up must end then, as must streams that would never end by themselves.
    pub fn stopping(&self) -> CancellationToken {
        self.stopping.clone()
    }

    /// Prints `listening on ADDRESS` to standard output, and serves until SIGTERM or Ctrl-C.
    pub async fn serve<S>(mut self, service: S) -> anyhow::Result<()>
    where
        S: tower::Service<http::Request<tonic::body::Body>, Error = Infallible> + NamedService,
        S: Clone + Send + Sync + 'static,
        S::Response: axum::response::IntoResponse,
        S::Future: Send + 'static,
    {
        let (health, health_service) = tonic_health::server::health_reporter();
        health.set_serving::<S>().await;
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .with_service_name(S::NAME)
                .with_service_name("grpc.health.v1.Health")
        };
        let (access, in_flight) = (Arc::new(self.access), InFlight::default());
        let routes = Routes::new(service)
            .add_service(health_service)
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?)
            .into_axum_router()
            .layer(axum::middleware::from_fn_with_state((access.clone(), in_flight.clone()), calls::supervise));

        let mut announcement = format!("listening on {}\n", self.listener.local_addr()?);
        announcement.extend(self.metrics_address.map(|address| format!("metrics on {address}\n")));
        announcement.extend(self.frontends.iter().map(|frontend| frontend.announcement() + "\n"));
        // A supervisor that has closed our standard output still wants a server.
        let _ = io::stdout().write_all(announcement.as_bytes());

        let incoming = TcpIncoming::from(self.listener).with_nodelay(Some(true));
        let serve = |frontend: Box<dyn Frontend>| frontend.serve(routes.clone(), access.clone(), self.stopping.clone());
        let frontends = try_join_all(self.frontends.into_iter().map(serve));
        let grpc =
            self.transport.add_routes(routes.into()).serve_with_incoming_shutdown(incoming, self.stopping.cancelled());
        let serving = try_join(grpc.err_into(), frontends).map_ok(drop);
        let drained = async {
            self.stopping.cancelled().await;
            for name in ["", S::NAME] {
                health.set_service_status(name, ServingStatus::NotServing).await;
            }
            if tokio::time::timeout(self.grace, in_flight.drained()).await.is_err() {
                tracing::warn!("calls were still running after --shutdown-seconds");
            }
        };
        tokio::select! {
            outcome = serving => outcome,
            () = drained => Ok(()),
        }
    }
}

fn are_local(addresses: &[SocketAddr]) -> bool {
    addresses.iter().all(|address| address.ip().is_loopback())
}

fn check_exposure(options: &ServerOptions, access: &Access, addresses: &[SocketAddr]) -> anyhow::Result<()> {
    ensure!(
        are_local(addresses) || !access.is_open() || options.allow_unauthenticated,
        "anyone who can reach {} could use this server: set --read-write-token or --read-only-token, \
         or pass --allow-unauthenticated if that is intended",
        options.listen
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    /// Judges the flags without opening a socket.
    fn is_allowed(flags: &str) -> bool {
        let command = ServerOptions::augment_args(Command::new("serve")).mut_args(|flag| flag.env(None));
        let matches = command.no_binary_name(true).get_matches_from(flags.split_whitespace());
        let options = ServerOptions::from_arg_matches(&matches).unwrap();
        check_exposure(&options, &Access::new(&options).unwrap(), &[options.listen.parse().unwrap()]).is_ok()
    }

    #[test]
    fn beyond_loopback_a_server_needs_a_token_or_leave() {
        assert!(is_allowed("") && is_allowed("--listen [::1]:1"));
        assert!(!is_allowed("--listen 0.0.0.0:1") && !is_allowed("--listen [::]:1"));
        assert!(is_allowed("--listen 0.0.0.0:1 --read-only-token t"));
        assert!(is_allowed("--listen 0.0.0.0:1 --allow-unauthenticated"));
    }
}
