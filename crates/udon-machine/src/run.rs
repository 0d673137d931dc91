//! The interpreter.

use std::time::Instant;

use scenewright_udon_asm::{END, Instruction, LAST_CALL};

use crate::call::Call;
use crate::code::{Action, Code, MISALIGNED};
use crate::stop::{Place, Reason, Result, halt, limit};
use crate::types::Type;
use crate::{Machine, Value};

/// One running event.
struct Frame<'c, 'a> {
    code: &'c Code<'a>,
    /// Where the behaviour's heap starts among all slots.
    base: usize,
    /// The part of the stack that belongs to the events further out.
    floor: usize,
    /// The instruction that is running.
    at: usize,
}

impl Frame<'_, '_> {
    fn end(&self) -> Result<()> {
        if self.at == MISALIGNED as usize { Err(halt("A jump lands inside an instruction.")) } else { Ok(()) }
    }
}

/// How many steps may pass between two looks at the clock.
const SLICE: u64 = 1 << 20;
const PLACES_KEPT: usize = 32;

impl<'a> Machine<'a> {
    /// Runs a behaviour from an address until the counter leaves the code.
    pub(crate) fn run(&mut self, behaviour: usize, address: u32) -> Result<()> {
        let (program, base) = (self.behaviours[behaviour].program, self.behaviours[behaviour].base);
        let code = self.code(program);
        let mut frame = Frame { code: &code, base, floor: self.stack.len(), at: code.index(address) as usize };
        let mut result = match self.counts {
            None => self.run_frame(&mut frame),
            Some(_) => self.run_counting(&mut frame, program),
        };
        if let Err(stop) = &mut result {
            self.behaviours[behaviour].halted |= stop.places.is_empty() && stop.reason == Reason::Halted;
            let last = code.ops.get(frame.at).map(|op| code.addresses[frame.at + op.steps as usize - 1]);
            // A local call leaves on the stack a slot that holds the address after its jump.
            let callers = self.stack[frame.floor..].iter().rev().filter_map(|slot| {
                let Value::U32(address) = self.slots[base + *slot as usize] else { return None };
                // An event's last call returns to the end, so only its push tells where it is.
                if address == END && self.programs[program].heap[*slot as usize].name.starts_with(LAST_CALL) {
                    let mut rest =
                        self.programs[program].instructions().skip_while(|it| it.1 != Instruction::Push(*slot));
                    return rest.find(|it| matches!(it.1, Instruction::Jump(_))).map(|it| it.0);
                }
                let jump = (code.index(address) as usize).checked_sub(1).filter(|at| at + 1 < code.ops.len())?;
                matches!(code.ops[jump].action, Action::Jump(_)).then(|| code.addresses[jump])
            });
            let places = last.into_iter().chain(callers).map(|address| Place { program, address });
            stop.places.extend(places.take(PLACES_KEPT.saturating_sub(stop.places.len())));
        }
        self.stack.truncate(frame.floor);
        result
    }

    fn run_frame(&mut self, frame: &mut Frame<'_, 'a>) -> Result<()> {
        loop {
            let allowed = self.limits.steps.saturating_sub(self.cost.steps);
            let sliced = self.run_simple_ops(frame, allowed.min(SLICE));
            let Some(op) = frame.code.ops.get(frame.at) else { return frame.end() };
            if self.cost.steps + u64::from(op.steps) > self.limits.steps {
                return Err(limit("steps", self.limits.steps));
            }
            if sliced {
                self.check_time()?;
                continue;
            }
            self.cost.steps += u64::from(op.steps);
            frame.at = self.run_op(frame)?;
        }
    }

    /// As `run_frame`, but an op at a time, so that the usual loop need not know of the profiler.
    #[cold]
    fn run_counting(&mut self, frame: &mut Frame<'_, 'a>, program: usize) -> Result<()> {
        while let Some(op) = frame.code.ops.get(frame.at) {
            let (steps, before) = (u64::from(op.steps), self.cost.steps);
            if before + steps > self.limits.steps {
                return Err(limit("steps", self.limits.steps));
            }
            self.tick()?;
            self.count(program, frame.code.ops.len(), frame.at..frame.at + op.steps as usize);
            self.run_simple_ops(frame, steps);
            if self.cost.steps == before {
                self.cost.steps += steps;
                frame.at = self.run_op(frame)?;
            }
        }
        frame.end()
    }

    /// Runs the ops that can neither halt nor allocate. True when it ran out of `steps`, false at another op.
    #[inline(always)]
    fn run_simple_ops(&mut self, frame: &mut Frame, steps: u64) -> bool {
        let (heap, code) = (&mut self.slots[frame.base..], frame.code);
        let (mut at, mut left, mut externs) = (frame.at, steps, 0);
        let sliced = loop {
            let Some(op) = code.ops.get(at) else { break false };
            let Some(rest) = left.checked_sub(op.steps.into()) else { break true };
            let next = at + op.steps as usize;
            at = match op.action {
                Action::Quick(quick, ref site) if quick(heap, &mut self.store, site) => {
                    externs += 1;
                    next
                }
                Action::Copy(from, to) => {
                    // Copying only the live bytes lets the processor forward a result that was just stored.
                    match heap[from as usize] {
                        Value::I32(it) => heap[to as usize] = Value::I32(it),
                        Value::F32(it) => heap[to as usize] = Value::F32(it),
                        _ => heap[to as usize] = heap[from as usize],
                    }
                    next
                }
                Action::Branch { slot, target } => match heap[slot as usize] {
                    Value::Bool(true) => next,
                    Value::Bool(false) => target as usize,
                    _ => break false,
                },
                Action::Jump(target) => target as usize,
                Action::JumpIndirect(slot) => match heap[slot as usize] {
                    Value::U32(address) => code.index(address) as usize,
                    _ => break false,
                },
                Action::Return(slot) => match self.stack[frame.floor..].last().map(|top| &heap[*top as usize]) {
                    Some(&Value::U32(address)) => {
                        self.stack.pop();
                        heap[slot as usize] = Value::U32(address);
                        code.index(address) as usize
                    }
                    _ => break false,
                },
                Action::Push(slot) if self.stack.len() < self.limits.stack => {
                    self.stack.push(slot);
                    next
                }
                Action::PopCopy if self.stack.len() >= frame.floor + 2 => {
                    let top = self.stack.len() - 2;
                    heap[self.stack[top + 1] as usize] = heap[self.stack[top] as usize];
                    self.stack.truncate(top);
                    next
                }
                Action::Nop => next,
                _ => break false,
            };
            left = rest;
        };
        frame.at = at;
        self.cost.steps += steps - left;
        self.cost.externs += externs;
        sliced
    }

    /// Runs the op that `run_simple_ops` left, and gives the index of the next.
    fn run_op(&mut self, frame: &Frame<'_, 'a>) -> Result<usize> {
        let (code, op) = (frame.code, &frame.code.ops[frame.at]);
        let next = frame.at + op.steps as usize;
        let branch = |machine: &Self, slot: u32, target: u32| {
            let condition = machine.read(machine.slots[frame.base + slot as usize], Type::BOOL)?;
            Ok(if condition == Value::Bool(true) { next } else { target as usize })
        };
        match op.action {
            Action::Quick(..) | Action::Call => self.call(frame, next - 1, &code.operands[frame.at..next - 1])?,
            Action::PopCall => {
                let slots = self.pop(frame, code.externs[code.operands[frame.at] as usize].slots.len())?;
                self.call(frame, frame.at, &slots)?;
            }
            Action::Branch { slot, target } => return branch(self, slot, target),
            Action::PopBranch(target) => {
                let slot = self.pop(frame, 1)?[0];
                return branch(self, slot, target);
            }
            Action::JumpIndirect(slot) | Action::Return(slot) => {
                if matches!(op.action, Action::Return(_)) {
                    let from = self.pop(frame, 1)?[0];
                    self.slots[frame.base + slot as usize] = self.slots[frame.base + from as usize];
                }
                let address = self.read(self.slots[frame.base + slot as usize], Type::U32)?;
                return Ok(code.index(address.bits() as u32) as usize);
            }
            Action::Pop => _ = self.pop(frame, 1)?,
            Action::PopCopy => _ = self.pop(frame, 2)?,
            Action::Push(_) => return Err(limit("entries on the stack", self.limits.stack)),
            Action::Invalid(why) => return Err(halt(why)),
            Action::Nop | Action::Copy(..) | Action::Jump(_) => unreachable!("these never decline"),
        }
        Ok(next)
    }

    fn pop(&mut self, frame: &Frame, count: usize) -> Result<Vec<u32>> {
        let top = self.stack.len().checked_sub(count).filter(|top| *top >= frame.floor);
        Ok(self.stack.split_off(top.ok_or_else(|| halt("The instruction pops more than the stack holds."))?))
    }

    fn call(&mut self, frame: &Frame<'_, 'a>, instruction: usize, slots: &[u32]) -> Result<()> {
        self.cost.externs += 1;
        let callee = &frame.code.externs[frame.code.operands[instruction] as usize];
        Call { m: self, callee, base: frame.base, slots }.run()?;
        self.after_call()
    }

    #[inline]
    pub(crate) fn after_call(&mut self) -> Result<()> {
        if self.store.wants_collection() {
            let own = self.slots.iter().chain(self.scene.held()).chain(&self.host.held);
            self.store.collect(&mut own.chain(self.network.held()))?;
        }
        self.tick()
    }

    /// Counts a piece of work whose time has no fixed bound, and looks at the clock now and then.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<()> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(64) { self.check_time() } else { Ok(()) }
    }

    fn check_time(&self) -> Result<()> {
        let late = Instant::now().duration_since(self.started) > self.limits.time;
        if late { Err(limit("seconds", self.limits.time.as_secs_f32())) } else { Ok(()) }
    }

    /// A slot's value as the real heap reads it: null gives the type's zero, and another type halts.
    pub(crate) fn read(&self, value: Value, ty: Type) -> Result<Value> {
        if value.is_null() {
            return Ok(self.types.zero(ty));
        }
        if self.types.is(value.ty(), ty) {
            return Ok(value);
        }
        let (found, wanted) = (self.types.short_name(value.ty()), self.types.short_name(ty));
        Err(halt(format!("HeapTypeMismatchException: a slot holds a value of type {found} where {wanted} is needed.")))
    }
}
