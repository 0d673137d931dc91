//! The effects of `effects.txt`, and which of them a project has.

use std::sync::LazyLock;

use scenewright_classes::Pipeline;
use scenewright_files::{Error, Files, Result};
use scenewright_project::pipeline;
use scenewright_scripts::has_package;
use scenewright_yaml::Guid;

use crate::parameter::Parameter;

const UNIVERSAL: &str = "com.unity.render-pipelines.universal";
const HIGH_DEFINITION: &str = "com.unity.render-pipelines.high-definition";

pub struct Known {
    family: &'static str,
    pub name: &'static str,
    pub guid: Guid,
    pub parameters: Vec<Parameter<'static>>,
}

static EFFECTS: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let mut all: Vec<Known> = Vec::new();
    for line in include_str!("effects.txt").lines().filter(|line| !line.starts_with('#')) {
        match (&line.split_whitespace().collect::<Vec<_>>()[..], all.last_mut()) {
            (&[name, ty, default, ref limits @ ..], Some(effect)) if line.starts_with(' ') => {
                effect.parameters.push(Parameter { name, ty, default, limits: limits.to_vec() });
            }
            (&[family, name, guid], _) => {
                all.extend(Guid::parse(guid).map(|guid| Known { family, name, guid, parameters: Vec::new() }));
            }
            _ => {}
        }
    }
    all
});

/// `URP` or `HDRP`: the pipeline in use, or else the one that is installed.
pub fn family(files: &Files) -> Result<&'static str> {
    match pipeline(files)? {
        Pipeline::Universal => Ok("URP"),
        Pipeline::HighDefinition => Ok("HDRP"),
        _ if has_package(files, UNIVERSAL)? => Ok("URP"),
        _ if has_package(files, HIGH_DEFINITION)? => Ok("HDRP"),
        _ => Err(Error::invalid("This needs URP or HDRP, and the project has neither.")
            .next_step(format!("Add the package {UNIVERSAL} or {HIGH_DEFINITION}."))),
    }
}

pub fn effect_names(family: &str) -> Vec<&'static str> {
    EFFECTS.iter().filter(|effect| effect.family == family).map(|effect| effect.name).collect()
}

pub fn with_guid(guid: Guid) -> Option<&'static Known> {
    EFFECTS.iter().find(|effect| effect.guid == guid)
}

pub fn named(files: &Files, typed: &str) -> Result<&'static Known> {
    let family = family(files)?;
    EFFECTS.iter().find(|effect| effect.family == family && effect.name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
        Error::not_found(format!("{typed:.80} is not an effect of {family} that can be added on files."))
            .accepted(effect_names(family))
            .next_step("Give one of these. With an editor, `unity_graphics volume_add_effect` adds any other.")
    })
}
