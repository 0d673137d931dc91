//! The generic types of the sources with their arguments. Tuples are among them.

use std::hash::{Hash, Hasher};
use std::sync::PoisonError;

use foldhash::HashMap;

use super::{Base, ClassId, Context, Type, World};
use crate::limits::MAX_TYPE_SIZE;

/// Types that differ only in the names of tuple items are equal, and still each knows its names.
#[derive(Debug, Clone, Copy, Eq)]
pub(crate) struct GenericId {
    identity: u32,
    spelling: u32,
}

impl PartialEq for GenericId {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Hash for GenericId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity.hash(state);
    }
}

struct Closed<'a> {
    class: ClassId,
    arguments: Vec<Type>,
    /// A tuple's, if it has any. An item with no name has an empty one.
    names: Vec<&'a str>,
    /// How many types it takes to write it.
    size: usize,
}

/// Each argument goes with its spelling.
type Key<'a> = (ClassId, Vec<(Type, u32)>, Vec<&'a str>);

#[derive(Default)]
pub(super) struct Generics<'a> {
    all: Vec<Closed<'a>>,
    indexes: HashMap<Key<'a>, u32>,
}

impl<'a> Generics<'a> {
    fn size(&self, ty: Type) -> usize {
        if let Base::Generic(id) = ty.base { self.all[id.spelling as usize].size } else { 1 }
    }

    fn index(&mut self, class: ClassId, arguments: Vec<Type>, names: Vec<&'a str>) -> u32 {
        let spelled = |ty: &Type| (*ty, if let Base::Generic(id) = ty.base { id.spelling } else { 0 });
        let size = arguments.iter().fold(1, |size: usize, ty| size.saturating_add(self.size(*ty)));
        *self.indexes.entry((class, arguments.iter().map(spelled).collect(), names.clone())).or_insert_with(|| {
            self.all.push(Closed { class, arguments, names, size });
            self.all.len() as u32 - 1
        })
    }
}

fn nameless(ty: &Type) -> Type {
    match ty.base {
        Base::Generic(id) => Type { base: Base::Generic(GenericId { spelling: id.identity, ..id }), ..*ty },
        _ => *ty,
    }
}

impl<'a> World<'a> {
    /// `arguments` are for all of the class's `parameters`.
    pub fn close(&self, class: ClassId, arguments: Vec<Type>) -> Type {
        self.close_with_names(class, arguments, Vec::new())
    }

    pub(super) fn close_with_names(&self, class: ClassId, arguments: Vec<Type>, names: Vec<&'a str>) -> Type {
        if arguments.is_empty() {
            return Type::of(Base::Class(class));
        }
        if arguments.iter().any(|ty| ty.is_error()) {
            return Type::ERROR;
        }
        let mut generics = self.generics.write().unwrap_or_else(PoisonError::into_inner);
        let identity = generics.index(class, arguments.iter().map(nameless).collect(), Vec::new());
        Type::of(Base::Generic(GenericId { identity, spelling: generics.index(class, arguments, names) }))
    }

    fn closed<T>(&self, base: Base, read: impl FnOnce(&Closed<'a>) -> T) -> Option<T> {
        let Base::Generic(id) = base else { return None };
        self.generics.read().unwrap_or_else(PoisonError::into_inner).all.get(id.spelling as usize).map(read)
    }

    /// The class and its arguments, also for an array of it.
    pub fn generic(&self, base: Base) -> Option<(ClassId, Vec<Type>)> {
        self.closed(base, |it| (it.class, it.arguments.clone()))
    }

    /// The source class whose members a type has.
    pub fn declaration(&self, ty: Type) -> Option<ClassId> {
        ty.class().or_else(|| self.closed(ty.base, |it| it.class).filter(|_| ty.rank == 0))
    }

    pub fn arguments(&self, ty: Type) -> Vec<Type> {
        self.closed(ty.base, |it| it.arguments.clone()).unwrap_or_default()
    }

    /// The names of a tuple's items, or none.
    pub fn item_names(&self, ty: Type) -> Vec<&'a str> {
        self.closed(ty.base, |it| it.names.clone()).unwrap_or_default()
    }

    /// How many types it takes to write this one.
    pub fn size(&self, ty: Type) -> usize {
        self.closed(ty.base, |it| it.size).unwrap_or(1)
    }

    /// The type of `this`.
    pub fn own_type(&self, class: ClassId) -> Type {
        self.close(class, Type::parameters(0..self[class].parameters.len()).collect())
    }

    /// By index.
    pub fn parameter_names(&self, context: Context<'a>) -> Vec<&'a str> {
        let of_class = context.class.into_iter().flat_map(|class| self[class].parameters.iter().copied());
        of_class.chain(context.type_parameters).map(|parameter| parameter.name.text).collect()
    }

    pub fn substitute(&self, ty: Type, arguments: &[Type]) -> Type {
        let each = |own: Vec<Type>| own.into_iter().map(|it| self.substitute(it, arguments)).collect();
        let inner = match ty.base {
            // Its size can double with each line of code. It is refused where a program needs it.
            _ if arguments.is_empty() || self.size(ty) > MAX_TYPE_SIZE => None,
            Base::Parameter(index) => arguments.get(usize::from(index)).copied(),
            Base::Instance(_) => self.instance(Type::of(ty.base)).map(|(id, own)| self.instantiate(id, each(own))),
            base => self.generic(base).map(|(class, own)| self.close_with_names(class, each(own), self.item_names(ty))),
        };
        match inner {
            Some(Type::ERROR) => Type::ERROR,
            Some(inner) => Type { base: inner.base, rank: inner.rank.saturating_add(ty.rank) },
            None => ty,
        }
    }

    pub fn mentions(&self, ty: Type, parameter: usize) -> bool {
        ty.base == Base::Parameter(parameter as u8)
            || self.arguments(ty).into_iter().any(|it| self.mentions(it, parameter))
    }

    /// What `actual` has in each place where `declared` has this type parameter.
    pub fn match_parameter(&self, parameter: usize, declared: Type, actual: Type, found: &mut Vec<Type>) {
        let rank = if actual.is_error() { Some(0) } else { actual.rank.checked_sub(declared.rank) };
        if declared.base == Base::Parameter(parameter as u8) {
            found.extend(rank.map(|rank| Type { rank, ..actual }));
        } else if let Some(item) = actual.element().or((actual == Type::STRING).then_some(Type::CHAR))
            && self.is_array_interface(declared)
        {
            self.arguments(declared).into_iter().for_each(|open| self.match_parameter(parameter, open, item, found));
        } else if let Some(open) = self.nullable_value(declared).filter(|_| self.is_value_type(actual)) {
            self.match_parameter(parameter, open, actual, found);
        } else if let Some((class, open)) = self.generic(declared.base) {
            let closed = self.arguments_in(Type::of(actual.base), class);
            open.into_iter()
                .zip(closed)
                .for_each(|(open, closed)| self.match_parameter(parameter, open, closed, found));
        }
    }
}
