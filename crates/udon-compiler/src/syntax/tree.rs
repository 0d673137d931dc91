//! The nodes of the syntax tree. Names and literals borrow from the source.

#![expect(dead_code, reason = "the tree also holds the parts of forms that the binder refuses")]

/// A range of bytes in one source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Name<'a> {
    /// Without `@` or escapes.
    pub text: &'a str,
    pub span: Span,
}

/// A namespace declaration, or with an empty path a whole file.
#[derive(Debug, Default)]
pub struct Namespace<'a> {
    pub path: Vec<Name<'a>>,
    pub usings: Vec<Using<'a>>,
    pub namespaces: Vec<Namespace<'a>>,
    pub types: Vec<TypeDeclaration<'a>>,
}

#[derive(Debug)]
pub struct Using<'a> {
    pub is_global: bool,
    pub is_static: bool,
    pub alias: Option<Name<'a>>,
    pub target: TypeSyntax<'a>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Modifiers(pub(super) u32);

impl Modifiers {
    pub(super) const WORDS: [&'static str; 20] = [
        "public",
        "protected",
        "internal",
        "private",
        "static",
        "const",
        "readonly",
        "abstract",
        "virtual",
        "override",
        "sealed",
        "new",
        "extern",
        "unsafe",
        "volatile",
        "fixed",
        "partial",
        "async",
        "required",
        "file",
    ];
    pub const PUBLIC: Self = Self(1);
    pub const PROTECTED: Self = Self(1 << 1);
    pub const INTERNAL: Self = Self(1 << 2);
    pub const ACCESS: Self = Self(0b1111);
    pub const STATIC: Self = Self(1 << 4);
    pub const CONST: Self = Self(1 << 5);
    pub const READONLY: Self = Self(1 << 6);
    pub const ABSTRACT: Self = Self(1 << 7);
    pub const VIRTUAL: Self = Self(1 << 8);
    pub const OVERRIDE: Self = Self(1 << 9);
    pub const SEALED: Self = Self(1 << 10);
    pub const EXTERN: Self = Self(1 << 12);
    pub const PARTIAL: Self = Self(1 << 16);
    pub const ASYNC: Self = Self(1 << 17);
    pub const REQUIRED: Self = Self(1 << 18);
    /// On the field or property that stands for an `event`.
    pub const EVENT: Self = Self(1 << 31);

    /// Whether any of these is present.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn only(self, these: Self) -> Self {
        Self(self.0 & these.0)
    }

    pub fn without(self, these: Self) -> Self {
        Self(self.0 & !these.0)
    }
}

impl std::ops::BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug)]
pub struct Attribute<'a> {
    /// The `field` of `[field: SerializeField]`.
    pub target: Option<&'a str>,
    /// The last part of the name, without an `Attribute` ending.
    pub name: Name<'a>,
    /// `Name = value` is held like `Name: value`.
    pub arguments: Vec<Argument<'a>>,
}

/// What every declaration starts with.
#[derive(Debug, Default)]
pub struct Header<'a> {
    pub attributes: Vec<Attribute<'a>>,
    pub modifiers: Modifiers,
}

impl<'a> Header<'a> {
    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.name.text == name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TypeKind {
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
}

#[derive(Debug)]
pub struct TypeDeclaration<'a> {
    pub header: Header<'a>,
    pub kind: TypeKind,
    pub is_record: bool,
    pub name: Name<'a>,
    pub type_parameters: Vec<TypeParameter<'a>>,
    /// Those of a record, a primary constructor or a delegate.
    pub parameters: Vec<Parameter<'a>>,
    pub bases: Vec<TypeSyntax<'a>>,
    pub members: Vec<Member<'a>>,
    /// What a record's parameters stand for: a constructor, properties and `Deconstruct`.
    pub positional: Vec<Member<'a>>,
    /// A syntax error may have hidden a member.
    pub is_damaged: bool,
}

#[derive(Debug)]
pub struct TypeParameter<'a> {
    pub name: Name<'a>,
    /// `In` or `Out` on an interface's or a delegate's.
    pub variance: Passing,
    /// `class`, `struct` and `new` are held as keywords.
    pub constraints: Vec<TypeSyntax<'a>>,
}

#[derive(Debug)]
pub enum Member<'a> {
    Field(Field<'a>),
    Method(Method<'a>),
    Property(Property<'a>),
    Event(Field<'a>),
    EnumValue(Declarator<'a>),
    Type(TypeDeclaration<'a>),
}

#[derive(Debug)]
pub struct Field<'a> {
    pub header: Header<'a>,
    pub ty: TypeSyntax<'a>,
    pub variables: Vec<Declarator<'a>>,
}

#[derive(Debug)]
pub struct Declarator<'a> {
    pub name: Name<'a>,
    pub value: Option<Expr<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MethodKind {
    Ordinary,
    Constructor,
    /// A record's parameter list. Only here do the initialisers of fields see the parameters.
    PrimaryConstructor,
    Finalizer,
    /// Named as .NET names it, such as `op_Addition` or `op_Implicit`.
    Operator,
    /// `void IThing.Run()`.
    ExplicitImplementation,
}

#[derive(Debug)]
pub struct Method<'a> {
    pub header: Header<'a>,
    pub kind: MethodKind,
    pub returns: TypeSyntax<'a>,
    pub name: Name<'a>,
    pub type_parameters: Vec<TypeParameter<'a>>,
    pub parameters: Vec<Parameter<'a>>,
    /// The `IThing` of `void IThing.Run()`.
    pub interface: Option<TypeSyntax<'a>>,
    /// A constructor's `base(...)` or `this(...)`.
    pub chain: Option<Chain<'a>>,
    pub body: Option<Body<'a>>,
}

#[derive(Debug)]
pub struct Chain<'a> {
    pub is_base: bool,
    pub arguments: Vec<Argument<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Body<'a> {
    Block(Stmt<'a>),
    Expression(Expr<'a>),
}

/// A property, or an indexer, whose name is `this[]`.
#[derive(Debug)]
pub struct Property<'a> {
    pub header: Header<'a>,
    pub ty: TypeSyntax<'a>,
    pub name: Name<'a>,
    /// The `IThing` of `int IThing.Size`.
    pub interface: Option<TypeSyntax<'a>>,
    pub parameters: Vec<Parameter<'a>>,
    pub accessors: Vec<Accessor<'a>>,
    pub value: Option<Expr<'a>>,
}

#[derive(Debug)]
pub struct Accessor<'a> {
    pub header: Header<'a>,
    /// `get`, `set`, `init`, `add` or `remove`.
    pub name: Name<'a>,
    pub body: Option<Body<'a>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Passing {
    #[default]
    Value,
    Ref,
    Out,
    In,
}

#[derive(Debug)]
pub struct Parameter<'a> {
    pub passing: Passing,
    pub is_this: bool,
    pub is_params: bool,
    /// Only a lambda's parameter can lack one.
    pub ty: Option<TypeSyntax<'a>>,
    pub name: Name<'a>,
    pub default: Option<Expr<'a>>,
}

#[derive(Debug, Clone)]
pub struct TypeSyntax<'a> {
    pub form: TypeForm<'a>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum TypeForm<'a> {
    Keyword(&'a str),
    /// `is_global` is for `global::`.
    Named {
        is_global: bool,
        path: Vec<Segment<'a>>,
    },
    Array {
        element: Box<TypeSyntax<'a>>,
        dimensions: usize,
    },
    Nullable(Box<TypeSyntax<'a>>),
    Tuple(Vec<(TypeSyntax<'a>, Option<Name<'a>>)>),
    /// A type that is only named, such as "a pointer".
    Other(&'static str),
}

impl TypeSyntax<'_> {
    pub fn is_named_like_interface(&self) -> bool {
        let TypeForm::Named { path, .. } = &self.form else { return false };
        path.last().is_some_and(|last| matches!(last.name.text.as_bytes(), [b'I', b'A'..=b'Z', ..]))
    }

    /// The name, if it is a single plain one such as `var`.
    pub fn simple_name(&self) -> Option<&str> {
        match &self.form {
            TypeForm::Named { is_global: false, path } if path.len() == 1 && path[0].arguments.is_empty() => {
                Some(path[0].name.text)
            }
            _ => None,
        }
    }
}

/// A name with its type arguments.
#[derive(Debug, Clone)]
pub struct Segment<'a> {
    pub name: Name<'a>,
    pub arguments: Vec<TypeSyntax<'a>>,
}

#[derive(Debug)]
pub struct Stmt<'a> {
    pub form: StmtForm<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtForm<'a> {
    Empty,
    Block(Vec<Stmt<'a>>),
    Expression(Expr<'a>),
    Locals {
        is_const: bool,
        ty: TypeSyntax<'a>,
        variables: Vec<Declarator<'a>>,
    },
    /// A chain of `else if` is flat, so that its length is not depth.
    If {
        arms: Vec<(Expr<'a>, Stmt<'a>)>,
        otherwise: Option<Box<Stmt<'a>>>,
    },
    While {
        condition: Expr<'a>,
        body: Box<Stmt<'a>>,
    },
    Do {
        body: Box<Stmt<'a>>,
        condition: Expr<'a>,
    },
    For {
        start: Vec<Stmt<'a>>,
        condition: Option<Expr<'a>>,
        step: Vec<Stmt<'a>>,
        body: Box<Stmt<'a>>,
    },
    /// `variable` is a declaration, or a tuple of them.
    ForEach {
        variable: Box<Expr<'a>>,
        collection: Expr<'a>,
        body: Box<Stmt<'a>>,
    },
    Switch {
        value: Expr<'a>,
        sections: Vec<Section<'a>>,
    },
    Break,
    Continue,
    Return(Option<Expr<'a>>),
    Unchecked(Box<Stmt<'a>>),
    LocalFunction(Box<Method<'a>>),
    /// A statement that is only named, such as "`try`".
    Other(&'static str),
    /// What a syntax error left.
    Damaged,
}

#[derive(Debug)]
pub struct Section<'a> {
    pub labels: Vec<CaseLabel<'a>>,
    pub body: Vec<Stmt<'a>>,
}

#[derive(Debug)]
pub struct CaseLabel<'a> {
    /// `None` for `default`.
    pub pattern: Option<Pattern<'a>>,
    pub guard: Option<Expr<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Pattern<'a> {
    /// A constant, a discard or a type's name: only the binder can tell.
    Expression(Expr<'a>),
    Relation(BinaryOperator, Expr<'a>),
    Not(Box<Pattern<'a>>),
    All(Vec<Pattern<'a>>),
    Any(Vec<Pattern<'a>>),
    List(Vec<Pattern<'a>>, Option<Name<'a>>),
    Slice(Option<Box<Pattern<'a>>>),
    /// `Type (positions) { properties } name`, in which every part is optional.
    Shape {
        ty: Option<TypeSyntax<'a>>,
        positions: Option<Vec<(Vec<Name<'a>>, Pattern<'a>)>>,
        properties: Option<Vec<(Vec<Name<'a>>, Pattern<'a>)>>,
        name: Option<Name<'a>>,
    },
}

#[derive(Debug)]
pub struct Expr<'a> {
    pub form: Box<ExprForm<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprForm<'a> {
    Number(&'a str),
    /// A string or a character as written, with its quotes.
    Text(&'a str),
    /// The text around the holes, as written: one more piece than holes.
    Interpolated {
        pieces: Vec<&'a str>,
        holes: Vec<Hole<'a>>,
    },
    /// `true`, `false`, `null`, `default`, `this`, `base`, or a type such as `int`.
    Keyword(&'a str),
    Name(Segment<'a>),
    /// `global::Name`.
    Global(Segment<'a>),
    Member(Expr<'a>, Segment<'a>),
    Call(Expr<'a>, Vec<Argument<'a>>),
    Index(Expr<'a>, Vec<Argument<'a>>),
    Parenthesized(Expr<'a>),
    Unary(UnaryOperator, Expr<'a>),
    Step {
        operator: BinaryOperator,
        is_prefix: bool,
        target: Expr<'a>,
    },
    Binary(BinaryOperator, Expr<'a>, Expr<'a>),
    Assign(Option<BinaryOperator>, Expr<'a>, Expr<'a>),
    Conditional(Expr<'a>, Expr<'a>, Expr<'a>),
    Cast(TypeSyntax<'a>, Expr<'a>),
    New {
        ty: Option<TypeSyntax<'a>>,
        arguments: Vec<Argument<'a>>,
        initializer: Option<Expr<'a>>,
    },
    /// `ty` is the whole array's; `new[]` has none.
    NewArray {
        ty: Option<TypeSyntax<'a>>,
        sizes: Vec<Expr<'a>>,
        initializer: Option<Expr<'a>>,
    },
    /// `new[,] { ... }`, with its dimensions.
    NewGrid(usize, Expr<'a>),
    /// `{ a, b }`.
    Initializer(Vec<Expr<'a>>),
    /// `[a, b]`: a collection, or the key in an initializer.
    Brackets(Vec<Argument<'a>>),
    /// `typeof`, `sizeof` or `default` of a type.
    OfType(&'a str, TypeSyntax<'a>),
    Unchecked(Expr<'a>),
    /// The `int x` of `out int x`.
    Declaration(TypeSyntax<'a>, Name<'a>),
    /// The `a?` of `a?.b` and `a?[i]`.
    IfNotNull(Expr<'a>),
    /// The whole of a chain that holds an [`ExprForm::IfNotNull`].
    Guarded(Expr<'a>),
    Is(Expr<'a>, Box<Pattern<'a>>),
    As(Expr<'a>, TypeSyntax<'a>),
    Switch(Expr<'a>, Vec<(CaseLabel<'a>, Expr<'a>)>),
    Lambda(Lambda<'a>),
    Tuple(Vec<Argument<'a>>),
    Range(Option<Expr<'a>>, Option<Expr<'a>>),
    With(Expr<'a>, Expr<'a>),
    /// An expression that is only named, such as "a query".
    Other(&'static str),
}

#[derive(Debug)]
pub struct Lambda<'a> {
    /// `delegate { }` has none, and takes any.
    pub parameters: Option<Vec<Parameter<'a>>>,
    pub body: Body<'a>,
    pub is_static: bool,
}

#[derive(Debug)]
pub struct Hole<'a> {
    pub value: Expr<'a>,
    pub alignment: Option<Expr<'a>>,
}

#[derive(Debug)]
pub struct Argument<'a> {
    pub name: Option<Name<'a>>,
    pub passing: Passing,
    pub value: Expr<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Minus,
    Not,
    Complement,
    FromEnd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BinaryOperator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Xor,
    Or,
    AndAlso,
    OrElse,
    Coalesce,
}

impl BinaryOperator {
    /// In the order of the variants: each operator's text, precedence and .NET name.
    pub(super) const TABLE: [(Self, &'static str, u8, &'static str); 20] = [
        (Self::Multiply, "*", 11, "op_Multiply"),
        (Self::Divide, "/", 11, "op_Division"),
        (Self::Remainder, "%", 11, "op_Modulus"),
        (Self::Add, "+", 10, "op_Addition"),
        (Self::Subtract, "-", 10, "op_Subtraction"),
        (Self::ShiftLeft, "<<", 9, "op_LeftShift"),
        (Self::ShiftRight, ">>", 9, "op_RightShift"),
        (Self::UnsignedShiftRight, ">>>", 9, "op_UnsignedRightShift"),
        (Self::Less, "<", 8, "op_LessThan"),
        (Self::Greater, ">", 8, "op_GreaterThan"),
        (Self::LessOrEqual, "<=", 8, "op_LessThanOrEqual"),
        (Self::GreaterOrEqual, ">=", 8, "op_GreaterThanOrEqual"),
        (Self::Equal, "==", 7, "op_Equality"),
        (Self::NotEqual, "!=", 7, "op_Inequality"),
        (Self::And, "&", 6, "op_BitwiseAnd"),
        (Self::Xor, "^", 5, "op_ExclusiveOr"),
        (Self::Or, "|", 4, "op_BitwiseOr"),
        (Self::AndAlso, "&&", 3, ""),
        (Self::OrElse, "||", 2, ""),
        (Self::Coalesce, "??", 1, ""),
    ];

    pub(super) fn written(text: &str) -> Option<Self> {
        Self::TABLE.iter().find(|row| row.1 == text).map(|row| row.0)
    }

    pub fn text(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub(super) fn precedence(self) -> u8 {
        Self::TABLE[self as usize].2
    }

    pub fn method_name(self) -> &'static str {
        Self::TABLE[self as usize].3
    }

    pub fn is_comparison(self) -> bool {
        matches!(self.precedence(), 7 | 8)
    }

    pub fn is_equality(self) -> bool {
        self.precedence() == 7
    }

    pub fn is_shift(self) -> bool {
        self.precedence() == 9
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Xor | Self::Or)
    }
}
