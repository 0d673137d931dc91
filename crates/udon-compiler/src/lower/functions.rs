//! Makes a function of each method that the entry points reach.

use super::Lowerer;
use super::blocks::Frame;
use crate::behaviour::Entry;
use crate::bind::Local;
use crate::diagnostic::Problem;
use crate::ir::{Exit, Function, FunctionId, FunctionKind, Parameter, Site, Value, VariableId, VariableKind};
use crate::limits::MAX_INSTANCES;
use crate::rules;
use crate::symbols::{MemberId, Type};
use crate::syntax::Passing;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub method: MemberId,
    pub type_arguments: Vec<Type>,
    /// The parameters, by index, that are no variables of their own.
    pub aliases: Vec<(usize, Alias)>,
    /// For one of the method's lambdas or local functions.
    pub nested: Option<usize>,
}

impl Instance {
    pub fn of(method: MemberId, type_arguments: Vec<Type>) -> Self {
        Self { method, type_arguments, aliases: Vec::new(), nested: None }
    }

    /// The locals that are its parameters, and its result.
    pub fn shape(&self, world: &crate::symbols::World) -> (std::ops::Range<usize>, Type) {
        let Some(head) = self.nested.map(|index| &world.body(self.method).functions[index].head) else {
            return (0..world.signature(self.method).parameters.len(), world.signature(self.method).result);
        };
        (head.first_local..head.first_local + head.parameters.len(), head.result)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Alias {
    Field(VariableId),
    Parameter(usize),
}

impl Lowerer<'_, '_> {
    pub(super) fn declare_entry(&mut self, entry: &Entry) {
        let instance = Instance::of(entry.method, self.arguments_for(entry.method));
        let Some(id) = self.function(instance) else { return };
        let function = &mut self.module.functions[id.0 as usize];
        function.entry = self.world.layout(entry.method).map(|layout| layout.entry.clone());
        (function.is_frame_event, function.test) = (entry.is_frame_event, entry.test);
    }

    /// The type arguments of the behaviour's base that declares this member.
    pub(super) fn arguments_for(&self, member: MemberId) -> Vec<Type> {
        self.world.arguments_in(self.world.own_type(self.class), self.world[member].class)
    }

    pub(super) fn refuse_growth(&mut self, name: &str) {
        let message = format!("`{name}` needs more than {MAX_INSTANCES} copies, or types that never stop growing");
        let is_first = self.problems.iter().all(|problem| problem.rule != &rules::TOO_LARGE);
        self.problems.extend(is_first.then(|| Problem::new(&rules::TOO_LARGE, self.frame.site, message)));
        // Each copy that waits could ask for several more.
        self.pending.clear();
    }

    pub(super) fn function(&mut self, instance: Instance) -> Option<FunctionId> {
        if let Some(known) = self.instances.get(&instance) {
            return Some(*known);
        }
        let (member, count) =
            (&self.world[instance.method], self.instance_counts.entry((instance.method, instance.nested)).or_default());
        *count += 1;
        if *count > MAX_INSTANCES || instance.type_arguments.iter().any(|ty| self.world.is_overgrown(*ty)) {
            self.refuse_growth(member.name);
            return None;
        }
        if self.takes_this(instance.method) {
            self.note_class(self.world.own_type(member.class));
        }
        let (kind, site) = if self.world.is_builtin(instance.method) {
            (FunctionKind::Library, self.site())
        } else {
            (FunctionKind::Method, member.site)
        };
        let id = FunctionId(self.module.functions.len() as u32);
        let class = self.world[member.class].name.to_owned();
        let (name, site) = match instance.nested.map(|index| &self.world.body(instance.method).functions[index].head) {
            Some(head) if kind == FunctionKind::Method => {
                (format!("{}.{}", member.metadata_name(), head.name), Site { span: head.span, ..site })
            }
            _ => (member.metadata_name(), site),
        };
        self.module.functions.push(Function { kind, name, class, site, ..Function::default() });
        self.instances.insert(instance.clone(), id);
        self.pending.push_back((id, instance));
        Some(id)
    }

    pub(super) fn write_function(&mut self, id: FunctionId, instance: &Instance) {
        let world = self.world;
        let mut function = std::mem::take(&mut self.module.functions[id.0 as usize]);
        let (body, (parameters, result)) = (world.body(instance.method), instance.shape(world));
        let layout = world.layout(instance.method).filter(|_| function.entry.is_some());
        self.frame = Frame::new(function.site);
        (self.frame.is_library, self.frame.type_arguments) =
            (function.kind == FunctionKind::Library, instance.type_arguments.clone());
        // The library has errors when the database lacks something that it needs. And nothing has judged an override
        // that only a virtual call reaches.
        if self.frame.is_library {
            let errors = body.problems.iter().filter(|problem| problem.is_error());
            self.problems.extend(errors.map(|problem| Problem { site: function.site, ..problem.clone() }));
        } else if !world[world[instance.method].class].is_behaviour {
            self.problems.extend_from_slice(&body.problems);
        }

        for (id, local) in body.locals.iter().enumerate() {
            let index = id.wrapping_sub(parameters.start);
            let variable = match local.passing {
                _ if local.owner != instance.nested => super::NOTHING,
                Some(_) if instance.aliases.iter().any(|alias| alias.0 == index) => super::NOTHING,
                Some(passing) => {
                    let name =
                        layout.and_then(|layout| layout.parameters.get(index)).map_or(local.name, String::as_str);
                    let variable = self.local(VariableKind::Parameter, name, local);
                    let passing = match passing {
                        Passing::In => Passing::Value,
                        // An `in` parameter may read it before it is written.
                        _ if instance.aliases.iter().any(|alias| alias.1 == Alias::Parameter(index)) => Passing::Ref,
                        other => other,
                    };
                    function.parameters.push(Parameter { variable, passing });
                    variable
                }
                None => {
                    let variable = self.cell_or_local(VariableKind::Local, local);
                    function.locals.extend((!local.name.is_empty()).then_some(variable));
                    variable
                }
            };
            self.frame.locals.push(variable);
        }
        let mut positions = Vec::from_iter(parameters.clone());
        if let Some(index) = instance.nested {
            function.parameters.extend(self.declare_captures(body, index, instance));
            positions.extend(&body.functions[index].head.captures);
        }
        // Its object comes after all of those.
        if instance.aliases.iter().all(|alias| alias.0 != positions.len()) {
            function.parameters.extend(self.declare_this(body, instance));
        }
        for &(index, alias) in &instance.aliases {
            let variable = match alias {
                Alias::Field(variable) => Some(variable),
                Alias::Parameter(other) => {
                    positions.get(other).map(|local| self.frame.locals[*local]).or(self.frame.this)
                }
            };
            match positions.get(index) {
                Some(&local) => self.frame.locals[local] = variable.unwrap_or(super::NOTHING),
                None => self.frame.this = variable,
            }
        }
        self.box_parameters(body, parameters);
        function.loops = if instance.nested.is_none() { body.loops } else { 0 };

        let result = self.concrete(result);
        if result != Type::VOID {
            let name = layout.and_then(|layout| layout.result.as_deref()).unwrap_or_default();
            function.result = Some(self.variable(VariableKind::Result, name, self.stored(result), Value::Null));
            if layout.is_some()
                && world
                    .event(instance.method)
                    .is_some_and(|event| world.import(&event.result, Type::ERROR) != Type::VOID)
            {
                let make =
                    |it: &mut Self| it.variable(VariableKind::Shared, "__returnValue", "SystemObject", Value::Null);
                self.frame.answer = Some(self.single("answer".to_owned(), make));
            }
        }
        self.frame.local_types = body.locals.iter().map(|local| local.ty).collect();
        self.prepare_structs(instance, &function, body);
        if !body.problems.iter().any(Problem::is_error) {
            self.statement(instance.nested.map_or(&body.root, |index| &body.functions[index].root));
        }
        let fallback = (result != Type::VOID && self.frame.is_reachable()).then(|| self.zero(result));
        self.module.functions[id.0 as usize] = self.finish(function, fallback);
    }

    pub(super) fn local(&mut self, kind: VariableKind, name: &str, local: &Local) -> VariableId {
        let ty = self.concrete(local.ty);
        if ty != local.ty && (ty.rank == 0 || !self.frame.is_library && !name.is_empty()) {
            let site = if self.frame.is_library { self.site() } else { Site { span: local.span, ..self.site() } };
            self.problems.extend(self.world.storage_problem(ty, site, || format!("variable {}", local.name)));
        }
        self.variable(kind, name, self.stored(ty), Value::Null)
    }

    /// Ends the code in hand, and gives it to the function.
    pub(super) fn finish(&mut self, function: Function, result: Option<VariableId>) -> Function {
        self.exit(Exit::Return(result));
        Function { blocks: std::mem::take(&mut self.frame).into_blocks(), ..function }
    }
}
