//! The HTTP server: MCP, REST and the panel, behind one set of guards.

mod addresses;
mod connections;
mod events;
mod limits;
mod older_sse;
mod options;
mod recent;
mod refusal;
mod rest;
mod routes;
mod served;
mod stateless;
mod stopping;
mod streamable;
mod token;
mod tool_routes;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use scenewright_engine::{Code, Error, Result, STACK_BYTES};
use tokio::net::TcpListener;

use self::addresses::Addresses;
use self::limits::Gauge;
pub use self::options::{Limits, Options, default_port};
pub use self::rest::Rest;
pub use self::served::ServedProject;
use self::stopping::Stopping;
use self::token::Token;

/// The engine has threads of its own, so a few are enough for the protocol.
const MAX_PROTOCOL_THREADS: usize = 4;
/// Idle threads get work in turn. With a longer life, those of every burst stay for as long as the server is busy.
const IDLE_THREAD: Duration = Duration::from_millis(5);

/// Serves MCP for `projects`, of which the first is also at `/mcp`, and the panel. It returns after Ctrl-C or SIGTERM.
pub fn serve(
    options: &Options,
    projects: &[ServedProject],
    panel: Router,
    on_ready: impl FnOnce(SocketAddr),
) -> Result<()> {
    let addresses = Addresses::new(options)?;
    let token = Token::new(options)?;
    let rest = options.rest.as_ref().zip(projects.first()).map(|(rest, project)| rest::Service::new(rest, project));
    let mut rest = rest.transpose()?;
    run(options, addresses, on_ready, |bound, addresses, stopping| {
        let gauge = Gauge::new(&options.limits, options.limits.rate);
        let mut agents = routes::router(projects, options.offer, bound, &gauge, stopping);
        if let Some(rest) = &mut rest {
            let mount = rest.start(bound, &routes::health(projects, options.offer), &gauge, stopping);
            agents = agents.layer(from_fn_with_state(mount, rest::answer));
        }
        agents = agents.layer(from_fn_with_state(gauge, limits::guard));
        if let Some(token) = token {
            agents = agents.layer(from_fn_with_state(token, token::guard));
        }
        if rest.is_some() {
            agents = agents.layer(from_fn(rest::reword));
        }
        if let Some(cors) = addresses.cors() {
            agents = agents.layer(cors);
        }
        agents.merge(guarded_panel(panel, &options.limits))
    })?;
    rest.into_iter().for_each(rest::Service::end);
    Ok(())
}

/// Serves only the panel, on loopback. Port 0 picks a free one. It returns after Ctrl-C or SIGTERM.
pub fn serve_panel(port: u16, panel: Router, on_ready: impl FnOnce(SocketAddr)) -> Result<()> {
    let options = Options::at((Ipv4Addr::LOCALHOST, port).into());
    run(&options, Addresses::new(&options)?, on_ready, |_, _, stopping| {
        // There are no calls of agents to wait for.
        stopping.calls_ended.cancel();
        guarded_panel(panel.fallback(refusal::not_found), &options.limits)
    })
}

/// It has its own secret, and its own rate, so that a flooding agent cannot lock the person out.
fn guarded_panel(panel: Router, limits: &Limits) -> Router {
    panel
        .layer(from_fn_with_state(Gauge::new(limits, limits::PANEL_RATE), limits::guard))
        .layer(from_fn(addresses::own_origin_only))
}

fn run(
    options: &Options,
    addresses: Addresses,
    on_ready: impl FnOnce(SocketAddr),
    app: impl FnOnce(SocketAddr, &Addresses, &Stopping) -> Router,
) -> Result<()> {
    let failed =
        |error: io::Error| Error::io("start the server", &error).next_step("Close other programs, and try again.");
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_PROTOCOL_THREADS);
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.thread_keep_alive(IDLE_THREAD);
    // Dropping the runtime waits for its blocking work, so an apply ends even if its client has left.
    let runtime =
        builder.worker_threads(threads).thread_stack_size(STACK_BYTES).enable_all().build().map_err(failed)?;
    connections::allow_open_files();
    runtime.block_on(async {
        let listener = TcpListener::bind(&options.addresses()[..]).await;
        let listener = listener.map_err(|error| cannot_listen(options, &error))?;
        let (addresses, stopping) = (Arc::new(addresses), Stopping::on_signal().map_err(failed)?);
        let bound = listener.local_addr().map_err(failed)?;
        let app = app(bound, &addresses, &stopping);
        // REST clients dial `localhost`, and on Windows a refusal by ::1 takes seconds.
        let is_local = options.rest.is_some() && bound.ip() == Ipv4Addr::LOCALHOST;
        let twin = if is_local { TcpListener::bind((Ipv6Addr::LOCALHOST, bound.port())).await.ok() } else { None };
        on_ready(bound);
        let accept = |listener| {
            let (addresses, limits) = (Arc::clone(&addresses), options.limits.clone());
            tokio::spawn(connections::accept(listener, app.clone(), addresses, limits, stopping.clone()))
        };
        for accepting in Vec::from_iter([listener].into_iter().chain(twin).map(accept)) {
            accepting.await.map_err(|panic| failed(panic.into()))?;
        }
        Ok(())
    })
}

fn cannot_listen(options: &Options, error: &io::Error) -> Error {
    const OTHER_PORT: &str = "Choose another with --port N, or a free one with --port 0.";
    let (ip, port, spare) = (options.address.ip(), options.address.port(), options.addresses().len() - 1);
    match error.kind() {
        io::ErrorKind::AddrInUse if spare > 0 => {
            let message = format!("Port {port} on {ip} and the {spare} after it are all in use.");
            Error::new(Code::AlreadyExists, message).next_step(OTHER_PORT)
        }
        io::ErrorKind::AddrInUse => {
            let message = format!("Port {port} on {ip} is already in use, perhaps by another `scenewright serve`.");
            Error::new(Code::AlreadyExists, message).next_step(OTHER_PORT)
        }
        io::ErrorKind::AddrNotAvailable => Error::invalid(format!("{ip} is not an address of this machine."))
            .next_step("Pass one of its own to --host, or 0.0.0.0 for all of them."),
        _ => Error::io(format!("listen on port {port} of {ip}"), error).next_step(OTHER_PORT),
    }
}
