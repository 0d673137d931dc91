//! What all the behaviours together do with generic and plain types. An object that one program makes can reach any
//! other, which must then have code for it. Only a program that needs to know asks.

use foldhash::{HashMap, HashSet};

use super::{ClassId, MemberId, Type, World};
use crate::limits::{MAX_ARRAY_RANK, MAX_INSTANCES, MAX_TYPE_SIZE};
use crate::syntax::Modifiers;

#[derive(Default)]
pub(crate) struct Reached {
    /// The classes that are made with `new`, and the structs that are boxed.
    pub made: Vec<Type>,
    /// Those of them that can be held as an `object` or an interface.
    pub boxed: Vec<Type>,
    /// The generic methods that are called on some object other than `this`, with all their type arguments.
    pub generic_calls: Vec<(MemberId, Vec<Type>)>,
}

struct Search<'w, 'a> {
    world: &'w World<'a>,
    pending: Vec<(MemberId, Vec<Type>)>,
    seen: HashSet<(MemberId, Vec<Type>)>,
    counts: HashMap<MemberId, usize>,
    /// Behaviours too.
    types: Vec<Type>,
    known_types: HashSet<Type>,
    boxed: HashSet<Type>,
    /// Calls of generic methods that may run an override: the name, and the method's own type arguments.
    open_calls: Vec<(&'a str, Vec<Type>)>,
    generic_calls: Vec<(MemberId, Vec<Type>)>,
}

impl World<'_> {
    pub fn reached(&self) -> &Reached {
        self.reached.get_or_init(|| {
            let (pending, seen, counts, types, known_types, boxed, open_calls, generic_calls) = Default::default();
            let mut search =
                Search { world: self, pending, seen, counts, types, known_types, boxed, open_calls, generic_calls };
            self.concrete_behaviours().for_each(|ty| search.add_type(ty));
            while let Some((member, arguments)) = search.pending.pop() {
                search.visit(member, &arguments);
            }
            let made = Vec::from_iter(search.types.into_iter().filter(|ty| self.is_plain(*ty)));
            let is_boxed = |ty: &Type| self.supertypes(*ty).iter().any(|above| search.boxed.contains(above));
            Reached {
                boxed: made.iter().copied().filter(is_boxed).collect(),
                made,
                generic_calls: search.generic_calls,
            }
        })
    }

    pub fn concrete_behaviours(&self) -> impl Iterator<Item = Type> {
        let is_concrete = |id: &ClassId| self[*id].parameters.is_empty() && !self.is_abstract(*id);
        self.class_ids().filter(|id| self[*id].is_behaviour).filter(is_concrete).map(|id| self.own_type(id))
    }

    pub fn is_abstract(&self, class: ClassId) -> bool {
        self[class].modifiers.has(Modifiers::ABSTRACT)
    }

    /// Whether a type argument has grown past what any sound program needs.
    pub fn is_overgrown(&self, ty: Type) -> bool {
        ty.rank > MAX_ARRAY_RANK || self.size(ty) > MAX_TYPE_SIZE
    }
}

impl Search<'_, '_> {
    fn add(&mut self, member: MemberId, arguments: Vec<Type>) -> bool {
        let count = self.counts.entry(member).or_default();
        let is_new = *count <= MAX_INSTANCES
            && !arguments.iter().any(|ty| self.world.is_overgrown(*ty))
            && self.seen.insert((member, arguments.clone()));
        *count += usize::from(is_new);
        self.pending.extend(is_new.then_some((member, arguments)));
        is_new
    }

    /// Whatever an override or an interface can lead to counts as called, and in a behaviour everything does.
    fn add_type(&mut self, ty: Type) {
        let world = self.world;
        if world.declaration(ty).is_none() || world.is_overgrown(ty) || !self.known_types.insert(ty) {
            return;
        }
        self.types.push(ty);
        let has_interfaces = world.supertypes(ty).into_iter().any(|above| world.is_interface(above));
        for (class, owner) in world.ancestors(ty).filter(|(class, _)| *class != world.behaviour) {
            for &id in world[class].members.iter().filter(|id| world[**id].type_parameters().is_empty()) {
                let member = &world[id];
                // `new T()` names no constructor.
                let is_open = member.is_virtual()
                    || if member.is_constructor() { world.signature(id).parameters.is_empty() } else { has_interfaces };
                if !member.is_static() && (world[class].is_behaviour || member.is_callable() && is_open) {
                    self.add(id, world.arguments(owner));
                }
            }
        }
        self.open_calls.clone().iter().for_each(|(name, arguments)| self.add_overrides(ty, name, arguments));
    }

    fn add_overrides(&mut self, ty: Type, name: &str, own: &[Type]) {
        let world = self.world;
        for (class, owner) in world.ancestors(ty) {
            let is_like = |id: &&MemberId| world[**id].name == name && world[**id].type_parameters().len() == own.len();
            for &id in world[class].members.iter().filter(is_like) {
                self.add(id, [&world.arguments(owner), own].concat());
            }
        }
    }

    fn visit(&mut self, id: MemberId, arguments: &[Type]) {
        let world = self.world;
        let (uses, closed) = (&world.body(id).uses, |ty: &Type| world.substitute(*ty, arguments));
        uses.made.iter().map(closed).for_each(|ty| self.add_type(ty));
        self.boxed.extend(uses.boxed.iter().map(closed));
        for call in &uses.calls {
            let (member, arguments) = (&world[call.member], Vec::from_iter(call.type_arguments.iter().map(closed)));
            let own = arguments.get(world[member.class].parameters.len()..).unwrap_or_default().to_vec();
            let is_new = self.add(call.member, arguments.clone());
            if own.is_empty() || !is_new && !self.seen.contains(&(call.member, arguments.clone())) {
                continue;
            }
            if is_new && member.is_virtual() {
                self.types.clone().into_iter().for_each(|ty| self.add_overrides(ty, member.name, &own));
                self.open_calls.push((member.name, own));
            }
            let generic_call = (call.member, arguments);
            if call.is_remote && !world[member.class].is_plain && !self.generic_calls.contains(&generic_call) {
                self.generic_calls.push(generic_call);
            }
        }
    }
}
