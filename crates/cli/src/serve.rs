//! `serve`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, value_parser};
use scenewright_engine::{Files, Reply, Result, escape_hidden};
use scenewright_panel::Panel;
use scenewright_serve::{Limits, Options, REST_PORTS, ServedProject, default_port};
use serde_json::json;

use crate::output;

#[derive(Args)]
pub struct Arguments {
    /// The projects to serve, after that of --project [default: found upward from here]
    #[arg(value_name = "DIR")]
    projects: Vec<PathBuf>,
    /// 0 picks a free one [default: 7477, or the surface's own]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    surface: crate::surface::Choice,
    #[command(flatten)]
    rest: crate::rest::Choice,
    /// The address to listen on. Any but loopback needs a token
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// Ask every client for this, as `Authorization: Bearer TOKEN`
    #[arg(long, env = "SCENEWRIGHT_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// Let this web page call, such as http://localhost:6274 (repeatable)
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// Also answer to this host name (repeatable)
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Messages a second, from all clients together
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.rate, value_parser = value_parser!(u32).range(1..))]
    max_rate: u32,
    /// Open connections
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.connections)]
    #[arg(value_parser = value_parser!(u32).range(4..=8192))]
    max_connections: u32,
    /// How long a request may take to arrive, and a connection may stay idle
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::DEFAULT.timeout.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    read_timeout: u64,
}

/// It prints its one reply when it is ready, and then runs until it is stopped.
pub fn run(project: Option<PathBuf>, arguments: Arguments, json: bool) -> ExitCode {
    serve(project, arguments, json).map_or_else(|error| output::print(&error.into(), json), |()| ExitCode::SUCCESS)
}

fn serve(project: Option<PathBuf>, arguments: Arguments, json: bool) -> Result<()> {
    let Arguments {
        projects,
        port,
        surface,
        rest,
        host,
        token,
        allow_origin,
        allow_host,
        max_rate,
        max_connections,
        read_timeout,
    } = arguments;
    let named: Vec<_> = project.into_iter().chain(projects).collect();
    let (roots, warning) = match &named[..] {
        [] => awaited(".".into())?,
        [only] => awaited(only.clone())?,
        several => (several.iter().map(|folder| Files::find_root(folder)).collect::<Result<_>>()?, None),
    };
    let projects = ServedProject::name_all(roots)?;
    let limits = Limits { rate: max_rate, connections: max_connections, timeout: Duration::from_secs(read_timeout) };
    let offer = surface.offer();
    let rest = rest.options(port.is_none());
    let usual_port = if rest.is_some() { *REST_PORTS.start() } else { default_port(offer) };
    let address = (host, port.unwrap_or(usual_port)).into();
    let options = Options { address, token, origins: allow_origin, hosts: allow_host, limits, offer, rest };
    let panel = Panel::new(projects.iter().map(|project| project.root.clone()).collect())?;
    scenewright_serve::serve(&options, &projects, panel.router(), |bound| {
        output::print(&ready(bound, &options, &projects, &panel.link(bound), warning), json);
    })
}

/// As on stdio, a folder that is no project yet is served all the same, since `demo` or Unity may soon fill it.
fn awaited(folder: PathBuf) -> Result<(Vec<PathBuf>, Option<String>)> {
    match Files::find_root(&folder) {
        Ok(root) => Ok((vec![root], None)),
        Err(error) if folder.is_dir() => {
            let warning = format!("{} Calls are refused until there is one.", error.message);
            Ok((vec![std::path::absolute(&folder).unwrap_or(folder)], Some(warning)))
        }
        Err(error) => Err(error),
    }
}

fn ready(
    bound: SocketAddr,
    options: &Options,
    projects: &[ServedProject],
    panel: &str,
    warning: Option<String>,
) -> Reply {
    let reachable = match bound.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    };
    let base = format!("http://{}", SocketAddr::new(reachable, bound.port()));
    let url = |project: &ServedProject| format!("{base}{}/mcp", project.path());
    let exposed = (!bound.ip().is_loopback())
        .then(|| format!("Other machines can reach {bound}, and the traffic is not encrypted."));
    let warnings: Vec<_> = warning.into_iter().chain(exposed).collect();

    let mut lines = vec![format!("MCP:   {base}/mcp  for {}", projects[0].root.display())];
    if projects.len() > 1 {
        lines.extend(projects.iter().map(|project| format!("       {}  for {}", url(project), project.root.display())));
    }
    lines.extend(
        options.offer.map(|offer| format!("Tools: the {} of --surface {}", offer.tool_count(), offer.surface.name)),
    );
    lines.extend(options.rest.as_ref().map(|_| format!("REST:  {base}  for {}", projects[0].root.display())));
    lines.push(format!("Panel: {panel}"));
    lines.push("The panel's link can approve plans, so keep it from agents. Ctrl-C stops the server.".into());
    lines.extend(options.token().map(|_| "Clients must send the token as `Authorization: Bearer TOKEN`.".into()));
    lines.extend(warnings.iter().map(|warning| format!("Warning: {warning}")));
    let text: Vec<_> = lines.iter().map(|line| escape_hidden(line)).collect();

    let row = |project: &ServedProject| json!({"name": project.name, "root": project.root.to_string_lossy(), "url": url(project)});
    let json = json!({
        "url": format!("{base}/mcp"),
        "host": bound.ip(),
        "port": bound.port(),
        "sse": format!("{base}/sse"),
        "health": format!("{base}/health"),
        "rest": options.rest.as_ref().map(|_| &base),
        "panel": panel,
        "surface": options.offer.map(|offer| offer.surface.name),
        "needs_token": options.token().is_some(),
        "projects": projects.iter().map(row).collect::<Vec<_>>(),
        "warnings": warnings,
    });
    Reply { text: Some(text.join("\n")), ..json.into() }
}

fn address(typed: &str) -> Result<IpAddr, &'static str> {
    if typed.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    typed
        .trim_matches(['[', ']'])
        .parse()
        .map_err(|_| "give an IP address of this machine, such as 127.0.0.1 or 0.0.0.0")
}
