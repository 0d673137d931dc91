//! Follows the stack through the code, to find methods and to turn pushes into statements.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use scenewright_udon_api::Api;
use scenewright_udon_asm::Instruction::{Annotation, Copy, Extern, Jump, JumpIfFalse, JumpIndirect, Nop, Pop, Push};
use scenewright_udon_asm::{Instruction, LAST_CALL, Program, Value};

use crate::callee;
use crate::ir::{Block, Callee, Exit, Expr, Method, Slot, Statement};
use crate::report::{Warning, WarningKind};

const MAX_STACK: usize = 256;

/// What is on the stack above the method's own return address.
#[derive(Clone, Default, PartialEq)]
struct Stack {
    slots: Vec<Slot>,
    /// Paths disagreed on what lies under `slots`.
    has_junk: bool,
}

pub(crate) struct Lifter<'a> {
    program: &'a Program,
    api: &'a Api,
    /// One more than there are instructions: the last is the end of the code.
    pub addresses: Vec<u32>,
    leaders: HashSet<u32>,
    /// Whether methods return through an address on the stack.
    has_returns: bool,
    copied_to: HashSet<Slot>,
    known: HashMap<Slot, Option<Rc<Callee>>>,
    /// Instructions that may still be read. Methods can share code, and each gets its own copy.
    budget: usize,
    pub covered: Vec<bool>,
    pub calls: HashSet<u32>,
    pub warnings: BTreeSet<Warning>,
}

impl<'a> Lifter<'a> {
    pub fn new(program: &'a Program, api: &'a Api) -> Self {
        let addresses = program.instructions().map(|(address, _)| address).chain([program.code_size()]).collect();
        let jumps =
            program.code.iter().filter_map(|each| if let Jump(to) | JumpIfFalse(to) = each { Some(*to) } else { None });
        let tables = program.heap.iter().flat_map(|symbol| jump_table(&symbol.value).unwrap_or_default());
        let copies =
            program.code.windows(2).filter_map(|pair| if let [Push(slot), Copy] = pair { Some(*slot) } else { None });
        Self {
            program,
            api,
            addresses,
            leaders: jumps.chain(tables).collect(),
            has_returns: program.code.windows(3).any(is_return),
            copied_to: copies.collect(),
            known: HashMap::new(),
            budget: 16 * program.code.len() + 4096,
            covered: vec![false; program.code.len()],
            calls: HashSet::new(),
            warnings: BTreeSet::new(),
        }
    }

    /// By address.
    pub fn methods(&mut self) -> Vec<Method> {
        let mut methods = BTreeMap::<u32, Method>::new();
        for (index, label) in self.program.labels.iter().enumerate() {
            if label.exported || self.body_after(label.address).is_some() {
                self.add(&mut methods, label.address, Some(index));
            }
        }
        // Methods that nothing calls.
        for at in 1..self.program.code.len() {
            let address = self.addresses[at];
            let body = self.body_after(address).and_then(|body| self.index(body));
            if matches!(self.program.code[at - 1], JumpIndirect(_))
                && body.is_some_and(|body| self.covered.get(body) == Some(&false))
            {
                self.add(&mut methods, address, None);
            }
        }
        methods.into_values().collect()
    }

    fn add(&mut self, methods: &mut BTreeMap<u32, Method>, entry: u32, label: Option<usize>) {
        let body = self.body_after(entry).filter(|body| methods.contains_key(body) || self.blocks(*body).is_some());
        let mut pending = vec![(body.unwrap_or(entry), label, false)];
        while let Some((address, label, is_called)) = pending.pop() {
            let method = methods.entry(address).or_insert_with(|| {
                let method = Method { address, blocks: self.blocks(address).unwrap_or_default(), ..Method::default() };
                pending.extend(method.callees().into_iter().map(|callee| (callee, None, true)));
                method
            });
            method.labels.extend(label);
            method.is_called |= is_called;
        }
    }

    fn index(&self, address: u32) -> Option<usize> {
        self.addresses.binary_search(&address).ok()
    }

    /// The address that a slot always holds: `Some(None)` if the text has lost it.
    fn fixed_address(&self, slot: Slot) -> Option<Option<u32>> {
        let symbol = self.program.heap.get(slot as usize)?;
        let is_fixed = symbol.ty == "SystemUInt32" && !symbol.exported && !self.copied_to.contains(&slot);
        is_fixed.then_some(if let Value::UInt32(address) = symbol.value { Some(address) } else { None })
    }

    /// Whether a method takes an argument from the stack here, just after it has marked itself as running.
    fn follows_guard(&self, at: usize) -> bool {
        let is_flag =
            |slot: Slot| self.program.heap.get(slot as usize).is_some_and(|it| it.name.starts_with("__gintnl_busy_"));
        let code = &self.program.code;
        at >= 2
            && matches!(code[at - 2..], [Push(flag), Copy, Push(_), Copy, ..] if is_flag(flag))
            && !is_return(&code[at..code.len().min(at + 3)])
    }

    /// For a guard against re-entry that starts here: where its method takes its arguments.
    fn guard_end(&self, at: usize) -> Option<usize> {
        let [Push(_), JumpIfFalse(entered), ..] = self.program.code[at..] else { return None };
        Some(self.index(entered)? + 3).filter(|end| *end < self.program.code.len() && self.follows_guard(*end))
    }

    fn is_last_call(&self, slot: Slot) -> bool {
        self.fixed_address(slot).is_some() && self.program.heap[slot as usize].name.starts_with(LAST_CALL)
    }

    /// Skips the start of a method, where it sets the return address for a caller from outside.
    fn body_after(&self, entry: u32) -> Option<u32> {
        let at = self.index(entry).filter(|_| self.has_returns)?;
        let [Push(slot), rest @ ..] = &self.program.code[at..] else { return None };
        let end = self.addresses[self.program.code.len()];
        self.fixed_address(*slot)
            .filter(|address| address.is_none_or(|address| address >= end) && !self.is_last_call(*slot))?;
        let is_stored = !rest.first_chunk::<3>().is_some_and(|next| is_return(next))
            && matches!(rest, [Push(to), Copy, ..] if self.program.heap.get(*to as usize).is_some_and(|to| to.name.contains("intnl_returnTarget")));
        Some(self.addresses[at + if is_stored { 3 } else { 1 }])
    }

    fn is_call(&self, stack: &Stack, at: usize, target: u32) -> bool {
        match stack.slots.last().and_then(|top| self.fixed_address(*top)).filter(|_| self.has_returns) {
            Some(Some(address)) => address == self.addresses[at + 1],
            Some(None) => self.index(target).is_some_and(|body| {
                let starts =
                    |back| body.checked_sub(back).is_some_and(|at| self.body_after(self.addresses[at]) == Some(target));
                body == 0
                    || starts(1)
                    || starts(3)
                    || self.program.code[..body].last_chunk::<3>().is_some_and(|last| is_return(last))
            }),
            None => false,
        }
    }

    fn blocks(&mut self, start: u32) -> Option<Vec<Block>> {
        let end = self.addresses[self.program.code.len()];
        let start = start.min(end);
        let (mut stacks, mut pending) = (HashMap::from([(start, Stack::default())]), BTreeSet::from([start]));
        let (mut found, mut read) = (BTreeMap::new(), Vec::new());
        while let Some(address) = pending.pop_first() {
            let mut stack = stacks[&address].clone();
            let mut block = self.block(address, &mut stack, &mut read)?;
            block.exit.retarget(&|target| target.min(end as usize));
            for target in block.exit.targets().into_iter().map(|target| target as u32) {
                let merged = stacks.get(&target).map_or_else(|| stack.clone(), |earlier| merge(earlier, &stack));
                if stacks.insert(target, merged.clone()) != Some(merged) {
                    pending.insert(target);
                }
            }
            found.insert(address, block);
        }
        read.into_iter().for_each(|at| self.covered[at] = true);
        let mut blocks = vec![Block { address: start, statements: Vec::new(), exit: Exit::Jump(start as usize) }];
        let addresses: Vec<usize> = found.keys().map(|address| *address as usize).collect();
        blocks.extend(found.into_values());
        blocks
            .iter_mut()
            .for_each(|block| block.exit.retarget(&|address| 1 + addresses.partition_point(|each| *each < address)));
        Some(blocks)
    }

    /// Its exit names addresses.
    fn block(&mut self, address: u32, stack: &mut Stack, read: &mut Vec<usize>) -> Option<Block> {
        let (code, mut statements, mut at) = (&self.program.code, Vec::<Statement>::new(), self.index(address)?);
        let exit = loop {
            let Some(instruction) = code.get(at) else { break Exit::End };
            self.budget = self.budget.checked_sub(1)?;
            read.push(at);
            let next = self.addresses[at + 1];
            match *instruction {
                _ if is_return(&code[at..code.len().min(at + 3)]) && *stack == Stack::default() => {
                    read.extend([at + 1, at + 2]);
                    break Exit::Return(None);
                }
                _ if stack.slots.is_empty() && self.follows_guard(at) => break Exit::Return(None),
                Nop | Annotation(_) => {}
                Push(slot) if (slot as usize) < self.program.heap.len() && stack.slots.len() < MAX_STACK => {
                    stack.slots.push(slot)
                }
                Push(_) => return None,
                Pop => drop(stack.slots.pop()?),
                Copy => statements
                    .push(Statement { target: Some(stack.slots.pop()?), value: Expr::Slot(stack.slots.pop()?) }),
                Extern(slot) => statements.push(self.call(slot, self.addresses[at], &mut stack.slots)?),
                Jump(target) if stack.slots.first().is_some_and(|slot| self.is_last_call(*slot)) => {
                    let body = self.land(target, stack, 1, &mut statements, read).unwrap_or(target);
                    stack.slots.clear();
                    self.calls.insert(self.addresses[at]);
                    statements.push(Statement { target: None, value: Expr::Invoke(body, Vec::new()) });
                    break Exit::End;
                }
                Jump(target) if self.is_call(stack, at, target) => {
                    stack.slots.pop();
                    self.calls.insert(self.addresses[at]);
                    statements.push(Statement { target: None, value: Expr::Invoke(target, Vec::new()) });
                }
                Jump(target) => {
                    let is_back =
                        |slot: &Slot| self.fixed_address(*slot).is_some_and(|it| it.is_none_or(|it| it == next));
                    let Some(base) = stack.slots.iter().rposition(is_back) else {
                        break Exit::Jump(self.land(target, stack, 0, &mut statements, read).unwrap_or(target) as usize);
                    };
                    let Some(body) = self.land(target, stack, base + 1, &mut statements, read) else {
                        break Exit::Jump(target as usize);
                    };
                    stack.slots.pop();
                    self.calls.insert(self.addresses[at]);
                    statements.push(Statement { target: None, value: Expr::Invoke(body, Vec::new()) });
                }
                JumpIfFalse(target) => {
                    break Exit::Branch(Expr::Slot(stack.slots.pop()?), next as usize, target as usize);
                }
                JumpIndirect(slot) => {
                    let last = statements.last().filter(|last| last.target == Some(slot))?;
                    let Expr::Extern(callee, operands) = &last.value else { return None };
                    let ([Expr::Slot(table), index], "Get") = (&operands[..], callee.parts().name) else { return None };
                    let targets = jump_table(&self.program.heap[*table as usize].value)
                        .filter(|_| !self.copied_to.contains(table))?;
                    let exit = Exit::Switch(
                        index.clone(),
                        targets.into_iter().map(|to| to as usize).enumerate().collect(),
                        None,
                    );
                    statements.pop();
                    break exit;
                }
            }
            at += 1;
            if self.leaders.contains(&next) {
                break Exit::Jump(self.land(next, stack, 0, &mut statements, read).unwrap_or(next) as usize);
            }
        };
        Some(Block { address, statements, exit })
    }

    /// Several paths may share copies, and each push its own operands for them. If the code at `address` so takes all
    /// of the stack above `floor`, this makes those copies and gives the address that follows.
    fn land(
        &self,
        address: u32,
        stack: &mut Stack,
        floor: usize,
        statements: &mut Vec<Statement>,
        read: &mut Vec<usize>,
    ) -> Option<u32> {
        let mut slots = stack.slots.get(floor..).filter(|slots| !slots.is_empty())?.to_vec();
        let (code, mut at, mut copies, mut seen) = (&self.program.code, self.index(address)?, Vec::new(), Vec::new());
        loop {
            let next = match *code.get(at).filter(|_| seen.len() < MAX_STACK).unwrap_or(&Nop) {
                Jump(target) if self.index(target).is_some() => self.index(target)?,
                _ if slots.is_empty() => break,
                // Arguments can wait while a guard runs, which is then shown as a method of its own.
                Push(_) if floor > 0 && self.guard_end(at).is_some() => {
                    copies.push(Statement { target: None, value: Expr::Invoke(self.addresses[at], Vec::new()) });
                    self.guard_end(at)?
                }
                Push(slot)
                    if (slot as usize) < self.program.heap.len() && !is_return(&code[at..code.len().min(at + 3)]) =>
                {
                    slots.push(slot);
                    at + 1
                }
                Copy => {
                    copies.push(Statement { target: Some(slots.pop()?), value: Expr::Slot(slots.pop()?) });
                    at + 1
                }
                _ => return None,
            };
            seen.push(std::mem::replace(&mut at, next));
        }
        stack.slots.truncate(floor);
        statements.append(&mut copies);
        read.append(&mut seen);
        Some(self.addresses[at])
    }

    fn call(&mut self, slot: Slot, address: u32, stack: &mut Vec<Slot>) -> Option<Statement> {
        let (api, heap, signature) = (self.api, &self.program.heap, self.program.signature(slot)?);
        let known = self.known.entry(slot).or_insert_with(|| callee::known(api, signature).map(Rc::new)).clone();
        if known.is_none() && api.is_resolved() {
            self.warnings.insert(Warning::at(
                WarningKind::UnknownExtern,
                address,
                format!("The database lacks {signature}."),
            ));
        }
        let spare = |count: usize| {
            let under = stack.len().checked_sub(count + 1).map(|at| stack[at]);
            under.is_some_and(|slot| self.fixed_address(slot).is_none() || signature.starts_with("SystemUInt32."))
        };
        let callee = known.or_else(|| callee::inferred(api, signature, &spare).map(Rc::new))?;
        let target = if callee.has_result { Some(stack.pop()?) } else { None };
        let operands = stack.split_off(stack.len().checked_sub(callee.passing.len())?);
        // The module of a generic extern may be that of its `T`.
        if let Some(receiver) = operands
            .first()
            .map(|slot| &heap[*slot as usize])
            .filter(|_| callee.has_receiver && !callee.has_type_argument)
            && !callee::may_receive(api, &receiver.ty, callee.parts().module)
        {
            let message =
                format!("`{}` is a {}, which cannot be the receiver of {signature}.", receiver.name, receiver.ty);
            self.warnings.insert(Warning::at(WarningKind::ReceiverNotResolved, address, message));
        }
        let value = match (signature, &operands[..]) {
            ("SystemBoolean.__op_UnaryNegation__SystemBoolean__SystemBoolean", [operand]) => {
                Expr::Slot(*operand).negated()
            }
            _ => Expr::Extern(callee, operands.into_iter().map(Expr::Slot).collect()),
        };
        Some(Statement { target, value })
    }
}

fn is_return(code: &[Instruction]) -> bool {
    matches!(code, [Push(to), Copy, JumpIndirect(from)] if to == from)
}

fn jump_table(value: &Value) -> Option<Vec<u32>> {
    let Value::Array { items, .. } = value else { return None };
    items.iter().map(|item| if let Value::UInt32(address) = item { Some(*address) } else { None }).collect()
}

/// Udon Graph leaves unused pushes behind, so only the top that both paths share is kept.
fn merge(a: &Stack, b: &Stack) -> Stack {
    let shared = a.slots.iter().rev().zip(b.slots.iter().rev()).take_while(|(a, b)| a == b).count();
    Stack {
        slots: a.slots[a.slots.len() - shared..].to_vec(),
        has_junk: a.has_junk || b.has_junk || a.slots != b.slots,
    }
}
