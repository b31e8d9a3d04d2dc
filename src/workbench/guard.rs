//! Keeps other sites' pages from calling the workbench, and the workbench from loading anything of theirs.

use std::net::IpAddr;

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use http::uri::Authority;
use http::{Method, StatusCode};

/// With trusted types required and none allowed, the browser refuses to parse any string as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; \
    trusted-types 'none'";

pub async fn guard(request: Request, next: Next) -> Response {
    let response = match refusal(&request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    let headers = [(CONTENT_SECURITY_POLICY, POLICY), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (CACHE_CONTROL, "no-store")];
    (headers, response).into_response()
}

fn refusal(request: &Request) -> Option<&'static str> {
    let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
    // Any site can point a name of its own at 127.0.0.1. The port is not checked, so that it can be forwarded.
    let Some(host) = header(HOST).filter(|host| names_loopback(host)) else {
        return Some("open the workbench as localhost, or by its loopback address");
    };
    // Browsers name the calling page's origin in every POST. A GET yields only the page's own files.
    let is_own = header(ORIGIN).and_then(|origin| origin.strip_prefix("http://")) == Some(host);
    (request.method() != Method::GET && !is_own).then_some("only the workbench's own page may call it")
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    })
}
