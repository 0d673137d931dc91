//! Keeps the variables of a function that is entered again while it runs.
//!
//! A function's variables have one slot each. The call that finds the function busy saves them in an `object[]`, which
//! links to the one before, and puts them back as it returns. So a function that could be entered again, as nearly any
//! that calls another behaviour could, spends no extern unless that happens.

use scenewright_udon_asm::Value;

use super::code::Code;
use super::heap::{Heap, Slot};
use super::named_frames::NamedFrames;

pub(super) const NEW: &str = "SystemObjectArray.__ctor__SystemInt32__SystemObjectArray";
pub(super) const GET: &str = "SystemObjectArray.__Get__SystemInt32__SystemObject";
pub(super) const SET: &str = "SystemObjectArray.__Set__SystemInt32_SystemObject__SystemVoid";
const DIFFERS: &str = "SystemObject.__op_Inequality__SystemObject_SystemObject__SystemBoolean";

pub(super) struct Frames {
    is_busy: Slot,
    keeping: Keeping,
}

enum Keeping {
    /// `top` is the last of `saved`, because taking it back drops the frame.
    Own {
        saved: Vec<Slot>,
        top: Slot,
        /// Whether a frame of this function is saved.
        is_nested: Slot,
    },
    Named {
        routines: NamedFrames,
        table: Slot,
        /// Saving a frame clears it.
        is_outermost: Slot,
    },
}

impl Frames {
    pub fn new(heap: &mut Heap, mut saved: Vec<Slot>, routines: Option<NamedFrames>) -> Self {
        let is_busy = heap.add(&["__gintnl_busy_"], "SystemBoolean", Value::Null);
        let keeping = match routines {
            Some(routines) => {
                let is_outermost = heap.add(&["__gintnl_outermost_"], "SystemBoolean", Value::Boolean(true));
                Keeping::Named { routines, table: routines.table(heap, is_outermost, &saved), is_outermost }
            }
            None => {
                let is_nested = heap.add(&["__gintnl_nested_"], "SystemBoolean", Value::Null);
                let top = heap.add(&["__gintnl_frame_"], "SystemObjectArray", Value::Null);
                saved.push(top);
                Keeping::Own { saved, top, is_nested }
            }
        };
        Self { is_busy, keeping }
    }

    pub fn enter(&self, heap: &mut Heap, code: &mut Code) {
        let (yes, entered) = (heap.constant(Value::Boolean(true)), code.target());
        code.jump_unless(self.is_busy, entered);
        match &self.keeping {
            Keeping::Own { saved, top, is_nested } => {
                let frame = heap.new_frame();
                code.call_extern(heap.signature(NEW), &[heap.index(saved.len()), frame]);
                for (index, slot) in saved.iter().enumerate() {
                    code.call_extern(heap.signature(SET), &[frame, heap.index(index), *slot]);
                }
                code.copy(frame, *top);
                code.copy(yes, *is_nested);
            }
            Keeping::Named { routines, table, .. } => {
                code.copy(*table, routines.names);
                code.call(heap, routines.save);
            }
        }
        code.place(entered);
        code.copy(yes, self.is_busy);
    }

    /// What follows must only return, or end the event if the function is not called.
    pub fn leave(&self, heap: &mut Heap, code: &mut Code, is_called: bool) {
        match &self.keeping {
            Keeping::Own { saved, top, is_nested } => {
                let left = code.target();
                code.copy(*is_nested, self.is_busy);
                code.jump_unless(*is_nested, left);
                for (index, slot) in saved.iter().enumerate() {
                    code.call_extern(heap.signature(GET), &[*top, heap.index(index), *slot]);
                }
                code.call_extern(heap.signature(DIFFERS), &[*top, heap.constant(Value::Null), *is_nested]);
                code.place(left);
            }
            Keeping::Named { routines, is_outermost, .. } => {
                code.jump_unless(
                    *is_outermost,
                    if is_called { routines.restore_and_return } else { routines.restore_and_end },
                );
                code.copy(heap.constant(Value::Boolean(false)), self.is_busy);
            }
        }
    }
}
