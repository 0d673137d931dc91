//! The bound tree: C# with every name resolved and every conversion written out. Types may hold type parameters.

use scenewright_udon_api::{Member as ApiMember, TypeId};

use super::Constant;
use super::delegates::Methods;
use super::lambdas::Lambda;
use super::nested::Head;
use crate::diagnostic::Problem;
use crate::symbols::{MemberId, Symbol, Type};
use crate::syntax::{self, BinaryOperator, Passing, Span, UnaryOperator};

/// The code of a method or accessor. A field's initialiser is one `return`.
pub(crate) struct Body<'a> {
    /// The parameters come first.
    pub locals: Vec<Local<'a>>,
    pub root: Stmt<'a>,
    /// Its lambdas and local functions, at any depth.
    pub functions: Vec<Nested<'a>>,
    pub loops: u32,
    pub problems: Vec<Problem>,
    pub uses: Uses,
}

pub(crate) struct Nested<'a> {
    pub head: Head<'a>,
    pub root: Stmt<'a>,
}

#[derive(Default)]
pub(crate) struct Uses {
    /// Methods and accessors, which are compiled into each program that calls them.
    pub statics: Vec<MemberId>,
    /// Methods and accessors that it calls on a behaviour other than `this`.
    pub remote: Vec<MemberId>,
    /// The files whose declarations it relies on.
    pub files: Vec<u32>,
    pub calls: Vec<Called>,
    /// The types that it makes with `new`, and the structs and type parameters that it boxes.
    pub made: Vec<Type>,
    /// The types that the user's code converts to `object` or to an interface.
    pub boxed: Vec<Type>,
    /// Whether a struct's member writes to `this` or to a part of it, and the members that it calls on those.
    pub changes_this: bool,
    pub called_on_this: Vec<MemberId>,
    /// The fields of `this` that it writes.
    pub written: Vec<MemberId>,
}

/// A method, accessor or constructor of the sources or the library.
pub(crate) struct Called {
    pub member: MemberId,
    pub type_arguments: Vec<Type>,
    pub is_remote: bool,
}

pub(crate) type LocalId = usize;

#[derive(Clone, Default)]
pub(crate) struct Local<'a> {
    /// Empty for one that the compiler adds.
    pub name: &'a str,
    pub ty: Type,
    pub span: Span,
    pub is_readonly: bool,
    /// For a parameter.
    pub passing: Option<Passing>,
    /// The nested function that declares it.
    pub owner: Option<usize>,
    /// Whether more than its declaration gives it a value.
    pub is_changed: bool,
    /// Whether it changes and a delegate captures it, so that it lives outside the call.
    pub is_cell: bool,
}

impl Local<'_> {
    /// How a nested function gets it.
    pub fn captured_as(&self) -> Passing {
        if self.is_changed && !self.is_cell { Passing::Ref } else { Passing::Value }
    }
}

pub(crate) enum Stmt<'a> {
    Block(Vec<Stmt<'a>>),
    Expression(Node<'a>),
    Declare(LocalId, Option<Node<'a>>),
    If {
        arms: Vec<(Node<'a>, Stmt<'a>)>,
        otherwise: Box<Stmt<'a>>,
    },
    Loop {
        condition: Node<'a>,
        tests_first: bool,
        body: Box<Stmt<'a>>,
        step: Box<Stmt<'a>>,
    },
    /// `item` converts [`Kind::Current`] to the local's type.
    ForEach {
        local: LocalId,
        collection: Node<'a>,
        item: Node<'a>,
        body: Box<Stmt<'a>>,
    },
    Switch {
        value: Node<'a>,
        sections: Vec<Section<'a>>,
    },
    /// A `switch` whose labels are conditions.
    Match(Vec<Section<'a>>),
    Break,
    Continue,
    Return(Option<Node<'a>>, Span),
    Error,
}

pub(crate) struct Section<'a> {
    pub labels: Vec<Node<'a>>,
    pub is_default: bool,
    pub body: Stmt<'a>,
    pub span: Span,
}

pub(crate) struct Node<'a> {
    pub kind: Kind<'a>,
    pub ty: Type,
    pub span: Span,
    pub effects: Effects,
}

/// The variables that evaluating a node may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effects {
    None,
    Fields,
    Any,
}

pub(crate) enum Kind<'a> {
    Error,
    Constant(Constant),
    /// The zero of a struct or of a type parameter.
    Default,
    /// `new(...)`, until its type is known.
    New(&'a [syntax::Argument<'a>], Option<&'a syntax::Expr<'a>>),
    Local(LocalId),
    Discard,
    This,
    /// The old value in a compound assignment, or the item of a `foreach`.
    Current,
    /// The object that an initialiser fills.
    Created,
    /// A new object, and what its initialiser does to [`Kind::Created`].
    Initialize(Box<Node<'a>>, Vec<Node<'a>>),
    TypeOf(Type),
    Field(Box<Node<'a>>, MemberId),
    Element(Box<[Node<'a>; 2]>),
    /// Also an indexer, and a field of the API.
    Property(Box<Call<'a>>),
    Call(Box<Call<'a>>),
    /// A conversion that the language defines.
    Convert(Box<Node<'a>>),
    /// It has no type while one of its items has none.
    Tuple(Vec<Node<'a>>),
    /// The steps that work out the values, and each target with its value.
    Deconstruct(Vec<Node<'a>>, Vec<[Node<'a>; 2]>),
    /// Code that is written in this file, which need not be the body's.
    InFile(u32, Box<Node<'a>>),
    Unary(UnaryOperator, Box<Node<'a>>),
    /// An operator that the language defines. Both operands have one type, but in a shift or a joining of strings.
    Binary(BinaryOperator, Box<[Node<'a>; 2]>),
    Conditional(Box<[Node<'a>; 3]>),
    Assign(Box<[Node<'a>; 2]>),
    /// The target, and its new value in terms of [`Kind::Current`].
    Update {
        parts: Box<[Node<'a>; 2]>,
        gives_old: bool,
    },
    /// The size, then any items.
    NewArray(Box<Node<'a>>, Vec<Node<'a>>),
    Format(Constant, Vec<Node<'a>>),
    /// Steps, for their effects, and then the value.
    Sequence(Vec<Node<'a>>, Box<Node<'a>>),
    /// Gives its first value to a local that nothing before could read.
    Bind(LocalId, Box<Node<'a>>),
    /// The scope of a captured local begins.
    Renew(LocalId),
    /// Whether the value has this type. Null has none.
    Is(Box<Node<'a>>, Type),
    /// The same stored value, under a type that it is known to have.
    Narrow(Box<Node<'a>>),
    /// A condition that is tested for its effects, and cannot fail.
    Certain(Box<Node<'a>>),
    /// A condition, and what is done if it holds.
    When(Box<[Node<'a>; 2]>),
    /// The value after the first condition that holds. If none does, the behaviour halts.
    Choose(Vec<[Node<'a>; 2]>),
    /// The indexes or sizes of a multidimensional array, where a plain array has one.
    Indexes(Vec<Node<'a>>),
    /// Until its delegate type is known.
    Lambda(Box<Lambda<'a>>),
    /// Until its delegate type is known.
    Methods(Box<Methods<'a>>),
    /// A delegate of one of a member's nested functions.
    Closure(MemberId, usize),
    /// Only the arguments of the call count.
    LocalCall(MemberId, usize, Box<Call<'a>>),
}

pub(crate) struct Call<'a> {
    pub target: Symbol<'a>,
    /// A constructor with none makes its object.
    pub receiver: Option<Node<'a>>,
    /// Those of the member's class, then its own.
    pub type_arguments: Vec<Type>,
    /// One for each parameter, in the order in which they are evaluated.
    pub arguments: Vec<Argument<'a>>,
    /// Written with `base.`, and so not virtual.
    pub is_base: bool,
    /// The receiver is a variable that holds a struct, which the call works on in place.
    pub is_in_place: bool,
}

pub(crate) struct Argument<'a> {
    pub parameter: usize,
    /// `In` only where the node is a variable.
    pub passing: Passing,
    pub node: Node<'a>,
}

impl<'a> Call<'a> {
    pub fn is_remote(&self) -> bool {
        self.receiver.as_ref().is_some_and(|receiver| !matches!(receiver.kind, Kind::This))
    }

    pub fn argument_effects(&self) -> Effects {
        self.arguments.iter().map(|argument| argument.node.effects).max().unwrap_or(Effects::None)
    }

    fn effects(&self, is_property: bool) -> Effects {
        let writes = self.arguments.iter().any(|argument| matches!(argument.passing, Passing::Ref | Passing::Out));
        let own = match self.target {
            _ if writes => Effects::Any,
            Symbol::User(_) if self.is_in_place => Effects::Any,
            Symbol::User(_) => Effects::Fields,
            Symbol::Api(_) if is_property => Effects::None,
            Symbol::Api(member) if self.is_in_place && changes_struct(member) => Effects::Any,
            Symbol::Api(member) if member.call.as_ref().is_some_and(|call| runs_events(&call.signature)) => {
                Effects::Fields
            }
            Symbol::Api(_) => Effects::None,
        };
        own.max(self.argument_effects()).max(self.receiver.as_ref().map_or(Effects::None, |receiver| receiver.effects))
    }
}

/// The database does not say which methods change their struct. Those that give no result have no other purpose.
pub(crate) fn changes_struct(method: &ApiMember) -> bool {
    method.result == TypeId::VOID.into()
}

/// Whether Unity or VRChat may run a behaviour's events before this extern returns.
pub(crate) fn runs_events(signature: &str) -> bool {
    let Some((module, rest)) = signature.split_once(".__") else { return false };
    let is_control = || module.starts_with("UnityEngineUI") || module.starts_with("TMProTMP_");
    match rest.split("__").next().unwrap_or_default() {
        "SendCustomEvent"
        | "SendCustomNetworkEvent"
        | "SetProgramVariable"
        | "SetActive"
        | "Instantiate"
        | "SetOwner"
        | "DestroyImmediate"
        | "TryToSpawn"
        | "Return"
        | "Drop"
        | "UseStation"
        | "ExitStation"
        | "SetParent"
        | "set_parent" => true,
        "set_enabled" => matches!(module, "VRCUdonCommonInterfacesIUdonEventReceiver" | "UnityEngineBehaviour"),
        "set_value" | "set_normalizedValue" | "set_isOn" | "set_minValue" | "set_maxValue" => is_control(),
        "set_text" => module.ends_with("InputField"),
        _ => false,
    }
}

impl<'a> Node<'a> {
    pub fn new(kind: Kind<'a>, ty: Type, span: Span) -> Self {
        let of = |nodes: &[Node]| nodes.iter().map(|node| node.effects).max().unwrap_or(Effects::None);
        let effects = match &kind {
            Kind::Assign(_) | Kind::Update { .. } | Kind::Deconstruct(..) => Effects::Any,
            Kind::Field(inner, _) | Kind::Convert(inner) | Kind::Unary(_, inner) => inner.effects,
            Kind::InFile(_, inner) => inner.effects,
            Kind::Tuple(items) => of(items),
            Kind::Element(parts) | Kind::Binary(_, parts) => of(&parts[..]),
            Kind::Conditional(parts) => of(&parts[..]),
            Kind::NewArray(first, items) | Kind::Initialize(first, items) => first.effects.max(of(items)),
            Kind::Format(_, items) | Kind::Indexes(items) => of(items),
            Kind::Sequence(steps, value) => of(steps).max(value.effects),
            Kind::Bind(_, inner) | Kind::Is(inner, _) | Kind::Narrow(inner) | Kind::Certain(inner) => inner.effects,
            Kind::When(parts) => of(&parts[..]),
            Kind::Choose(arms) => of(arms.as_flattened()),
            Kind::LocalCall(..) => Effects::Any,
            Kind::Property(call) => call.effects(true),
            Kind::Call(call) => call.effects(false),
            _ => Effects::None,
        };
        Self { kind, ty, span, effects }
    }

    pub fn error(span: Span) -> Self {
        Self::new(Kind::Error, Type::ERROR, span)
    }

    pub fn literal(value: Constant, ty: Type, span: Span) -> Self {
        Self::new(Kind::Constant(value), ty, span)
    }

    pub fn int(value: i128, span: Span) -> Self {
        Self::literal(Constant::Integer(value), Type::INT, span)
    }

    pub fn constant(&self) -> Option<&Constant> {
        match &self.kind {
            Kind::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i128> {
        self.constant()?.integer()
    }

    pub fn truth(&self) -> Option<bool> {
        match self.kind {
            Kind::Constant(Constant::Bool(value)) => Some(value),
            _ => None,
        }
    }

    pub fn is_error(&self) -> bool {
        self.ty.is_error()
    }
}
