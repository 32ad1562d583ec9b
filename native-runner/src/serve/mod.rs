//! `milliner serve`: the playground, and runs of its programs on this machine's devices.

mod child;
mod guard;
mod page;
mod worker;

pub(crate) use worker::worker;

use crate::device::{self, Listed};
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use guard::Guard;
use ir_core::driver::run::RunRequest;
use serde::{Deserialize, Serialize};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use tokio::sync::Semaphore;

const MAX_REQUEST_BYTES: usize = 8 << 20;
const MAX_RUNS_AT_ONCE: usize = 4;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Options {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8421)]
    pub port: u16,
    /// Open the page in a browser
    #[arg(long)]
    pub open: bool,
    #[command(flatten)]
    pub limits: Limits,
}

/// What one run may take.
#[derive(Clone, Copy, Debug, clap::Args, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// End a run after this long
    #[arg(long = "time-limit", value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    pub seconds: u32,
    /// End a run that takes more memory than this
    #[arg(long = "memory-limit", value_name = "MIB", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    pub mebibytes: u32,
}

/// The body of `POST /api/run`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    /// As `--device` takes it.
    device: String,
    run: RunRequest,
}

/// A server that listens, and does not yet answer.
pub(crate) struct Server {
    listener: TcpListener,
    guard: Guard,
    limits: Limits,
}

#[derive(Clone)]
struct Runs {
    limits: Limits,
    slots: Arc<Semaphore>,
}

impl Server {
    pub(crate) fn bind(options: &Options) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port))?;
        Ok(Self { guard: Guard::new(listener.local_addr()?.port())?, listener, limits: options.limits })
    }

    /// The page's address, with the token that lets it run programs.
    pub(crate) fn address(&self) -> String {
        self.guard.address()
    }

    /// Why there is no page to serve, if there is none.
    pub(crate) fn missing_page() -> Option<&'static str> {
        page::absence()
    }

    /// Answers requests until the process ends.
    pub(crate) fn run(self) -> io::Result<()> {
        let runs = Runs { limits: self.limits, slots: Arc::new(Semaphore::new(MAX_RUNS_AT_ONCE)) };
        let router = Router::new()
            .route("/api/devices", get(devices))
            .route("/api/run", post(start_run))
            .route_layer(middleware::from_fn_with_state(self.guard.clone(), guard::require_token))
            .fallback_service(get(page::file))
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(self.guard, guard::require_own_site))
            .with_state(runs);
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await })
    }
}

async fn devices() -> Result<Json<Vec<Listed>>, StatusCode> {
    let listing = tokio::task::spawn_blocking(device::list).await;
    listing.map(|listing| Json(listing.devices)).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

/// Answers with a line of JSON for each event of the run.
async fn start_run(State(runs): State<Runs>, Json(order): Json<Order>) -> Response {
    let Ok(slot) = runs.slots.try_acquire_owned() else {
        return (StatusCode::TOO_MANY_REQUESTS, format!("{MAX_RUNS_AT_ONCE} programs are already running"))
            .into_response();
    };
    let events = child::start(worker::Job { order, limits: runs.limits }, slot);
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(events)).into_response()
}
