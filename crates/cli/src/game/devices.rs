//! `game allow` and `game deny`: the person's say on players on other devices.

use std::net::{IpAddr, SocketAddr};

use clap::Args;
use scenewright_engine::{Reply, Result, Session};
use scenewright_link::package::Devices;
use serde_json::json;

#[derive(Args)]
pub struct Allow {
    /// Listen only on this address of the machine; 127.0.0.1 suits `adb reverse`
    #[arg(long, default_value = "0.0.0.0")]
    address: IpAddr,
    /// 0 picks a free one
    #[arg(long, default_value_t = Devices::DEFAULT_PORT)]
    port: u16,
}

pub fn allow(session: &Session, allow: &Allow) -> Result<Reply> {
    let (at, token) = session.allow_devices(SocketAddr::new(allow.address, allow.port))?;
    let address = if at.ip().is_unspecified() { format!("THIS_MACHINE:{}", at.port()) } else { at.to_string() };
    let text = format!(
        "Players on other devices may join at {at}, for all your projects, until `scenewright game deny`.\n\
         Start the player with these, or give them in its code or build:\n  \
         -scenewrightAddress {address} -scenewrightToken {token}\n\
         The connection is not encrypted, so use it only on a network that you trust."
    );
    Ok(Reply { text: Some(text), ..json!({"address": at, "token": token}).into() })
}

pub fn deny(session: &Session) -> Result<Reply> {
    let was_allowed = session.deny_devices()?;
    let text = match was_allowed {
        true => "Players on other devices are disconnected, and their token no longer counts.",
        false => "Players on other devices were not allowed.",
    };
    Ok(Reply { text: Some(text.into()), ..json!({"was_allowed": was_allowed}).into() })
}
