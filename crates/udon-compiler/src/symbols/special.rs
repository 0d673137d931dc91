//! The library's generic classes that the compiler gives a form of their own: `T?`, `T[,]` and delegates.

use super::{Base, ClassId, Context, Parameter, Type, World};
use crate::syntax::{TypeForm, TypeKind, TypeSyntax};

/// For arrays of two dimensions and more.
const GRIDS: [&str; crate::limits::MAX_DIMENSIONS - 1] =
    ["Rank2", "Rank3", "Rank4", "Rank5", "Rank6", "Rank7", "Rank8"];

impl<'a> World<'a> {
    /// Those of the library come first, and no source can replace one.
    fn builtin_class(&self, namespace: &str, name: &str) -> Option<ClassId> {
        self.namespaces.get(namespace)?.get(name)?.first().copied()
    }

    pub fn internal_class(&self, name: &str) -> Type {
        self.builtin_class("Scenewright.Internal", name).map_or(Type::ERROR, |id| Type::of(Base::Class(id)))
    }

    pub fn system_class(&self, name: &str) -> Type {
        self.builtin_class("System", name).map_or(Type::ERROR, |id| Type::of(Base::Class(id)))
    }

    /// The name and the first type argument of a generic class of the library.
    pub fn library_generic(&self, ty: Type) -> Option<(&'a str, Type)> {
        let (class, arguments) = self.generic(ty.base).filter(|(class, _)| ty.rank == 0 && self[*class].is_builtin)?;
        Some((self[class].name, *arguments.first()?))
    }

    pub fn nullable(&self, value: Type) -> Type {
        self.builtin_class("System", "Nullable").map_or(Type::ERROR, |class| self.close(class, vec![value]))
    }

    /// Whether it names a type parameter that must be a struct.
    pub(super) fn is_struct_parameter(&self, context: Context<'a>, ty: &TypeSyntax) -> bool {
        let classes = self.enclosing(context.class).flat_map(|class| &self[class].parts);
        let mut all = context.type_parameters.iter().chain(classes.flat_map(|(_, part)| &part.type_parameters));
        let constraints = all.find(|it| Some(it.name.text) == ty.simple_name()).map_or(&[][..], |it| &it.constraints);
        constraints.iter().any(|it| matches!(it.form, TypeForm::Keyword("struct" | "unmanaged")))
    }

    /// The `T` of a `T?`.
    pub fn nullable_value(&self, ty: Type) -> Option<Type> {
        self.library_generic(ty).filter(|(name, _)| *name == "Nullable").map(|(_, value)| value)
    }

    pub fn grid(&self, element: Type, dimensions: usize) -> Option<Type> {
        let class = self.builtin_class("Scenewright.Internal", GRIDS.get(dimensions.checked_sub(2)?)?)?;
        Some(self.close(class, vec![element]))
    }

    /// The element type and the dimensions of a multidimensional array.
    pub fn grid_shape(&self, ty: Type) -> Option<(Type, usize)> {
        let (name, element) = self.library_generic(ty)?;
        Some((element, GRIDS.iter().position(|it| *it == name)? + 2))
    }

    /// Whether it is the class of `T?` or of a multidimensional array.
    pub(super) fn is_special(&self, class: ClassId) -> bool {
        self[class].is_builtin && (self[class].name == "Nullable" || GRIDS.contains(&self[class].name))
    }

    /// The form in which a type is or implements a generic interface of the library.
    pub fn generic_interface(&self, ty: Type, name: &str) -> Option<Type> {
        self.declaration(ty)?;
        self.supertypes(ty).into_iter().find(|it| self.library_generic(*it).is_some_and(|(own, _)| own == name))
    }

    /// Whether it is one of the generic interfaces that arrays have.
    pub fn is_array_interface(&self, ty: Type) -> bool {
        let names = ["IEnumerable", "ICollection", "IList", "IReadOnlyCollection", "IReadOnlyList"];
        self.library_generic(ty).is_some_and(|(name, _)| names.contains(&name))
    }

    pub fn is_delegate(&self, ty: Type) -> bool {
        self.declaration(ty).is_some_and(|class| self[class].kind == TypeKind::Delegate)
    }

    /// A delegate type's parameters and result.
    pub fn delegate(&self, ty: Type) -> Option<(Vec<Parameter<'a>>, Type)> {
        let class = self.declaration(ty).filter(|class| self[*class].kind == TypeKind::Delegate)?;
        let signature = self.signature(*self[class].members.first()?);
        let arguments = self.generic(ty.base).map(|(_, arguments)| arguments).unwrap_or_default();
        let parameters =
            signature.parameters.iter().map(|it| Parameter { ty: self.substitute(it.ty, &arguments), ..*it });
        Some((parameters.collect(), self.substitute(signature.result, &arguments)))
    }

    /// The Udon type of one of these.
    pub fn special_storage(&self, ty: Type) -> Option<&'static str> {
        match ty.base {
            Base::Class(_) | Base::Generic(_) if self.is_delegate(ty) => Some("SystemObjectArray"),
            Base::Generic(_) if self.grid_shape(ty).is_some() => Some("SystemArray"),
            Base::Generic(_) => self.nullable_value(ty).map(|_| "SystemObject"),
            _ => None,
        }
    }

    /// As C# writes it, given how its element is written.
    pub(super) fn special_name(&self, ty: Type, show: &dyn Fn(Type) -> String) -> Option<String> {
        let grid = || self.grid_shape(ty).map(|(element, rank)| format!("{}[{}]", show(element), ",".repeat(rank - 1)));
        self.nullable_value(ty).map(|value| show(value) + "?").or_else(grid)
    }
}
