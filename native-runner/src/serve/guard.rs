//! Who may ask. The server runs code on the user's GPU, so other sites and the machine's other users are refused.

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::io;
use subtle::ConstantTimeEq;

#[derive(Clone)]
pub(super) struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    /// Draws a new token.
    pub(super) fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Any other name that reaches this socket is a rebinding of somebody's domain.
    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }
}

pub(super) async fn require_own_site(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()).filter(|host| guard.is_own_host(host))
    else {
        return (StatusCode::FORBIDDEN, "the Host is not this server's").into_response();
    };
    if headers.get_all(ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return (StatusCode::FORBIDDEN, "the Origin is not this server's").into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in
        [("x-content-type-options", "nosniff"), ("x-frame-options", "DENY"), ("cache-control", "no-cache")]
    {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub(super) async fn require_token(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let given = request.headers().get(AUTHORIZATION).and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    if given.is_some_and(|given| given.ct_eq(guard.token.as_bytes()).into()) {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, "the token is wrong: open the address that `milliner serve` printed").into_response()
}
