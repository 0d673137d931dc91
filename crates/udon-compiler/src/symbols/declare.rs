//! Collects the classes and members of all files.

use std::sync::OnceLock;

use scenewright_udon_api::{Api, Member as ApiMember};

use super::{Class, ClassId, Form, Member, MemberId, Scope, ScopeId, Type, World};
use crate::diagnostic::Problem;
use crate::rules;
use crate::syntax::{self, Header, MethodKind, Modifiers, Name, Namespace, Property, TypeDeclaration, TypeKind};

impl<'a> World<'a> {
    /// The units from `first_builtin` on are the compiler's own.
    pub fn new(
        api: &'a Api,
        units: &'a [Namespace<'a>],
        first_builtin: usize,
        conditions: syntax::Conditions<'a>,
    ) -> Self {
        let mut world = Self {
            api,
            conditions,
            classes: Vec::new(),
            members: Vec::new(),
            scopes: Vec::new(),
            namespaces: Default::default(),
            extensions: Default::default(),
            first_builtin: first_builtin as u32,
            behaviour: ClassId(0),
            library: ClassId(0),
            objects: ClassId(0),
            plain_object: ClassId(0),
            reached: OnceLock::new(),
            udon_behaviour: Type::ERROR,
            instances: Default::default(),
            generics: Default::default(),
            api_members: Default::default(),
        };
        for file in (first_builtin..units.len()).chain(0..first_builtin) {
            let scope = world.add_scope(None, file as u32, String::new());
            world.declare_namespace(scope, &units[file]);
        }
        [world.library, world.objects, world.plain_object] =
            ["Library", "Objects", "PlainObject"].map(|name| world.internal(name));
        world.udon_behaviour = world.api_type("VRC.Udon.UdonBehaviour");
        world.resolve_imports();
        world.resolve_bases();
        world.declare_implied_members();
        world.find_labels();
        world
    }

    /// A class of `Scenewright.Internal`.
    pub fn internal(&self, name: &str) -> ClassId {
        let namesakes = self.namespaces.get("Scenewright.Internal").and_then(|types| types.get(name));
        namesakes.and_then(|ids| ids.first().copied()).unwrap_or(ClassId(0))
    }

    fn add_scope(&mut self, parent: Option<ScopeId>, file: u32, namespace: String) -> ScopeId {
        self.namespaces.entry(namespace.clone()).or_default();
        let (imports, found) = Default::default();
        self.scopes.push(Scope { parent, file, namespace, usings: &[], imports, found });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    fn declare_namespace(&mut self, mut scope: ScopeId, namespace: &'a Namespace<'a>) {
        for part in &namespace.path {
            let full_name = super::names::join(&self.scopes[scope.0 as usize].namespace, part.text);
            scope = self.add_scope(Some(scope), self.file(scope), full_name);
        }
        self.scopes[scope.0 as usize].usings = &namespace.usings;
        for ty in &namespace.types {
            self.declare_type(scope, None, ty);
        }
        for inner in &namespace.namespaces {
            self.declare_namespace(scope, inner);
        }
    }

    fn declare_type(&mut self, scope: ScopeId, outer: Option<ClassId>, syntax: &'a TypeDeclaration<'a>) {
        let (name, arity, next) = (syntax.name.text, syntax.type_parameters.len(), ClassId(self.classes.len() as u32));
        let namespace = self.scopes[scope.0 as usize].namespace.clone();
        let siblings = outer.map_or_else(|| self.namespaces.get(&namespace), |outer| Some(&self[outer].nested));
        let namesake = siblings.and_then(|types| types.get(name)?.iter().copied().find(|id| self[*id].arity == arity));
        let is_builtin = self.file(scope) >= self.first_builtin;
        // A project holds the sources of some of the SDK's classes, which a program reaches through externs.
        let is_in_api = || self.api.find(&namespace, name, arity).is_some_and(|id| self.api.info(id).in_udon);
        if namesake.is_some_and(|id| self[id].is_builtin) || outer.is_none() && !is_builtin && is_in_api() {
            return;
        }
        let is_partial = |modifiers: Modifiers| modifiers.has(Modifiers::PARTIAL);
        let id = namesake
            .filter(|id| is_partial(self[*id].modifiers) && is_partial(syntax.header.modifiers))
            .unwrap_or(next);
        if id == next {
            let site = self.site(scope, syntax.name);
            let full_name = super::names::join(outer.map_or(&namespace, |outer| &self[outer].full_name), name);
            let duplicate =
                || Problem::new(&rules::DUPLICATE, site, format!("The type `{full_name}` is declared twice"));
            self.classes.push(Class {
                name,
                problems: namesake.map(|_| duplicate()).into_iter().collect(),
                full_name,
                site,
                kind: syntax.kind,
                modifiers: Modifiers::default(),
                arity,
                parameters: outer.map_or(Vec::new(), |outer| self[outer].parameters.clone()),
                is_record: syntax.is_record,
                is_plain: false,
                is_label: false,
                parent: None,
                slots: OnceLock::new(),
                outer,
                parts: Vec::new(),
                nested: Default::default(),
                members: Vec::new(),
                by_name: Default::default(),
                base: if syntax.kind == TypeKind::Enum { Type::INT } else { Type::OBJECT },
                interfaces: Vec::new(),
                is_behaviour: false,
                has_subclasses: false,
                is_builtin,
                layouts: OnceLock::new(),
            });
            let siblings = match outer {
                Some(outer) => &mut self.classes[outer.0 as usize].nested,
                None => self.namespaces.entry(namespace).or_default(),
            };
            siblings.entry(name).or_default().extend(namesake.is_none().then_some(id));
        }
        let class = &mut self.classes[id.0 as usize];
        // Any one part may bear the constraints.
        if class.parts.is_empty() || syntax.type_parameters.iter().any(|it| !it.constraints.is_empty()) {
            class.parameters.truncate(class.parameters.len() - if class.parts.is_empty() { 0 } else { arity });
            class.parameters.extend(&syntax.type_parameters);
        }
        class.parts.push((scope, syntax));
        class.modifiers = class.modifiers | syntax.header.modifiers;
        self.declare_members(id, scope, syntax);
    }

    fn declare_members(&mut self, class: ClassId, scope: ScopeId, ty: &'a TypeDeclaration<'a>) {
        let (mut anchor, mut offset) = (None, 0);
        for member in &ty.members {
            match member {
                syntax::Member::Type(nested) => self.declare_type(scope, Some(class), nested),
                syntax::Member::Property(property) => self.declare_property(class, scope, property),
                syntax::Member::Field(field) | syntax::Member::Event(field) => {
                    for variable in &field.variables {
                        let form = match member {
                            syntax::Member::Event(_) => Form::Event,
                            _ => Form::Field { ty: &field.ty, value: variable.value.as_ref(), is_backing: false },
                        };
                        self.add_member(class, scope, variable.name, &field.header, form);
                    }
                }
                syntax::Member::EnumValue(syntax::Declarator { name, value }) => {
                    let form = Form::EnumValue { value: value.as_ref(), anchor, offset };
                    let id = self.add_member(class, scope, *name, &ty.header, form);
                    self.members[id.0 as usize].modifiers = Modifiers::PUBLIC | Modifiers::CONST;
                    (anchor, offset) = if value.is_some() { (Some(id), 1) } else { (anchor, offset + 1) };
                }
                syntax::Member::Method(method) => {
                    let id = self.add_member(class, scope, method.name, &method.header, Form::Method(method));
                    if method.parameters.first().is_some_and(|first| first.is_this) {
                        self.extensions.entry(method.name.text).or_default().push(id);
                    }
                }
            }
        }
    }

    pub(super) fn declare_property(&mut self, class: ClassId, scope: ScopeId, syntax: &'a Property<'a>) {
        let (header, name) = (&syntax.header, syntax.name);
        let is_automatic = syntax.accessors.iter().all(|accessor| accessor.body.is_none())
            && !header.modifiers.has(Modifiers::ABSTRACT | Modifiers::EXTERN)
            && self[class].kind != TypeKind::Interface;
        let backing = is_automatic.then(|| {
            let form = Form::Field { ty: &syntax.ty, value: syntax.value.as_ref(), is_backing: true };
            let id = self.add_member(class, scope, name, header, form);
            self.members[id.0 as usize].modifiers = header.modifiers.only(Modifiers::STATIC);
            id
        });
        let (mut getter, mut setter) = (None, None);
        let property = self.add_member(class, scope, name, header, Form::Property { syntax, getter, setter });
        for accessor in &syntax.accessors {
            let form = Form::Accessor { property, syntax: accessor, backing };
            let id = self.add_member(class, scope, Name { span: accessor.name.span, ..name }, &accessor.header, form);
            let (inherited, own) = (self[property].modifiers, accessor.header.modifiers);
            let inherited = if own.has(Modifiers::ACCESS) { inherited.without(Modifiers::ACCESS) } else { inherited };
            self.members[id.0 as usize].modifiers = inherited | own;
            *(if accessor.name.text == "get" { &mut getter } else { &mut setter }) = Some(id);
        }
        self.members[property.0 as usize].form = Form::Property { syntax, getter, setter };
    }

    pub(super) fn add_member(
        &mut self,
        class: ClassId,
        scope: ScopeId,
        name: Name<'a>,
        header: &'a Header<'a>,
        form: Form<'a>,
    ) -> MemberId {
        let id = MemberId(self.members.len() as u32);
        let is_nameable = match form {
            Form::Field { is_backing, .. } => !is_backing,
            Form::Method(method) => match method.kind {
                MethodKind::Constructor => !header.modifiers.has(Modifiers::STATIC),
                kind => !matches!(kind, MethodKind::Finalizer | MethodKind::ExplicitImplementation),
            },
            Form::Property { syntax, .. } => syntax.interface.is_none(),
            Form::Accessor { .. } => false,
            Form::EnumValue { .. } | Form::Event => true,
        };
        let is_in_interface = self[class].kind == TypeKind::Interface;
        let implied = if is_in_interface { super::interfaces::implied(header, form) } else { Modifiers::default() };
        self.members.push(Member {
            class,
            scope,
            name: name.text,
            site: self.site(scope, name),
            modifiers: header.modifiers | implied,
            header,
            form,
            signature: OnceLock::new(),
            overridden: OnceLock::new(),
            constant: OnceLock::new(),
            body: OnceLock::new(),
        });
        let key = if self[id].is_constructor() { ApiMember::CONSTRUCTOR } else { name.text };
        let class = &mut self.classes[class.0 as usize];
        class.members.push(id);
        if is_nameable {
            class.by_name.entry(key).or_default().push(id);
        }
        id
    }
}
