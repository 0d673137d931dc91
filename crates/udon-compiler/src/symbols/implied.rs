//! Adds the members that C# gives a plain type unasked. Those of records and structs are written in objects.cs.

use scenewright_udon_api::Member as ApiMember;

use super::{ClassId, Form, MemberId, ScopeId, World};
use crate::syntax::{self, IMPLICIT_CONSTRUCTOR, Modifiers, Name, TypeKind};

impl<'a> World<'a> {
    pub(super) fn declare_implied_members(&mut self) {
        let mut plain = Vec::from_iter(self.class_ids().filter(|id| self[*id].is_plain));
        // A record looks at what its base has.
        plain.sort_by_cached_key(|id| self.chain(*id).count());
        for id in plain {
            self.declare_positional(id);
            let class = &self[id];
            let templates: &[&str] = match class.kind {
                TypeKind::Struct if self.is_tuple_class(id) => &["TupleMembers", "ValueMembers"],
                TypeKind::Struct if class.is_record => &["RecordStructMembers", "ValueMembers"],
                TypeKind::Struct => &["StructMembers"],
                _ if !class.is_record => &[],
                _ if class.parent == Some(self.plain_object) => &["FirstRecordMembers", "RecordMembers"],
                _ => &["DerivedRecordMembers", "RecordMembers"],
            };
            if class.is_record || self.is_tuple_class(id) {
                let equatable = self.equatable(self.own_type(id));
                self.classes[id.0 as usize].interfaces.extend(equatable);
            }
            templates.iter().for_each(|template| self.copy_members(self.internal(template), id));
            let class = &self[id];
            if class.kind == TypeKind::Class && class.named(ApiMember::CONSTRUCTOR).is_empty() {
                let (name, method) = (Name { text: class.name, span: class.site.span }, &IMPLICIT_CONSTRUCTOR);
                self.add_member(id, class.parts[0].0, name, &method.header, Form::Method(method));
            }
        }
    }

    fn declare_positional(&mut self, id: ClassId) {
        let declared = self[id].members.len();
        for (scope, part) in self[id].parts.clone() {
            for member in &part.positional {
                match member {
                    syntax::Member::Property(property) => self.declare_positional_property(id, scope, property),
                    syntax::Member::Method(method) => _ = self.add_unless_declared(id, scope, method),
                    _ => {}
                }
            }
        }
        self.classes[id.0 as usize].members.rotate_left(declared);
    }

    fn declare_positional_property(&mut self, id: ClassId, scope: ScopeId, property: &'a syntax::Property<'a>) {
        let namesakes = self.chain(id).flat_map(|class| self[class].named(property.name.text));
        let namesake = namesakes.copied().find(|it| self[*it].class == id || !self[*it].is_private());
        if namesake.is_some_and(|it| self[it].class == id || !self[it].modifiers.has(Modifiers::ABSTRACT)) {
            return;
        }
        let first = self.members.len();
        self.declare_property(id, scope, property);
        // The first is the field behind it.
        for member in self.members[first + 1..].iter_mut().filter(|_| namesake.is_some()) {
            member.modifiers = member.modifiers | Modifiers::OVERRIDE;
        }
    }

    fn copy_members(&mut self, template: ClassId, id: ClassId) {
        for member in self[template].members.clone() {
            if let Form::Method(method) = self[member].form
                && let Some(added) = self.add_unless_declared(id, self[member].scope, method)
            {
                self.members[added.0 as usize].site = self[id].site;
            }
        }
    }

    fn add_unless_declared(&mut self, id: ClassId, scope: ScopeId, method: &'a syntax::Method<'a>) -> Option<MemberId> {
        let added = self.add_member(id, scope, method.name, &method.header, Form::Method(method));
        let name = method.name.text;
        let is_sealed = |it: &MemberId| self[*it].class == id || self[*it].modifiers.has(Modifiers::SEALED);
        let mut rivals = self.chain(id).flat_map(|class| self[class].named(name)).copied().filter(is_sealed);
        if self[added].is_constructor() || !rivals.any(|other| other != added && self.clashes(added, other)) {
            return Some(added);
        }
        drop(rivals);
        self.members.pop();
        let class = &mut self.classes[id.0 as usize];
        class.members.pop();
        class.by_name.get_mut(name)?.pop();
        None
    }
}
