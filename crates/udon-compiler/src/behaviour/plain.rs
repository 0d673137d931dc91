//! C#'s rules for interfaces and plain types, and what of them Unity's C# 9 lacks.

use scenewright_udon_api::Member as ApiMember;

use super::Judge;
use crate::diagnostic::Problem;
use crate::limits::{MAX_SUPERTYPES, MAX_TYPE_SIZE};
use crate::rules;
use crate::symbols::{ClassId, Form, MemberId, Symbol, Type};
use crate::syntax::{Method, MethodKind, Modifiers, Passing, TypeKind};

const PAIRED_OPERATORS: [[&str; 2]; 4] = [
    ["op_Equality", "op_Inequality"],
    ["op_LessThan", "op_GreaterThan"],
    ["op_LessThanOrEqual", "op_GreaterThanOrEqual"],
    ["op_True", "op_False"],
];

impl<'a> Judge<'_, 'a> {
    /// A class that is only named may be meant for the editor, so only C#'s own rules hold for it.
    pub(super) fn check_types_of(&mut self, id: MemberId) {
        let (world, body) = (self.world, self.world.body(id));
        let own = (!world[id].is_static()).then(|| world.own_type(world[id].class));
        let used = body.uses.made.iter().copied().chain(own).filter(|ty| world.is_plain(*ty)).map(|ty| (ty, true));
        let named = body.locals.iter().map(|local| local.ty).chain([world.signature(id).result]);
        for (ty, is_used) in used.chain(named.filter(|ty| world.holds_objects(*ty)).map(|ty| (ty, false))) {
            self.contract.uses_objects = true;
            let Some(class) = world.declaration(Type::of(ty.base)) else { continue };
            if is_used || world[class].kind != TypeKind::Class {
                self.check_plain(class);
            } else if self.named.insert(class) {
                let is_of_csharp =
                    |it: &Problem| [&rules::DECLARATION, &rules::DUPLICATE, &rules::CONVERSION].contains(&it.rule);
                let problems = super::judge_plain(world, self.contract.class, &[class]);
                self.contract.problems.extend(problems.into_iter().filter(is_of_csharp));
            }
        }
    }

    /// A plain type with its bases, or an interface.
    pub(super) fn check_plain(&mut self, id: ClassId) {
        let world = self.world;
        if world[id].is_builtin || !self.checked.insert(id) {
            return;
        }
        self.check_class(id, id);
        let class = &world[id];
        class.parent.into_iter().for_each(|parent| self.check_plain(parent));
        for &member in world.chain(id).skip(1).flat_map(|base| &world[base].members) {
            self.check_implemented(member, id);
        }
        for &member in class.members.iter().filter(|member| !world.is_builtin(**member)) {
            self.check_plain_member(member);
        }
        if class.kind == TypeKind::Struct {
            self.check_struct(id);
        }
    }

    pub(super) fn check_interfaces(&mut self, id: ClassId) {
        let (world, class) = (self.world, &self.world[id]);
        self.contract.problems.extend(world.base_problems(id));
        let (own, mut listed) = (world.own_type(id), Vec::new());
        let supertypes = world.supertypes(own);
        if supertypes.len() >= MAX_SUPERTYPES || supertypes.iter().any(|ty| world.is_overgrown(*ty)) {
            let message = format!(
                "`{}` has more than {MAX_SUPERTYPES} bases and interfaces, or one that is made of more than {MAX_TYPE_SIZE} types",
                class.name
            );
            return self.report(&rules::TOO_LARGE, class.site, message);
        }
        class.interfaces.iter().for_each(|interface| listed.extend(world.supertypes(*interface)));
        if listed.iter().any(|ty| world.declaration(*ty) == Some(id)) {
            return self.report(&rules::DECLARATION, class.site, format!("`{}` derives from itself", class.name));
        }
        for interface in listed.into_iter().filter(|ty| world.is_interface(*ty)) {
            world.declaration(interface).into_iter().for_each(|declared| self.check_plain(declared));
            let is_judged = class.kind != TypeKind::Interface && !class.is_damaged();
            if let Some(name) = self.missing_member(own, interface).filter(|_| is_judged) {
                let shown = world.display(interface, &[]);
                let message =
                    format!("`{}` must implement `{shown}.{name}`, as a public member with the same types", class.name);
                self.report(&rules::DECLARATION, class.site, message);
            }
        }
        for &member in class.members.iter().filter(|member| world[**member].interface().is_some()) {
            let is_wrong = world.named_interface(member).is_some_and(|interface| {
                world.is_own_interface(interface)
                    && (!supertypes.contains(&interface) || world.explicitly_implemented(member).is_none())
            });
            if is_wrong {
                let message = format!("No interface of `{}` has a `{}` like this one", class.name, world[member].name);
                self.report(&rules::DECLARATION, world[member].site, message);
            }
        }
    }

    fn missing_member(&self, ty: Type, interface: Type) -> Option<&'a str> {
        let world = self.world;
        let Some(class) = world.declaration(interface) else {
            // Of the API's interfaces, these are the methods that a program can call on a plain type.
            let is_known =
                |it: &&ApiMember| world.import(&it.owner, interface).id() != Some(scenewright_udon_api::TypeId::OBJECT);
            let members = ["CompareTo", "Equals"].map(|name| world.api_members(interface, name));
            let mut members =
                members.iter().flat_map(|it| it.iter().copied()).filter(is_known).filter(|_| world.is_plain(ty));
            return members.find(|it| world.api_implementation(ty, interface, it).is_none()).map(|it| it.name.as_str());
        };
        let is_needed = |id: &&MemberId| {
            world[**id].is_callable()
                && world[**id].modifiers.has(Modifiers::ABSTRACT)
                && world.signature(**id).problems.is_empty()
        };
        let mut needed = world[class].members.iter().filter(is_needed);
        needed.find(|id| world.implementation(ty, interface, **id).is_none()).map(|id| world[*id].name)
    }

    fn check_plain_member(&mut self, id: MemberId) {
        let (world, member) = (self.world, &self.world[id]);
        let (class, modifiers) = (&world[member.class], member.modifiers);
        let is_field = matches!(member.form, Form::Field { .. }) && !member.is_static();
        if is_field && class.kind != TypeKind::Interface {
            let signature = world.signature(id);
            self.contract.problems.extend_from_slice(&signature.problems);
            let what = || format!("field {}", member.name);
            self.contract.problems.extend(world.storage_problem(signature.result, member.site, what));
        }
        let is_open = modifiers.has(Modifiers::VIRTUAL | Modifiers::ABSTRACT);
        let fault = match (class.kind, member.form) {
            (_, Form::Accessor { .. }) => return,
            (TypeKind::Interface, _) if modifiers.has(Modifiers::EVENT) => return,
            (TypeKind::Interface, _) if !self.keeps_variance(id) => {
                "An `out` type parameter cannot be taken in, and an `in` one cannot be given out"
            }
            _ if modifiers.has(Modifiers::REQUIRED) => return self.unsupported(member.site, "`required`"),
            _ if class.is_record && member.name == "PrintMembers" => {
                return self.unsupported(member.site, "a record's own `PrintMembers`; override `ToString`");
            }
            (TypeKind::Interface, _) if is_field || member.is_constructor() => {
                "An interface has no fields or constructors"
            }
            (TypeKind::Interface, _) if member.is_static() && is_open => {
                return self.unsupported(member.site, "a static abstract member");
            }
            (TypeKind::Interface, _) => return,
            (TypeKind::Struct, _) if is_open || modifiers.has(Modifiers::PROTECTED) => {
                "A struct's member cannot be virtual, abstract or protected"
            }
            (TypeKind::Struct, Form::Field { is_backing: false, .. })
                if is_field && class.modifiers.has(Modifiers::READONLY) && !modifiers.has(Modifiers::READONLY) =>
            {
                "The fields of a readonly struct must be readonly"
            }
            _ if is_open && class.modifiers.has(Modifiers::SEALED) && !modifiers.has(Modifiers::OVERRIDE) => {
                "A sealed class has no new virtual members"
            }
            (_, Form::Method(method)) if modifiers.has(Modifiers::ABSTRACT) && method.body.is_some() => {
                "An abstract method has no body"
            }
            (_, Form::Method(method)) if member.is_constructor() => return self.check_constructor(id, method),
            (_, Form::Method(method)) if method.kind == MethodKind::Operator => return self.check_operator(id),
            _ => return,
        };
        self.report(&rules::DECLARATION, member.site, fault);
    }

    fn keeps_variance(&self, id: MemberId) -> bool {
        let (world, signature) = (self.world, self.world.signature(id));
        let inputs = signature
            .parameters
            .iter()
            .map(|it| (it.ty, if it.passing == Passing::Value { Passing::In } else { Passing::Ref }));
        let result = match world[id].form {
            Form::Property { getter: Some(_), setter: Some(_), .. } => Passing::Ref,
            Form::Property { getter: None, .. } => Passing::In,
            _ => Passing::Out,
        };
        world[id].is_static()
            || inputs.chain([(signature.result, result)]).all(|(ty, way)| self.can_go(world[id].class, ty, way))
    }

    /// `way` is `Ref` for both ways.
    fn can_go(&self, interface: ClassId, ty: Type, way: Passing) -> bool {
        let world = self.world;
        if let Some(parameter) = Type::of(ty.base).parameter().and_then(|index| world[interface].parameters.get(index))
        {
            return [Passing::Value, way].contains(&parameter.variance);
        }
        // The library's own interfaces and delegates leave out their `in` and `out`.
        let Some((class, arguments)) = world.generic(ty.base).filter(|(class, _)| !world[*class].is_builtin) else {
            return true;
        };
        arguments.into_iter().zip(&world[class].parameters).all(|(argument, parameter)| {
            let inner = match (parameter.variance, way) {
                (Passing::Out, _) => way,
                (Passing::In, Passing::In) => Passing::Out,
                (Passing::In, Passing::Out) => Passing::In,
                _ => Passing::Ref,
            };
            self.can_go(interface, argument, inner)
        })
    }

    fn check_constructor(&mut self, id: MemberId, method: &Method) {
        let (world, member) = (self.world, &self.world[id]);
        let (class, delegates) = (&world[member.class], method.chain.as_ref().is_some_and(|chain| !chain.is_base));
        let siblings = class.named(ApiMember::CONSTRUCTOR);
        let is_primary =
            |id: &MemberId| matches!(world[*id].form, Form::Method(it) if it.kind == MethodKind::PrimaryConstructor);
        let copies = matches!(&world.signature(id).parameters[..], [only] if only.ty == world.own_type(member.class));
        let mut chain = std::iter::successors(Some(id), |id| self.delegated_to(*id)).skip(1).take(siblings.len());
        let (rule, message) = if delegates && chain.any(|other| other == id) {
            (&rules::DECLARATION, "This constructor calls itself")
        } else if !delegates && !is_primary(&id) && !copies && siblings.iter().any(is_primary) {
            (&rules::DECLARATION, "In a record with parameters, a constructor needs `: this(...)`")
        } else if class.kind == TypeKind::Struct && !class.is_record && method.parameters.is_empty() {
            (&rules::NEWER_CSHARP, "In C# 9 a struct's constructor has parameters. Use a static method")
        } else {
            return;
        };
        self.report(rule, member.site, message);
    }

    /// The constructor that `: this(...)` calls.
    fn delegated_to(&self, id: MemberId) -> Option<MemberId> {
        use crate::bind::{Kind, Stmt};
        let Stmt::Block(steps) = &self.world.body(id).root else { return None };
        let Stmt::Expression(first) = steps.first()? else { return None };
        let Kind::Call(call) = &first.kind else { return None };
        if let Symbol::User(next) = call.target { Some(next).filter(|_| call.is_base) } else { None }
    }

    fn check_operator(&mut self, id: MemberId) {
        let (world, member) = (self.world, &self.world[id]);
        let (own, signature) = (world.own_type(member.class), world.signature(id));
        let is_conversion = matches!(member.name, "op_Implicit" | "op_Explicit");
        let mut types = signature.parameters.iter().map(|it| it.ty).chain(is_conversion.then_some(signature.result));
        let pair = PAIRED_OPERATORS.iter().filter(|pair| pair.contains(&member.name)).flatten();
        let fault = if !member.is_static() || !member.modifiers.has(Modifiers::PUBLIC) {
            "An operator must be public and static"
        } else if !types.any(|ty| ty == own || ty.is_error()) {
            "An operator must take its own type, or convert to it"
        } else if pair.into_iter().any(|name| world[member.class].named(name).is_empty()) {
            "This operator needs its opposite: `==` goes with `!=`, `<` with `>`, and `<=` with `>=`"
        } else {
            return;
        };
        self.report(&rules::DECLARATION, member.site, fault);
    }

    fn check_struct(&mut self, id: ClassId) {
        let (world, class) = (self.world, &self.world[id]);
        let (mut inside, mut next) = (vec![world.own_type(id)], 0);
        while let Some(&owner) = inside.get(next).filter(|_| next < MAX_SUPERTYPES) {
            for &field in world.declaration(owner).into_iter().flat_map(|class| world.slots(class)) {
                let ty = world.field_type(owner, field);
                if world.declaration(ty) == Some(id) {
                    return self.report(
                        &rules::DECLARATION,
                        class.site,
                        format!("The struct `{}` contains itself", class.name),
                    );
                }
                inside.extend(
                    (world.is_own_struct(ty) && !world.is_overgrown(ty) && !inside.contains(&ty)).then_some(ty),
                );
            }
            next += 1;
        }
        let initialized =
            world.slots(id).iter().find(|field| matches!(world[**field].form, Form::Field { value: Some(_), .. }));
        match initialized.map(|field| world[*field].site) {
            _ if class.is_record => {
                self.report(&rules::NEWER_CSHARP, class.site, "C# 9 has no `record struct`. Use a record, or a struct")
            }
            Some(site) if class.named(ApiMember::CONSTRUCTOR).is_empty() => {
                self.report(&rules::DECLARATION, site, "A struct whose fields have initialisers needs a constructor")
            }
            Some(site) => self.report(
                &rules::NEWER_CSHARP,
                site,
                "In C# 9 a struct's field has no initialiser. Set it in a constructor",
            ),
            None => {}
        }
    }
}
