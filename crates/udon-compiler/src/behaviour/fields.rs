//! Fields: which the Inspector shows, which are synced, and which have a change callback.

use super::Judge;
use crate::ir::{Interpolation, SyncMode};
use crate::rules;
use crate::symbols::{Form, MemberId, Type};
use crate::syntax::Modifiers;

pub(crate) struct Field {
    pub id: MemberId,
    pub is_exported: bool,
    pub sync: Option<Interpolation>,
    /// The setter that runs when the network or another program changes it.
    pub callback: Option<MemberId>,
}

impl Judge<'_, '_> {
    pub(super) fn collect_fields(&mut self) {
        let world = self.world;
        for id in self.members.clone() {
            let member = &world[id];
            if !matches!(member.form, Form::Field { .. }) || member.is_static() {
                continue;
            }
            let has = |name| member.attribute(name).is_some();
            let is_serialized =
                member.modifiers.has(Modifiers::PUBLIC) || has("SerializeField") || has("OdinSerialize");
            let is_exported = is_serialized && !member.modifiers.has(Modifiers::READONLY) && !has("NonSerialized");
            let ty = world.type_within(self.contract.class, id);
            let is_out_of_reach = world.holds_objects(ty) || world.special_storage(Type::of(ty.base)).is_some();
            if is_exported && is_out_of_reach && !has("HideInInspector") && !member.modifiers.has(Modifiers::EVENT) {
                let message =
                    format!("The Inspector cannot show `{}`, as it is a `{}`", member.name, world.display(ty, &[]));
                self.report(&rules::NOT_IN_INSPECTOR, member.site, message);
            }
            let is_exported = is_exported && !is_out_of_reach;
            if is_exported && world.field_symbol(id) != member.metadata_name() {
                self.unsupported(member.site, "an Inspector field with the name of a base class's field");
            }
            let field = Field { id, is_exported, sync: self.sync(id), callback: self.callback(id) };
            self.contract.fields.push(field);
        }
    }

    pub(super) fn can_sync(&self, ty: Type) -> bool {
        let stored = self.world.udon_type(ty).and_then(|name| self.world.api.udon_type(name));
        ty.is_error() || stored.is_some_and(|stored| stored.network_id.is_some())
    }

    fn sync(&mut self, id: MemberId) -> Option<Interpolation> {
        let (world, mode) = (self.world, self.contract.sync_mode);
        let (member, ty) = (&world[id], world.type_within(self.contract.class, id));
        let written =
            self.only_argument(member.context(), member.attribute("UdonSynced")?, self.builtin_enum("UdonSyncMode"));
        let sync = match written.and_then(|value| value.integer()) {
            Some(0) => return None,
            Some(2) => Interpolation::Linear,
            Some(3) => Interpolation::Smooth,
            _ => Interpolation::None,
        };
        let can_interpolate = match world.udon_type(ty).unwrap_or_default() {
            "UnityEngineVector2" | "UnityEngineVector3" | "UnityEngineQuaternion" => true,
            "UnityEngineColor" | "UnityEngineColor32" => sync == Interpolation::Linear,
            _ => ty.is_error() || world.underlying(ty).unwrap_or(ty).is_numeric() && ty != Type::CHAR,
        };
        let (name, shown) = (member.name, world.display(ty, &[]));
        let (rule, message) = match mode {
            _ if !self.can_sync(ty) => (&rules::SYNC, format!("`{name}` is a `{shown}`, which cannot be synced")),
            _ if sync != Interpolation::None && !can_interpolate => {
                (&rules::SYNC, format!("A `{shown}` has no {} interpolation", sync.name()))
            }
            SyncMode::None | SyncMode::NoVariableSync => {
                (&rules::SYNC, format!("`{name}` is synced, and the sync mode {mode:?} syncs no fields"))
            }
            SyncMode::Continuous if ty.rank > 0 => {
                (&rules::SYNC_MODE, format!("The array `{name}` is synced in Continuous mode"))
            }
            SyncMode::Manual if sync != Interpolation::None => {
                (&rules::SYNC_MODE, format!("`{name}` is interpolated in Manual mode"))
            }
            _ => return Some(sync),
        };
        self.report(rule, member.site, message);
        Some(sync)
    }

    fn callback(&mut self, id: MemberId) -> Option<MemberId> {
        let world = self.world;
        let (member, attribute) = (&world[id], world[id].attribute("FieldChangeCallback")?);
        let name = self.only_argument(member.context(), attribute, Type::STRING);
        if name.is_none() && !attribute.arguments.is_empty() {
            return None;
        }
        let name = name.and_then(|name| name.text()).unwrap_or_default();
        let property = world.chain(member.class).find_map(|class| world[class].named(&name).first().copied());
        let is_suitable = |property: &MemberId| {
            world.signature(*property).result == world.signature(id).result && !world[*property].is_static()
        };
        let property = property.filter(|id| matches!(world[*id].form, Form::Property { .. })).filter(is_suitable);
        if property.is_none() {
            let message = format!("`{name}` is not a property with the type of `{}`", member.name);
            self.report(&rules::FIELD_CALLBACK, member.site, message);
        }
        // UdonSharp accepts a property with no setter, and then nothing is called.
        world.accessor(property?, false)
    }
}
