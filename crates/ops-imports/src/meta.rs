//! The importer's part of a `.meta` file.

use std::sync::Arc;

use scenewright_files::{AssetPath, Error, Files, Result};
use scenewright_ops::{ReadBack, Step};
use scenewright_yaml::{Node, Value};
use serde_json::json;

pub struct Importer {
    pub asset: AssetPath,
    pub settings: Value,
    name: &'static str,
}

impl Importer {
    /// An asset that another importer takes is refused.
    pub fn read(files: &Files, typed: &str, name: &'static str) -> Result<Self> {
        let asset = files.known(typed)?;
        let not_imported = || {
            Error::needs_editor(format!("{asset} has no import settings yet."))
                .next_step("Open the project in Unity once, which writes them to the .meta file.")
        };
        files.kind(&asset.meta())?.ok_or_else(not_imported)?;
        let meta = files.read_yaml(&asset.meta())?;
        let is_importer = |entry: &Node<'_>| entry.key().ends_with("Importer");
        let own = meta.get(0).and_then(|meta| meta.body().children().find(is_importer)).ok_or_else(not_imported)?;
        if own.key() != name {
            return Err(Error::invalid(format!("{asset} has no {name}: its importer is {}.", own.key()))
                .next_step("Give another asset."));
        }
        let settings = own.to_value();
        Ok(Self { asset, settings, name })
    }

    /// By a dotted path.
    pub fn at(&self, path: &str) -> Option<&Value> {
        path.split('.').try_fold(&self.settings, |value, key| value.get(key))
    }

    pub fn integer(&self, path: &str) -> Option<i64> {
        self.at(path)?.integer()
    }

    /// `property` is the part that changed.
    pub(crate) fn write(self, step: &mut Step<'_>, property: &str) -> Result<()> {
        let Self { asset, settings, name } = self;
        edit_meta(step, &asset, |body| body.set(name, settings))?;
        let args = json!({"asset": asset, "property": property});
        step.reads_back(ReadBack::new(asset.as_str(), "unity_asset", "importer_settings", args).pointer("/values"));
        Ok(())
    }
}

pub fn edit_meta(step: &mut Step<'_>, asset: &AssetPath, change: impl FnOnce(&mut Value)) -> Result<()> {
    let mut meta = step.project.files().read_yaml(&asset.meta())?;
    let empty = || Error::invalid(format!("{} is empty.", asset.meta())).next_step("Restore it from version control.");
    let mut body = meta.get(0).ok_or_else(empty)?.body().to_value();
    change(&mut body);
    Arc::make_mut(&mut meta).update(0, &body).map_err(|error| Error::yaml(asset.meta(), &error))?;
    step.project.files_mut().write_yaml(&asset.meta(), meta)
}

pub fn shows_info(step: &mut Step<'_>, asset: &AssetPath) {
    step.reads_back(ReadBack::new(asset.as_str(), "unity_asset", "info", json!({"asset": asset})));
}

/// The fields of one of our own templates.
pub fn fields(text: &str) -> Value {
    Value::parse_map(text).expect("a template is valid YAML")
}
