//! The names under which other programs call a behaviour's methods. They are UdonSharp's.

use foldhash::HashMap;
use scenewright_udon_api::Event;
use sha2::{Digest, Sha256};

use super::{ClassId, Form, MemberId, Type, World};
use crate::syntax::Passing;

#[derive(Default)]
pub(crate) struct Layout {
    pub entry: String,
    pub parameters: Vec<String>,
    pub result: Option<String>,
}

#[derive(Default)]
pub(super) struct Layouts {
    methods: HashMap<MemberId, Layout>,
    /// How often each name has been used, in this class and above it.
    counts: HashMap<String, u32>,
}

impl<'a> World<'a> {
    /// An override shares the layout of the method that it overrides.
    pub fn layout(&self, method: MemberId) -> Option<&Layout> {
        let owner = self.overrides(method).filter(|id| *id == method || !self.is_builtin(*id)).last()?;
        self.layouts(self[owner].class).methods.get(&owner)
    }

    fn layouts(&self, class: ClassId) -> &Layouts {
        self[class].layouts.get_or_init(|| {
            let base = self[class].parent.filter(|base| !self[*base].is_builtin);
            let mut layouts = Layouts {
                counts: base.map(|base| self.layouts(base).counts.clone()).unwrap_or_default(),
                ..Layouts::default()
            };
            for &id in &self[class].members {
                if self[id].is_callable() && self.overridden(id).is_none_or(|base| self.is_builtin(base)) {
                    let layout = self.lay_out(id, &mut layouts.counts);
                    layouts.methods.insert(id, layout);
                }
            }
            layouts
        })
    }

    fn lay_out(&self, id: MemberId, counts: &mut HashMap<String, u32>) -> Layout {
        let mut number = |name: String| {
            let numbered = format!("__{}_{name}", counts.get(&name).unwrap_or(&0));
            *counts.entry(name).or_default() += 1;
            numbered
        };
        let signature = self.signature(id);
        let (entry, parameters) = match self.event(id) {
            Some(event) => (event.entry_point.clone(), event.parameters.iter().map(|it| it.symbol.clone()).collect()),
            None => {
                let keeps_name = signature.parameters.is_empty() || self[id].attribute("NetworkCallable").is_some();
                let entry = if keeps_name { self[id].metadata_name() } else { number(self[id].metadata_name()) };
                (entry, signature.parameters.iter().map(|it| number(format!("{}__param", it.name))).collect())
            }
        };
        let result = (signature.result != Type::VOID).then(|| number(format!("{entry}__ret")));
        Layout { entry, parameters, result }
    }

    /// The event of this method's name, whatever the method's parameters.
    pub fn event_named_like(&self, id: MemberId) -> Option<&'a Event> {
        // These two are templates of Udon Graph's nodes.
        let is_template = self[id].name.starts_with("Custom_") || self[id].name == "OnVariableChange";
        self.api
            .event(self[id].name)
            .filter(|_| matches!(self[id].form, Form::Method(_)) && !self[id].is_static() && !is_template)
    }

    /// The event that this method handles. It may leave out all of the parameters.
    pub fn event(&self, id: MemberId) -> Option<&'a Event> {
        let event = self.event_named_like(id)?;
        let own = self.signature(id).parameters.iter().map(|it| (it.ty, it.passing));
        let wanted = event.parameters.iter().map(|it| (self.import(&it.ty, Type::ERROR), Passing::Value));
        (own.len() == 0 || own.eq(wanted)).then_some(event)
    }

    /// A field keeps its name, unless a base class has a field of that name too.
    pub fn field_symbol(&self, field: MemberId) -> String {
        let member = &self[field];
        let is_backing = |id: &MemberId| matches!(self[*id].form, Form::Field { is_backing: true, .. });
        // The field behind an automatic property is declared just before the property, which bears the name.
        let has_field = |id: &&MemberId| match self[**id].form {
            Form::Field { .. } => !is_backing(&field) && !self[**id].is_static(),
            Form::Property { .. } => {
                is_backing(&field) && id.0.checked_sub(1).is_some_and(|before| is_backing(&MemberId(before)))
            }
            _ => false,
        };
        match self.chain(member.class).skip(1).flat_map(|base| self[base].named(member.name)).filter(has_field).count()
        {
            0 => member.metadata_name(),
            earlier => format!("__{earlier}_{}", member.metadata_name()),
        }
    }

    /// The `__refl_typeid` of a behaviour.
    pub fn type_id(&self, class: ClassId) -> i64 {
        hash_of(&self[class].full_name)
    }

    /// What a behaviour's `__refl_typeids` has for a base class or an interface.
    pub fn type_id_of(&self, ty: Type) -> i64 {
        ty.class().map_or_else(|| hash_of(&self.runtime_name(ty)), |class| self.type_id(class))
    }

    /// The names under which a behaviour answers an interface's method, or a generic method with these arguments.
    /// They do not depend on the behaviour's class.
    pub fn bridge(&self, method: MemberId, type_arguments: &[Type]) -> Layout {
        let (member, signature) = (&self[method], self.signature(method));
        let class = &self[member.class];
        // With `in` or `out`, the caller may know the interface by other arguments than the behaviour does.
        let is_fixed = |index: &usize| class.parameters.get(*index).is_none_or(|it| it.variance == Passing::Value);
        let arguments =
            (0..type_arguments.len()).filter(is_fixed).map(|index| self.runtime_name(type_arguments[index]));
        let declared = signature.parameters.iter().map(|it| format!("{:?} {}", it.passing, self.runtime_name(it.ty)));
        let id = hash_of(&format!("{}({})", class.full_name, Vec::from_iter(arguments.chain(declared)).join(",")));
        let entry = format!("__{}_{}_{:08x}", class.name, member.metadata_name(), id as u32);
        let parameters = (0..signature.parameters.len()).map(|index| format!("{entry}_{index}__param")).collect();
        Layout { parameters, result: (signature.result != Type::VOID).then(|| format!("{entry}__ret")), entry }
    }
}

fn hash_of(name: &str) -> i64 {
    let hash = Sha256::digest(name.as_bytes());
    i64::from_le_bytes(std::array::from_fn(|index| hash[index]))
}
