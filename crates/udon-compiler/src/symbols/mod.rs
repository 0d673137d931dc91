//! What the sources declare: classes, their members and the names that reach them.
//!
//! A [`World`] is built once, and then shared by all threads. Signatures, constants and bodies are worked out on
//! first use, and carry their problems with them: code that no behaviour reaches is never judged.

mod declare;
mod generics;
mod hierarchy;
mod implied;
mod interfaces;
mod layout;
mod names;
mod plain;
mod reached;
mod signature;
mod special;
mod storage;
mod types;

use std::ops::Index;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use foldhash::HashMap;
use scenewright_udon_api::{Api, Member as ApiMember, TypeId};

pub(crate) use generics::GenericId;
pub(crate) use layout::Layout;
pub(crate) use names::{Context, Found};
pub(crate) use plain::can_name_item;
pub(crate) use signature::{Constraints, Parameter, Signature};
pub(crate) use types::{Base, Type};

use crate::bind::{Body, Evaluated};
use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::syntax::{self, Attribute, Header, MethodKind, Modifiers, Name, TypeDeclaration, TypeKind, TypeSyntax};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ClassId(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MemberId(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScopeId(u32);

type ApiMembers<'a> = Arc<[&'a ApiMember]>;

pub(crate) struct World<'a> {
    pub api: &'a Api,
    pub conditions: syntax::Conditions<'a>,
    classes: Vec<Class<'a>>,
    members: Vec<Member<'a>>,
    scopes: Vec<Scope<'a>>,
    /// The types of each namespace that the sources declare.
    namespaces: HashMap<String, HashMap<&'a str, Vec<ClassId>>>,
    extensions: HashMap<&'a str, Vec<MemberId>>,
    /// Files from this index on are the compiler's own.
    first_builtin: u32,
    /// `UdonSharpBehaviour`.
    pub behaviour: ClassId,
    pub library: ClassId,
    /// `Objects` of objects.cs.
    pub objects: ClassId,
    /// `PlainObject`, which stands for `object` as the base of a plain type.
    pub plain_object: ClassId,
    reached: OnceLock<reached::Reached>,
    /// `VRC.Udon.UdonBehaviour`, whose members every behaviour has.
    pub udon_behaviour: Type,
    instances: RwLock<Vec<(TypeId, Vec<Type>)>>,
    generics: RwLock<generics::Generics<'a>>,
    api_members: RwLock<HashMap<(Type, &'a str), ApiMembers<'a>>>,
}

/// A file, or one level of a namespace declaration.
struct Scope<'a> {
    parent: Option<ScopeId>,
    file: u32,
    namespace: String,
    usings: &'a [syntax::Using<'a>],
    imports: names::Imports<'a>,
    found: Mutex<HashMap<(&'a str, usize), Vec<Found>>>,
}

/// Any type that the sources declare.
pub(crate) struct Class<'a> {
    pub name: &'a str,
    pub full_name: String,
    pub site: Site,
    pub kind: TypeKind,
    pub modifiers: Modifiers,
    pub arity: usize,
    /// Those of the types around it, then its own.
    pub parameters: Vec<&'a syntax::TypeParameter<'a>>,
    pub is_record: bool,
    /// Whether it is a class or a struct that derives from nothing of the API.
    pub is_plain: bool,
    is_label: bool,
    /// The declaration of `base`.
    pub parent: Option<ClassId>,
    slots: OnceLock<Vec<MemberId>>,
    pub outer: Option<ClassId>,
    pub parts: Vec<(ScopeId, &'a TypeDeclaration<'a>)>,
    nested: HashMap<&'a str, Vec<ClassId>>,
    /// In declaration order.
    pub members: Vec<MemberId>,
    by_name: HashMap<&'a str, Vec<MemberId>>,
    /// For an enum, its integer type.
    pub base: Type,
    pub interfaces: Vec<Type>,
    /// Of its own declaration, and not of its members.
    pub problems: Vec<Problem>,
    pub is_behaviour: bool,
    pub has_subclasses: bool,
    pub is_builtin: bool,
    layouts: OnceLock<layout::Layouts>,
}

pub(crate) struct Member<'a> {
    pub class: ClassId,
    pub scope: ScopeId,
    pub name: &'a str,
    pub site: Site,
    /// An accessor's include its property's.
    pub modifiers: Modifiers,
    pub header: &'a Header<'a>,
    pub form: Form<'a>,
    signature: OnceLock<Signature<'a>>,
    overridden: OnceLock<Option<MemberId>>,
    pub constant: OnceLock<Evaluated>,
    pub body: OnceLock<Body<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    /// Also a constant, and the field behind an automatic property.
    Field {
        ty: &'a TypeSyntax<'a>,
        value: Option<&'a syntax::Expr<'a>>,
        is_backing: bool,
    },
    /// It is `offset` more than the value of `anchor`, the last member with one written.
    EnumValue {
        value: Option<&'a syntax::Expr<'a>>,
        anchor: Option<MemberId>,
        offset: u32,
    },
    Method(&'a syntax::Method<'a>),
    Property {
        syntax: &'a syntax::Property<'a>,
        getter: Option<MemberId>,
        setter: Option<MemberId>,
    },
    Accessor {
        property: MemberId,
        syntax: &'a syntax::Accessor<'a>,
        backing: Option<MemberId>,
    },
    Event,
}

/// A member of a source class or of the API.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Symbol<'a> {
    User(MemberId),
    Api(&'a ApiMember),
}

impl<'a> Class<'a> {
    pub fn named(&self, name: &str) -> &[MemberId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn nested(&self) -> impl Iterator<Item = ClassId> {
        self.nested.values().flatten().copied()
    }

    pub fn is_damaged(&self) -> bool {
        self.parts.iter().any(|(_, part)| part.is_damaged)
    }

    pub fn attribute(&self, name: &str) -> Option<(ScopeId, &'a Attribute<'a>)> {
        self.parts.iter().find_map(|(scope, part)| Some((*scope, part.header.attribute(name)?)))
    }
}

impl<'a> Member<'a> {
    pub fn is_static(&self) -> bool {
        self.modifiers.has(Modifiers::STATIC | Modifiers::CONST)
    }

    pub fn is_private(&self) -> bool {
        !self.modifiers.has(Modifiers::PUBLIC | Modifiers::PROTECTED | Modifiers::INTERNAL)
    }

    pub fn is_virtual(&self) -> bool {
        self.modifiers.has(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE)
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.form, Form::Method(_) | Form::Accessor { .. })
    }

    pub fn attribute(&self, name: &str) -> Option<&'a Attribute<'a>> {
        let is_backing = matches!(self.form, Form::Field { is_backing: true, .. });
        let mut attributes = self.header.attributes.iter();
        attributes.find(|attribute| attribute.name.text == name && (!is_backing || attribute.target == Some("field")))
    }

    pub fn test_attribute(&self) -> Option<&'a Attribute<'a>> {
        self.attribute("TsukimiTest").or_else(|| self.attribute("UdonTest"))
    }

    /// Its own, which are numbered after its class's.
    pub fn type_parameters(&self) -> &'a [syntax::TypeParameter<'a>] {
        if let Form::Method(method) = self.form { &method.type_parameters } else { &[] }
    }

    pub fn is_constructor(&self) -> bool {
        matches!(self.form, Form::Method(it) if matches!(it.kind, MethodKind::Constructor | MethodKind::PrimaryConstructor))
    }

    /// The interface that an explicit implementation names.
    pub fn interface(&self) -> Option<&'a TypeSyntax<'a>> {
        match self.form {
            Form::Method(method) => method.interface.as_ref(),
            Form::Property { syntax, .. } => syntax.interface.as_ref(),
            _ => None,
        }
    }

    pub fn context(&self) -> Context<'a> {
        Context { scope: self.scope, class: Some(self.class), type_parameters: self.type_parameters() }
    }

    /// The name in .NET's metadata, with UdonSharp's spelling of a backing field.
    pub fn metadata_name(&self) -> String {
        let name = if self.name == ApiMember::INDEXER { "Item" } else { self.name };
        match self.form {
            Form::Accessor { syntax, .. } if syntax.name.text == "get" => format!("get_{name}"),
            Form::Accessor { .. } => format!("set_{name}"),
            Form::Field { is_backing: true, .. } => format!("_{name}_k__BackingField"),
            _ => name.to_owned(),
        }
    }
}

impl<'a> World<'a> {
    pub fn class_ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.classes.len() as u32).map(ClassId)
    }

    pub fn file(&self, scope: ScopeId) -> u32 {
        self.scopes[scope.0 as usize].file
    }

    pub fn site(&self, scope: ScopeId, name: Name) -> Site {
        Site { file: self.file(scope), span: name.span }
    }

    /// Also true of what the compiler adds to a record or a struct.
    pub fn is_builtin(&self, member: MemberId) -> bool {
        self.file(self[member].scope) >= self.first_builtin
    }

    /// What to add to a message about a name that the database lacks.
    pub fn database_note(&self) -> &'static str {
        if self.api.is_resolved() {
            ""
        } else {
            " (only the core API is known: give a project with the SDK, or --externs)"
        }
    }
}

impl<'a> Index<ClassId> for World<'a> {
    type Output = Class<'a>;

    fn index(&self, id: ClassId) -> &Class<'a> {
        &self.classes[id.0 as usize]
    }
}

impl<'a> Index<MemberId> for World<'a> {
    type Output = Member<'a>;

    fn index(&self, id: MemberId) -> &Member<'a> {
        &self.members[id.0 as usize]
    }
}
