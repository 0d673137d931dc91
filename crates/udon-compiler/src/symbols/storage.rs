//! How each C# type is stored in Udon's heap. These are UdonSharp's choices, so that programs can share values.

use super::{Base, Type, World};
use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::rules;
use crate::syntax::TypeKind;

impl<'a> World<'a> {
    /// The Udon type of a slot that holds this type, if Udon has one.
    pub fn udon_type(&self, ty: Type) -> Option<&'a str> {
        let api = self.api;
        let Some(element) = ty.element() else {
            return match ty.base {
                _ if let Some(name) = self.special_storage(ty) => Some(name),
                Base::Api(id) => {
                    let mut infos = std::iter::once(id).chain(api.info(id).stand_in).map(|id| api.info(id));
                    infos.find(|info| info.in_udon).map(|info| info.udon_name.as_str())
                }
                _ if self.is_behaviour(ty) => Some("VRCUdonUdonBehaviour"),
                _ if self.is_plain(ty) => Some("SystemObjectArray"),
                Base::Class(id) if self[id].kind == TypeKind::Interface => Some("SystemObject"),
                Base::Class(id) if self[id].kind == TypeKind::Enum => self.udon_type(self[id].base),
                Base::Class(id) => (self[id].kind == TypeKind::Class).then_some("SystemObjectArray"),
                Base::Instance(_) => api.udon_type(&api.udon_name(&self.export(ty))).map(|it| it.name.as_str()),
                _ => Some("SystemObject"),
            };
        };
        match self.udon_type(element)? {
            "VRCUdonUdonBehaviour" => Some("UnityEngineComponentArray"),
            _ if element.rank > 0 || self.is_plain(element) => Some("SystemObjectArray"),
            name => match api.udon_type(&[name, "Array"].concat()) {
                Some(array) => Some(&array.name),
                None => (!self.is_value_type(element)).then_some("SystemObjectArray"),
            },
        }
    }

    /// The Udon name of the `System.Type` that `typeof` gives.
    pub fn type_value(&self, ty: Type, site: Site) -> Result<&'a str, Problem> {
        if let Some(id) = self.declaration(Type::of(ty.base))
            && !(self[id].is_builtin && self[id].is_behaviour)
        {
            return Err(Problem::unsupported(site, &format!("`typeof` of your own type `{}`", self[id].name)));
        }
        match self.storage_problem(ty, site, || "the `typeof`".to_owned()) {
            Some(problem) => Err(problem),
            None => Ok(self.udon_type(ty).unwrap_or_default()),
        }
    }

    /// Why a variable cannot have this type. `what` is, say, "field items".
    pub fn storage_problem(&self, ty: Type, site: Site, what: impl FnOnce() -> String) -> Option<Problem> {
        let name = match ty.base {
            // Udon has a few lists, such as `List<int>`, but none of their members.
            Base::Instance(_) => self.api.info(self.instance(Type::of(ty.base))?.0).udon_name.clone(),
            _ if self.udon_type(ty).is_some() => return None,
            Base::Class(id) => {
                let kind = format!("{:?}", self[id].kind).to_lowercase();
                return Some(Problem::unsupported(site, &format!("a value of the {kind} `{}`", self[id].name)));
            }
            _ => self.api.udon_name(&self.export(ty)),
        };
        let message = format!("Variable type does not exist in Udon: {} has the type {name}", what());
        Some(Problem::new(&rules::TYPE_ABSENT, site, message).witness(name))
    }
}
