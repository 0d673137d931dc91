//! The flags of `serve` for the REST interface.

use clap::{Args, value_parser};
use scenewright_engine::{Error, escape_hidden};
use scenewright_serve::{Rest, RestSettings};

#[derive(Args)]
#[group(id = "rest_flags")]
pub struct Choice {
    /// Also serve UnitySkills' REST interface, for the first project. The port is then the first free one of 8090 to 8100
    #[arg(long)]
    rest: bool,
    /// Make a risky REST call that would run unasked repeat itself with a confirmation token
    #[arg(long, requires = "rest")]
    rest_confirm: bool,
    /// REST requests a second [default: 100]
    #[arg(long, value_name = "N", requires = "rest", value_parser = value_parser!(u32).range(1..))]
    rest_rate: Option<u32>,
}

impl Choice {
    pub fn options(&self, seeks_port: bool) -> Option<Rest> {
        let usual = RestSettings::DEFAULT;
        let settings =
            RestSettings { rate: self.rest_rate.unwrap_or(usual.rate), confirms: self.rest_confirm, ..usual };
        let warn = |error: &Error| eprintln!("Warning: {}", escape_hidden(&error.to_string()));
        self.rest.then(|| Rest { settings, seeks_port, home: std::env::home_dir(), warn })
    }
}
