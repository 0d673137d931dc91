//! The tools of a surface at one moment: its own, and the custom ones of the game or the editor.

use std::hash::{DefaultHasher, Hash, Hasher};

use scenewright_engine::Session;
use scenewright_engine::custom_tools::{Catalog, CustomResource, CustomTool, DEFAULT_NAMESPACE, plain_name};
use scenewright_files::{Error, Result};
use serde_json::{Map, Value as Json};

use crate::table::Tool;
use crate::{Host, arguments};

pub struct Roster<'a> {
    host: &'a Host,
    catalog: Catalog,
}

pub struct Listed {
    pub name: String,
    pub description: String,
    pub schema: Map<String, Json>,
    pub is_write: bool,
    pub is_destructive: bool,
    pub meta: Map<String, Json>,
}

pub(crate) enum Found {
    Own(&'static Tool),
    Custom(CustomTool),
}

/// Each differs when its list does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digests {
    pub tools: u64,
    pub resources: u64,
}

impl Host {
    /// With no project, or with no game or editor linked, it has the surface's own tools.
    pub fn roster(&self, session: Result<&Session>) -> Roster<'_> {
        let owners = self.offer.surface.custom.iter();
        let catalogs = session.iter().flat_map(|session| owners.clone().map(|owner| session.custom_tools(*owner)));
        Roster { host: self, catalog: catalogs.reduce(Catalog::and).unwrap_or_default() }
    }

    /// With dots or underscores, in any letter case.
    pub(crate) fn find(&self, typed: &str, session: Result<&Session>) -> Result<Found> {
        // Only a game can rename or disable a surface's own tools, so these need no question to anyone.
        match self.own(typed).filter(|_| !self.offer.surface.has_namespace) {
            Some(tool) => Ok(Found::Own(tool)),
            None => self.roster(session).find(typed),
        }
    }

    fn own(&self, typed: &str) -> Option<&'static Tool> {
        let typed = plain_name(typed);
        let is_typed = |name: &str| plain_name(name) == typed;
        self.offer.surface.tools().find(|tool| is_typed(tool.name) || tool.alias.is_some_and(is_typed))
    }
}

impl<'a> Roster<'a> {
    /// As with no game or editor.
    pub fn bare(host: &'a Host) -> Self {
        Self { host, catalog: Catalog::default() }
    }

    pub fn listing(&self) -> Vec<Listed> {
        let own = self.own().map(|tool| {
            let (description, schema) = (self.host.spelled(tool.description), arguments::schema(tool.arguments));
            Listed { is_destructive: tool.is_plan(), ..self.listed(tool.name, description, schema, tool.is_write()) }
        });
        let custom = self
            .custom()
            .map(|tool| self.listed(&tool.name, tool.description.clone(), tool.schema.clone(), !tool.read_only));
        own.chain(custom).collect()
    }

    pub fn resources(&self) -> impl Iterator<Item = &CustomResource> {
        let is_own = |uri: &str| self.host.offer.surface.resources.iter().any(|(own, _)| *own == uri);
        self.catalog.resources.iter().filter(move |resource| !is_own(&resource.uri))
    }

    /// What was left out, and why.
    pub fn warnings(&self) -> Vec<String> {
        let hidden = self.catalog.tools.iter().filter(|tool| self.host.own(&tool.name).is_some());
        let hidden =
            hidden.map(|tool| format!("The custom tool `{}` is left out: this server has its own.", tool.name));
        self.catalog.warnings.iter().cloned().chain(hidden).collect()
    }

    pub fn digests(&self) -> Digests {
        let (mut tools, mut resources) = (DefaultHasher::new(), DefaultHasher::new());
        self.own().for_each(|tool| tool.name.hash(&mut tools));
        self.custom().for_each(|tool| tool.hash(&mut tools));
        self.namespace().hash(&mut tools);
        self.resources().for_each(|resource| resource.hash(&mut resources));
        Digests { tools: tools.finish(), resources: resources.finish() }
    }

    fn own(&self) -> impl Iterator<Item = &'static Tool> {
        self.host.offer.surface.tools().filter(|tool| self.expect_enabled(tool).is_ok())
    }

    fn expect_enabled(&self, tool: &Tool) -> Result<()> {
        if self.host.offer.surface.has_namespace { self.catalog.expect_enabled(tool.name) } else { Ok(()) }
    }

    fn custom(&self) -> impl Iterator<Item = &CustomTool> {
        self.catalog.tools.iter().filter(|tool| self.host.own(&tool.name).is_none())
    }

    /// Empty for none.
    fn namespace(&self) -> &str {
        let offer = self.host.offer;
        if offer.surface.has_namespace { offer.namespace.unwrap_or(self.catalog.namespace()) } else { "" }
    }

    fn listed(&self, name: &str, description: String, schema: Map<String, Json>, is_write: bool) -> Listed {
        let mut meta = Map::from_iter([("access".into(), if is_write { "write" } else { "query" }.into())]);
        meta.extend(name.split_once('.').map(|(category, _)| ("category".into(), category.into())));
        meta.insert("suggestConfirmation".into(), is_write.into());
        let name = match self.namespace() {
            "" => self.host.spelled_name(name),
            namespace => self.host.spelled_name(&format!("{namespace}.{name}")),
        };
        Listed { name, description, schema, is_write, is_destructive: is_write, meta }
    }

    fn find(&self, typed: &str) -> Result<Found> {
        // An old list cannot say what is disabled now.
        self.catalog.doubt.clone().map_or(Ok(()), Err)?;
        // A client may hold the list from before the game joined, or after it left.
        let namespaces = [self.namespace(), self.catalog.namespace(), DEFAULT_NAMESPACE];
        let plain = plain_name(typed);
        let namespaces = namespaces.iter().filter(|it| !it.is_empty());
        let names = namespaces.filter_map(|namespace| plain.strip_prefix(&plain_name(namespace))?.strip_prefix('_'));
        let names: Vec<_> = names.filter(|_| self.host.offer.surface.has_namespace).chain([plain.as_str()]).collect();
        for name in names {
            if let Some(tool) = self.host.own(name) {
                return self.expect_enabled(tool).map(|()| Found::Own(tool));
            } else if let Some(tool) = self.catalog.find(name) {
                return Ok(Found::Custom(tool.clone()));
            }
            self.catalog.expect_enabled(name)?;
        }
        Err(Error::not_found(format!("There is no tool `{typed:.80}`."))
            .closest(typed, self.listing().into_iter().map(|tool| tool.name))
            .next_step("Use one of the accepted names."))
    }
}
