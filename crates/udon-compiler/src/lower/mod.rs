//! Turns a behaviour that has no errors into the intermediate form.

mod blocks;
mod bridges;
mod calls;
mod choices;
mod closures;
mod delegates;
mod dispatch;
mod enums;
mod expressions;
mod externs;
mod fields;
mod functions;
mod grids;
mod intrinsics;
mod numbers;
mod object_members;
mod objects;
mod places;
mod statements;
mod type_tests;
mod variables;

use std::collections::VecDeque;

use foldhash::HashMap;

pub(crate) use fields::{PRESETS, STRUCTS};

use crate::behaviour::Contract;
use crate::bind::Constant;
use crate::diagnostic::Problem;
use crate::ir::{FunctionId, Module, Site, VariableId};
use crate::symbols::{ClassId, MemberId, Type, World};

/// What a call with no result gives. The binder lets nothing read it.
const NOTHING: VariableId = VariableId(u32::MAX);

struct Lowerer<'w, 'a> {
    world: &'w World<'a>,
    class: ClassId,
    with_tests: bool,
    module: Module,
    problems: Vec<Problem>,
    fields: HashMap<MemberId, VariableId>,
    constants: HashMap<(Constant, Type), VariableId>,
    /// Other variables that the module has once, by a description.
    singles: HashMap<String, VariableId>,
    externs: HashMap<String, externs::Known>,
    instances: HashMap<functions::Instance, FunctionId>,
    instance_counts: HashMap<(MemberId, Option<usize>), usize>,
    /// The functions that are called, and still have no code.
    pending: VecDeque<(FunctionId, functions::Instance)>,
    plain: objects::State,
    frame: blocks::Frame,
    /// The variables that hold the cells of captured locals, with those locals' types.
    cells: HashMap<VariableId, Type>,
    delegates: delegates::Delegates,
}

/// The module is whole only if no problem is an error.
pub(crate) fn lower(world: &World, contract: &Contract, with_tests: bool) -> (Module, Vec<Problem>) {
    let class = contract.class;
    let module = Module {
        name: world[class].full_name.clone(),
        sync_mode: contract.sync_mode,
        update_order: contract.update_order,
        network_calls: contract.network_calls.clone(),
        ..Module::default()
    };
    let (problems, fields, constants, singles, externs, instances, instance_counts, pending, frame) =
        Default::default();
    let mut lowerer = Lowerer {
        world,
        class,
        with_tests,
        module,
        problems,
        fields,
        constants,
        singles,
        externs,
        instances,
        instance_counts,
        pending,
        plain: objects::State::default(),
        frame,
        cells: HashMap::default(),
        delegates: Default::default(),
    };
    lowerer.plain.is_used = contract.uses_objects;
    lowerer.declare_identity();
    let late = lowerer.declare_fields(&contract.fields);
    contract
        .entries
        .iter()
        .filter(|entry| with_tests || entry.test.is_none())
        .for_each(|entry| lowerer.declare_entry(entry));
    contract.fields.iter().for_each(|field| lowerer.write_callback(field));
    lowerer.write_bridges();
    lowerer.write_initializer(&late);
    while let Some((id, instance)) = lowerer.pending.pop_front() {
        lowerer.write_function(id, &instance);
    }
    lowerer.write_delegates();
    if !lowerer.plain.classes.is_empty() {
        lowerer.drop_needless_null_checks();
        lowerer.problems.extend(crate::behaviour::judge_plain(world, class, &lowerer.plain.classes));
    }
    (lowerer.module, lowerer.problems)
}

impl Lowerer<'_, '_> {
    fn site(&self) -> Site {
        self.frame.site
    }

    /// With the type arguments of the function in hand.
    fn concrete(&self, ty: Type) -> Type {
        self.world.substitute(ty, &self.frame.type_arguments)
    }

    /// For what the binder should have refused.
    fn impossible(&mut self, ty: Type) -> VariableId {
        self.problems.push(Problem::new(&crate::rules::INTERNAL, self.site(), "The compiler has no code for this"));
        self.temporary(ty)
    }
}
