//! Connecting to a planner or a realizer.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Request, Status};

/// What a generated client's `new` takes.
pub type Connection = InterceptedService<Channel, Bearer>;

/// Puts a bearer token on every call.
#[derive(Clone, Debug)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}

/// A connection that is made at the first call and again after a loss. It must be created in a tokio runtime.
///
/// `HOST:PORT` is plain text, and `https://HOST:PORT` is TLS under the system's roots. With `ca`, the PEM file of
/// a certificate authority, it is always TLS, under that authority alone.
pub fn connect(address: &str, token: Option<&str>, ca: Option<&Path>) -> anyhow::Result<Connection> {
    let secure = ca.is_some() || address.starts_with("https://");
    let host = address.trim_start_matches("https://").trim_start_matches("http://");
    let mut endpoint = Endpoint::from_shared(format!("{}://{host}", if secure { "https" } else { "http" }))
        .with_context(|| format!("{address:?} is no address: write HOST:PORT or https://HOST:PORT"))?
        .connect_timeout(Duration::from_secs(10))
        .http2_keep_alive_interval(Duration::from_secs(60));
    if secure {
        let roots = match ca {
            Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read_pem(path)?)),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        endpoint = endpoint.tls_config(roots).context("cannot set up TLS")?;
    }
    let header = token.map(|token| AsciiMetadataValue::try_from(format!("Bearer {token}")));
    let mut header = header.transpose().context("a token must be printable ASCII")?;
    header.iter_mut().for_each(|header| header.set_sensitive(true));
    Ok(InterceptedService::new(endpoint.connect_lazy(), Bearer(header)))
}

pub(crate) fn read_pem(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
