//! Entry points: public methods, events, network calls and tests.

use foldhash::HashMap;
use scenewright_udon_asm::{CostLimit, NetworkParameter};

use super::Judge;
use crate::ir::{NetworkCall, TestLimits};
use crate::rules;
use crate::symbols::{Form, Layout, MemberId, Parameter, Type};
use crate::syntax::{Modifiers, Passing};

const MAX_NETWORK_PARAMETERS: usize = 8;
const DEFAULT_EVENTS_PER_SECOND: i128 = 5;

pub(crate) struct Entry {
    pub method: MemberId,
    pub is_frame_event: bool,
    pub test: Option<TestLimits>,
}

impl<'a> Judge<'_, 'a> {
    pub(super) fn collect_entries(&mut self) {
        let (world, mut positions) = (self.world, HashMap::<&str, usize>::default());
        for id in self.members.clone() {
            let Some(layout) = world.layout(id).filter(|_| world[id].is_callable()) else { continue };
            let (member, test) = (&world[id], self.test(id));
            self.check_event(id);
            let is_network_call = self.network_call(id, layout);
            let is_called =
                member.modifiers.has(Modifiers::PUBLIC | Modifiers::INTERNAL) || self.remote.contains(&world.root(id));
            let can_enter = !member.is_static()
                && member.type_parameters().is_empty()
                && world.dispatch(self.contract.class, id) == id;
            if !can_enter || !(is_called || is_network_call || test.is_some() || world.event(id).is_some()) {
                continue;
            }
            let is_frame_event = !is_called && matches!(member.name, "Start" | "Update" | "LateUpdate" | "FixedUpdate");
            let entry = Entry { method: id, is_frame_event, test };
            let Some(&position) = positions.get(layout.entry.as_str()) else {
                positions.insert(&layout.entry, self.contract.entries.len());
                self.contract.entries.push(entry);
                continue;
            };
            let earlier = std::mem::replace(&mut self.contract.entries[position], entry).method;
            // As in Unity, a message goes to the lowest class that declares it.
            let is_replaced =
                world[earlier].class != member.class && world[earlier].is_private() && !self.remote.contains(&earlier);
            if world[earlier].class != member.class && world.clashes(id, earlier) && world[earlier].name == member.name
            {
                if !is_replaced {
                    self.unsupported(member.site, "a method that hides a base class's entry point");
                }
            } else if world[earlier].name != member.name || !world.clashes(id, earlier) {
                self.report(
                    &rules::DUPLICATE,
                    member.site,
                    format!("Two methods would have the entry point `{}`", layout.entry),
                );
            }
        }
    }

    fn check_event(&mut self, id: MemberId) {
        let world = self.world;
        let (member, signature) = (&world[id], world.signature(id));
        let Some(event) = world.event_named_like(id).filter(|_| signature.problems.is_empty()) else { return };
        let result = world.import(&event.result, Type::ERROR);
        // Beside a proper handler, it is just an overload.
        let is_overload = || {
            world
                .chain(member.class)
                .flat_map(|class| world[class].named(member.name))
                .any(|it| !world.is_builtin(*it) && world.event(*it).is_some())
        };
        if world.event(id).map_or_else(|| !is_overload(), |_| result != Type::VOID && signature.result != result) {
            let types: Vec<String> = event.parameters.iter().map(|it| world.api.display(&it.ty)).collect();
            let message = format!("The event is `{} {}({})`", world.display(result, &[]), event.name, types.join(", "));
            self.report(&rules::EVENT, member.site, message);
        }
    }

    fn network_call(&mut self, id: MemberId, layout: &Layout) -> bool {
        let world = self.world;
        let (member, signature) = (&world[id], world.signature(id));
        let Some(attribute) = member.attribute("NetworkCallable") else { return false };
        let rate = self
            .only_argument(member.context(), attribute, Type::INT)
            .and_then(|it| it.integer())
            .unwrap_or(DEFAULT_EVENTS_PER_SECOND);
        let arguments = world.arguments_in(world.own_type(self.contract.class), member.class);
        let closed = |it: &Parameter<'a>| Parameter { ty: world.substitute(it.ty, &arguments), ..*it };
        let parameters = &Vec::from_iter(signature.parameters.iter().map(closed));
        let faults = [
            (
                !member.modifiers.has(Modifiers::PUBLIC) || !matches!(member.form, Form::Method(_)),
                "is not a public method",
            ),
            (
                member.is_static() || member.is_virtual() || !member.type_parameters().is_empty(),
                "is static, virtual or generic",
            ),
            (signature.result != Type::VOID, "gives a result"),
            (world[member.class].named(member.name).len() > 1, "is overloaded"),
            (layout.entry.starts_with('_'), "is an event, or starts with `_`"),
            (parameters.len() > MAX_NETWORK_PARAMETERS, "has more than 8 parameters"),
            (
                parameters.iter().any(|it| it.passing != Passing::Value || it.is_params || it.is_optional),
                "has a `ref`, `out`, `params` or optional parameter",
            ),
            (parameters.iter().any(|it| !self.can_sync(it.ty)), "has a parameter whose type cannot be synced"),
            (self.contract.sync_mode == crate::ir::SyncMode::None, "is in a behaviour whose sync mode is None"),
            (!(1..=100).contains(&rate), "has a rate outside 1 to 100 events a second"),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|(applies, _)| *applies) {
            self.report(
                &rules::NETWORK_CALL,
                member.site,
                format!("`{}` is `[NetworkCallable]`, but {fault}", member.name),
            );
            return false;
        }
        let stored = |ty| world.udon_type(ty).unwrap_or_default().to_owned();
        let parameters = layout
            .parameters
            .iter()
            .zip(parameters)
            .map(|(symbol, it)| NetworkParameter { symbol: symbol.clone(), ty: stored(it.ty) });
        let call = NetworkCall {
            entry: layout.entry.clone(),
            max_events_per_second: rate as i32,
            parameters: parameters.collect(),
        };
        self.contract.network_calls.push(call);
        true
    }

    fn test(&mut self, id: MemberId) -> Option<TestLimits> {
        let (member, signature) = (&self.world[id], self.world.signature(id));
        let attribute = member.test_attribute()?;
        if member.is_static()
            || !signature.parameters.is_empty()
            || signature.result != Type::VOID
            || !member.type_parameters().is_empty()
        {
            self.report(
                &rules::TEST,
                member.site,
                format!("The test `{}` is static or generic, or has parameters or a result", member.name),
            );
        }
        let mut number = |attribute, place| {
            let value = self.argument(member.context(), attribute?, place, Type::LONG)?.integer()?;
            u64::try_from(value)
                .inspect_err(|_| self.report(&rules::TEST, member.site, "A test's limit cannot be negative"))
                .ok()
        };
        let budget = member.attribute("CostLimit");
        let cost = CostLimit { steps: number(budget, (0, "steps")), externs: number(budget, (1, "externs")) };
        let max_steps = number(Some(attribute), (0, "maxSteps"));
        // A budget that is misspelt would never be passed.
        if budget.is_some_and(|it| it.arguments.len() > [cost.steps, cost.externs].iter().flatten().count()) {
            self.report(&rules::TEST, member.site, "`[CostLimit]` takes the constants `steps` and `externs`");
        }
        Some(TestLimits { max_steps, cost })
    }
}
