//! One pair of routines that saves and restores the variables of any function, by their names.
//!
//! Nearly any function that calls another behaviour could be entered again, and few ever are. Their own code for it takes
//! eight instructions a variable, so where a program has much of that, they share this slower way.

use scenewright_udon_asm::Value;

use super::code::{Code, Target};
use super::frames::{GET, NEW, SET};
use super::heap::{Heap, Slot};

const LENGTH: &str = "SystemArray.__get_Length__SystemInt32";
const NAME: &str = "SystemStringArray.__Get__SystemInt32__SystemString";
const MINUS: &str = "SystemInt32.__op_Subtraction__SystemInt32_SystemInt32__SystemInt32";
const EQUALS: &str = "SystemInt32.__op_Equality__SystemInt32_SystemInt32__SystemBoolean";
const READ: &str = "VRCUdonCommonInterfacesIUdonEventReceiver.__GetProgramVariable__SystemString__SystemObject";
const WRITE: &str =
    "VRCUdonCommonInterfacesIUdonEventReceiver.__SetProgramVariable__SystemString_SystemObject__SystemVoid";

#[derive(Clone, Copy)]
pub(super) struct NamedFrames {
    pub save: Target,
    pub restore: Target,
    /// What `save` takes: a table from [`NamedFrames::table`].
    pub names: Slot,
    /// The last frame that any function saved.
    top: Slot,
}

impl NamedFrames {
    /// Whether they make functions with so many variables each smaller.
    pub fn pay(saved: impl Iterator<Item = usize>) -> bool {
        const ROUTINES: usize = 73;
        const SPARED_A_FUNCTION: usize = 14;
        saved.map(|count| SPARED_A_FUNCTION + 8 * count).sum::<usize>() > ROUTINES
    }

    pub fn new(heap: &mut Heap, code: &mut Code) -> Self {
        Self {
            save: code.target(),
            restore: code.target(),
            names: heap.add(&["__gintnl_frame_"], "SystemStringArray", Value::Null),
            top: heap.add(&["__gintnl_frame_"], "SystemObjectArray", Value::Null),
        }
    }

    /// A frame holds the function's flag first, then this very table, then the frame before it.
    pub fn table(&self, heap: &mut Heap, is_nested: Slot, saved: &[Slot]) -> Slot {
        let slots = [is_nested, self.names, self.top].into_iter().chain(saved.iter().copied());
        let items = slots.map(|slot| Value::String(heap.symbols[slot as usize].name.clone())).collect();
        heap.add(&["__const_"], "SystemStringArray", Value::Array { ty: "SystemStringArray".to_owned(), items })
    }

    pub fn emit(&self, heap: &mut Heap, code: &mut Code) {
        let types = ["SystemInt32", "SystemString", "SystemObject", "SystemBoolean"];
        let [index, name, value, is_done] = types.map(|ty| heap.add(&["__gintnl_frame_"], ty, Value::Null));
        let (frame, this) = (heap.new_frame(), heap.add(&["__this_"], "VRCUdonUdonBehaviour", Value::This));
        let each_name = |heap: &mut Heap, code: &mut Code, steps: [(&'static str, [Slot; 3]); 2]| {
            let again = code.target();
            code.place(again);
            code.call_extern(heap.signature(MINUS), &[index, heap.index(1), index]);
            code.call_extern(heap.signature(NAME), &[self.names, index, name]);
            steps.into_iter().for_each(|(signature, slots)| code.call_extern(heap.signature(signature), &slots));
            code.call_extern(heap.signature(EQUALS), &[index, heap.index(0), is_done]);
            code.jump_unless(is_done, again);
        };
        code.place(self.save);
        code.call_extern(heap.signature(LENGTH), &[self.names, index]);
        code.call_extern(heap.signature(NEW), &[index, frame]);
        each_name(heap, code, [(READ, [this, name, value]), (SET, [frame, index, value])]);
        code.copy(frame, self.top);
        code.call_extern(heap.signature(WRITE), &[this, name, heap.constant(Value::Boolean(true))]);
        code.go_back(heap);

        code.place(self.restore);
        code.copy(self.top, frame);
        code.call_extern(heap.signature(GET), &[frame, heap.index(1), self.names]);
        code.call_extern(heap.signature(LENGTH), &[self.names, index]);
        each_name(heap, code, [(GET, [frame, index, value]), (WRITE, [this, name, value])]);
        code.go_back(heap);
    }
}
