//! Finds types and namespaces by name.

use std::sync::PoisonError;

use super::{Base, ClassId, ScopeId, Symbol, Type, World};
use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::limits::MAX_ARRAY_RANK;
use crate::rules;
use crate::syntax::{Modifiers, Segment, TypeForm, TypeKind, TypeParameter, TypeSyntax, Using};

/// Where a name is written.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub scope: ScopeId,
    pub class: Option<ClassId>,
    /// Those that are numbered after the class's.
    pub type_parameters: &'a [TypeParameter<'a>],
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Found {
    Namespace(String),
    Type(Type),
}

/// A scope's `using` lines. One that names something unknown, such as `UnityEditor`, is no error.
#[derive(Default, Clone)]
pub(super) struct Imports<'a> {
    namespaces: Vec<String>,
    statics: Vec<Type>,
    aliases: Vec<(&'a str, Found)>,
}

pub(super) fn join(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { [namespace, ".", name].concat() }
}

impl<'a> World<'a> {
    pub(super) fn resolve_imports(&mut self) {
        let mut global = Imports::default();
        for is_global in [true, false] {
            for index in 0..self.scopes.len() {
                let scope = &self.scopes[index];
                let is_user_file = scope.parent.is_none() && scope.file < self.first_builtin;
                let mut imports = if is_user_file && !is_global { global.clone() } else { Imports::default() };
                for using in scope.usings.iter().filter(|using| using.is_global == is_global) {
                    self.add_import(ScopeId(index as u32), using, if is_global { &mut global } else { &mut imports });
                }
                (self.scopes[index].imports, self.scopes[index].found) = (imports, Default::default());
            }
        }
    }

    fn add_import(&self, scope: ScopeId, using: &'a Using<'a>, imports: &mut Imports<'a>) {
        let context = Context { scope, class: None, type_parameters: &[] };
        match (self.resolve(context, &using.target, &mut Vec::new()), using.alias) {
            (Found::Type(Type::ERROR), _) => {}
            (found, Some(alias)) => imports.aliases.push((alias.text, found)),
            (Found::Namespace(namespace), None) => imports.namespaces.push(namespace),
            (Found::Type(ty), None) => imports.statics.extend(using.is_static.then_some(ty)),
        }
    }

    fn scopes_from(&self, scope: ScopeId) -> impl Iterator<Item = &super::Scope<'a>> {
        std::iter::successors(Some(&self.scopes[scope.0 as usize]), |scope| {
            Some(&self.scopes[scope.parent?.0 as usize])
        })
    }

    /// The class and those around it.
    pub fn enclosing(&self, class: Option<ClassId>) -> impl Iterator<Item = ClassId> {
        std::iter::successors(class, |id| self[*id].outer)
    }

    fn type_in(&self, namespace: &str, name: &str, arity: usize) -> Option<Type> {
        let declared = |namespace: &str| {
            let id = self.namespaces.get(namespace)?.get(name)?.iter().find(|id| self[**id].arity == arity)?;
            Some(Type::of(Base::Class(*id)))
        };
        declared(namespace).or_else(|| self.api.find(namespace, name, arity).map(Type::api)).or_else(|| match namespace
        {
            "Tsukimi" if name != "UdonSharpBehaviour" => declared("UdonSharp").or_else(|| declared("Scenewright")),
            _ => None,
        })
    }

    pub fn find_in_namespace(&self, namespace: &str, name: &str, arity: usize) -> Option<Found> {
        self.type_in(namespace, name, arity).map(Found::Type).or_else(|| {
            let inner = join(namespace, name);
            (arity == 0 && (self.namespaces.contains_key(&inner) || self.api.has_namespace(&inner)))
                .then_some(Found::Namespace(inner))
        })
    }

    pub fn find_nested(&self, outer: Type, name: &str, arity: usize) -> Option<Type> {
        if let Some(id) = outer.id() {
            return self.api.find_nested(id, name, arity).map(Type::api);
        }
        let mut namesakes = self.chain(self.declaration(outer)?).filter_map(|id| self[id].nested.get(name)).flatten();
        let id = *namesakes.find(|id| self[**id].arity == arity)?;
        // It has the arguments of the types around it, and gets its own later. An enum is the same under all.
        let around = self[id].outer.filter(|_| self[id].kind != TypeKind::Enum);
        Some(self.close(id, around.map_or(Vec::new(), |around| self.arguments_in(outer, around))))
    }

    /// What a simple name can mean outside all classes. More than one result is an ambiguity.
    fn find_in_scopes(&self, scope: ScopeId, name: &'a str, arity: usize) -> Vec<Found> {
        let mut known = self.scopes[scope.0 as usize].found.lock().unwrap_or_else(PoisonError::into_inner);
        let search = || {
            for scope in self.scopes_from(scope) {
                let alias = || scope.imports.aliases.iter().find(|alias| alias.0 == name).map(|alias| alias.1.clone());
                if let Some(found) = self.find_in_namespace(&scope.namespace, name, arity).or_else(alias) {
                    return vec![found];
                }
                let imported =
                    scope.imports.namespaces.iter().filter_map(|namespace| self.type_in(namespace, name, arity));
                let nested = scope.imports.statics.iter().filter_map(|outer| self.find_nested(*outer, name, arity));
                let mut found = Vec::new();
                for ty in imported.chain(nested).map(Found::Type) {
                    found.extend((!found.contains(&ty)).then_some(ty));
                }
                if !found.is_empty() {
                    return found;
                }
            }
            self.type_in("Scenewright", name, arity).map(Found::Type).into_iter().collect()
        };
        known.entry((name, arity)).or_insert_with(search).clone()
    }

    /// Whether a `using` line names this namespace or something in it, even if that is unknown.
    pub fn imports_under(&self, scope: ScopeId, root: &str) -> bool {
        let mut usings = self.scopes_from(scope).flat_map(|scope| scope.usings);
        usings.any(|using| matches!(&using.target.form, TypeForm::Named { path, .. } if path[0].name.text == root))
    }

    /// The types of `using static`.
    pub fn static_imports(&self, scope: ScopeId) -> impl Iterator<Item = Type> {
        self.scopes_from(scope).flat_map(|scope| scope.imports.statics.iter().copied())
    }

    /// The extension methods of this name, in the groups in which C# tries them.
    pub fn extension_groups(&self, scope: ScopeId, name: &str) -> Vec<Vec<Symbol<'a>>> {
        let declared = self.extensions.get(name).into_iter().flatten().map(|id| {
            let member = &self[*id];
            (
                Symbol::User(*id),
                self.scopes[member.scope.0 as usize].namespace.as_str(),
                Type::of(Base::Class(member.class)),
            )
        });
        let in_api = self.api.extensions(name).into_iter().filter_map(|member| {
            let owner = member.owner.id()?;
            Some((Symbol::Api(member), self.api.info(owner).namespace(), Type::api(owner)))
        });
        let all: Vec<_> = declared.chain(in_api).collect();
        let group =
            |accept: &dyn Fn(&str, Type) -> bool| all.iter().filter(|it| accept(it.1, it.2)).map(|it| it.0).collect();
        let groups = self.scopes_from(scope).flat_map(|scope| {
            let super::Scope { namespace: own, imports, .. } = scope;
            let is_imported = |namespace: &str, owner| {
                imports.namespaces.iter().any(|it| it == namespace) || imports.statics.contains(&owner)
            };
            [group(&|namespace, _| namespace == own), group(&is_imported)]
        });
        groups.filter(|group: &Vec<_>| !group.is_empty()).collect()
    }

    /// A simple name as a type or a namespace.
    pub fn find(&self, context: Context<'a>, segment: &'a Segment<'a>, problems: &mut Vec<Problem>) -> Option<Found> {
        let (name, arity) = (segment.name.text, segment.arguments.len());
        // The members that objects.cs gives to records and structs speak of their class by these names.
        match (name, context.class.filter(|_| self.file(context.scope) >= self.first_builtin)) {
            ("Self", Some(class)) => return Some(Found::Type(self.own_type(class))),
            ("Parent", Some(class)) => return Some(Found::Type(self[class].base)),
            _ => {}
        }
        if let Some(index) = self.parameter_names(context).iter().rposition(|it| *it == name && arity == 0) {
            return Some(Found::Type(Type::of(Base::Parameter(index as u8))));
        }
        let nested = self.enclosing(context.class).find_map(|id| self.find_nested(self.own_type(id), name, arity));
        let mut found =
            nested.map_or_else(|| self.find_in_scopes(context.scope, name, arity), |ty| vec![Found::Type(ty)]);
        if let [Found::Type(first), Found::Type(second), ..] = found[..] {
            let message = format!("`{name}` can mean `{}` or `{}`", self.full_name(first), self.full_name(second));
            problems.push(Problem::new(&rules::AMBIGUOUS, self.site(context.scope, segment.name), message));
            return Some(Found::Type(Type::ERROR));
        }
        found.pop().map(|found| self.with_arguments(context, found, segment, problems))
    }

    /// `left.segment` as a type or a namespace.
    pub fn find_in(
        &self,
        context: Context<'a>,
        left: &Found,
        segment: &'a Segment<'a>,
        problems: &mut Vec<Problem>,
    ) -> Option<Found> {
        let (name, arity) = (segment.name.text, segment.arguments.len());
        let found = match left {
            Found::Namespace(namespace) => self.find_in_namespace(namespace, name, arity)?,
            Found::Type(Type::ERROR) => return Some(left.clone()),
            Found::Type(outer) => Found::Type(self.find_nested(*outer, name, arity)?),
        };
        if let Found::Type(ty) = found
            && let Some(Some(outer)) = self.declaration(ty).map(|id| self[id].outer)
            && !self.declaration(ty).is_some_and(|id| self.can_reach(context.class, outer, self[id].modifiers))
        {
            let message = format!("`{}` is not accessible here", self.full_name(ty));
            problems.push(Problem::new(&rules::INACCESSIBLE, self.site(context.scope, segment.name), message));
        }
        Some(self.with_arguments(context, found, segment, problems))
    }

    /// Whether code in `from` may use something that `owner` declares with these modifiers.
    pub fn can_reach(&self, from: Option<ClassId>, owner: ClassId, modifiers: Modifiers) -> bool {
        let inherits = |id| modifiers.has(Modifiers::PROTECTED) && self.chain(id).any(|base| base == owner);
        modifiers.has(Modifiers::PUBLIC | Modifiers::INTERNAL)
            || self.enclosing(from).any(|id| id == owner || inherits(id))
    }

    fn with_arguments(
        &self,
        context: Context<'a>,
        found: Found,
        segment: &'a Segment<'a>,
        problems: &mut Vec<Problem>,
    ) -> Found {
        match found {
            _ if segment.arguments.is_empty() => found,
            Found::Type(Type { base: Base::Api(id), .. }) => {
                let arguments = segment.arguments.iter().map(|argument| self.resolve_type(context, argument, problems));
                Found::Type(self.instantiate(id, arguments.collect()))
            }
            Found::Type(ty) => {
                let own = segment.arguments.iter().map(|argument| self.resolve_type(context, argument, problems));
                let arguments = self.arguments(ty).into_iter().chain(own).collect();
                Found::Type(self.declaration(ty).map_or(Type::ERROR, |class| self.close(class, arguments)))
            }
            Found::Namespace(_) => found,
        }
    }

    fn resolve(&self, context: Context<'a>, syntax: &'a TypeSyntax<'a>, problems: &mut Vec<Problem>) -> Found {
        let site = Site { file: self.file(context.scope), span: syntax.span };
        let unsupported = match &syntax.form {
            TypeForm::Keyword(word) => {
                return Found::Type(scenewright_udon_api::TypeId::from_keyword(word).map_or(Type::ERROR, Type::api));
            }
            TypeForm::Named { is_global, path } => {
                let mut found = is_global.then(|| Found::Namespace(String::new()));
                for segment in path {
                    found = match &found {
                        Some(left) => self.find_in(context, left, segment, problems),
                        None => self.find(context, segment, problems),
                    };
                    if found.is_none() {
                        let written: Vec<&str> = path.iter().map(|segment| segment.name.text).collect();
                        problems.push(self.unknown_type(site, &written.join("."), segment.arguments.len()));
                        break;
                    }
                }
                return found.unwrap_or(Found::Type(Type::ERROR));
            }
            TypeForm::Array { element, dimensions: 1 } => match self.resolve_type(context, element, problems) {
                Type::VOID => "an array of `void`",
                Type { rank: MAX_ARRAY_RANK, .. } => "arrays nested more than 32 deep",
                element => return Found::Type(element.array()),
            },
            TypeForm::Nullable(inner) => match self.resolve_type(context, inner, problems) {
                ty if self.is_value_type(ty) || self.is_struct_parameter(context, inner) => {
                    return Found::Type(self.nullable(ty));
                }
                ty => return Found::Type(ty),
            },
            TypeForm::Array { element, dimensions } => match self.resolve_type(context, element, problems) {
                Type::VOID => "an array of `void`",
                element if let Some(grid) = self.grid(element, *dimensions) => return Found::Type(grid),
                _ => "an array of more than 8 dimensions",
            },
            TypeForm::Tuple(items) => {
                let names = items.iter().map(|(_, name)| name.map_or("", |name| name.text)).collect();
                let types = items.iter().map(|(ty, _)| self.resolve_type(context, ty, problems)).collect();
                let tuple = self.tuple_of(types, names, site);
                return Found::Type(tuple.map_err(|problem| problems.push(problem)).unwrap_or(Type::ERROR));
            }
            TypeForm::Other(what) => what,
        };
        problems.push(Problem::unsupported(site, unsupported));
        Found::Type(Type::ERROR)
    }

    pub fn resolve_type(&self, context: Context<'a>, syntax: &'a TypeSyntax<'a>, problems: &mut Vec<Problem>) -> Type {
        match self.resolve(context, syntax, problems) {
            Found::Type(ty) => ty,
            Found::Namespace(name) => {
                let site = Site { file: self.file(context.scope), span: syntax.span };
                problems.push(Problem::new(&rules::WRONG_KIND, site, format!("`{name}` is a namespace, not a type")));
                Type::ERROR
            }
        }
    }

    /// A namespace that has a type of this name, for a hint.
    pub fn namespace_with(&self, name: &str, arity: usize) -> Option<&str> {
        let declared = self
            .namespaces
            .iter()
            .filter(|(_, types)| types.contains_key(name) && arity == 0)
            .map(|(it, _)| it.as_str());
        let in_api = self.api.types().iter().filter(|info| info.full_name.contains(name) && info.outer.is_none());
        let in_api = in_api.filter(|info| info.name() == name && info.arity() == arity).map(|info| info.namespace());
        declared.chain(in_api).filter(|namespace| !namespace.is_empty()).min()
    }

    fn unknown_type(&self, site: Site, name: &str, arity: usize) -> Problem {
        let (rule, message) = match self.namespace_with(name, arity) {
            Some(namespace) => (&rules::UNKNOWN_NAME, format!("The type `{name}` needs `using {namespace};`")),
            None => (
                &rules::TYPE_ABSENT,
                format!("The type `{name}` is neither in Udon nor in the sources{}", self.database_note()),
            ),
        };
        Problem::new(rule, site, message).witness(name)
    }

    fn full_name(&self, ty: Type) -> String {
        match (ty.class(), ty.id()) {
            (Some(id), _) => self[id].full_name.clone(),
            (_, Some(id)) => self.api.info(id).full_name.clone(),
            _ => self.display(ty, &[]),
        }
    }
}
