//! The options of `mcp` and `serve` that choose a surface.

use clap::Args;
use clap::builder::PossibleValuesParser;
use scenewright_engine::custom_tools::is_tool_name;
use scenewright_serve::{Offer, SURFACES};

#[derive(Args)]
pub struct Choice {
    /// Offer another product's tools in place of ours
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(SURFACES.iter().map(|surface| surface.name)))]
    surface: Option<String>,
    /// List the surface's tools as a_b for a.b, for clients that refuse dots. Calls take both
    #[arg(long, requires = "surface")]
    underscore_names: bool,
    /// What comes before the dot in the names of --surface gameplay; empty for none [default: the game's, or mygame]
    #[arg(long, value_name = "NAME", requires = "surface", value_parser = namespace)]
    namespace: Option<&'static str>,
}

impl Choice {
    pub fn offer(&self) -> Option<Offer> {
        let typed = self.surface.as_deref()?;
        let surface = SURFACES.iter().find(|surface| surface.name.eq_ignore_ascii_case(typed))?;
        Some(Offer { surface, has_underscores: self.underscore_names, namespace: self.namespace })
    }
}

/// It is needed for as long as the server runs.
fn namespace(typed: &str) -> Result<&'static str, &'static str> {
    match typed.is_empty() || is_tool_name(typed) {
        true => Ok(typed.to_owned().leak()),
        false => Err("use up to 128 of the letters a to z, digits, dots, hyphens and underscores"),
    }
}
