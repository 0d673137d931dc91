//! One routine that exchanges the variables of any function, by their names, with those of a frame.
//!
//! An exchange with a new frame saves them and leaves nulls, which read as zero. A second one puts them back.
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
const IS_NOT_ZERO: &str = "SystemConvert.__ToBoolean__SystemInt32__SystemBoolean";
const READ: &str = "VRCUdonCommonInterfacesIUdonEventReceiver.__GetProgramVariable__SystemString__SystemObject";
const WRITE: &str =
    "VRCUdonCommonInterfacesIUdonEventReceiver.__SetProgramVariable__SystemString_SystemObject__SystemVoid";

#[derive(Clone, Copy)]
pub(super) struct NamedFrames {
    pub save: Target,
    pub restore_and_return: Target,
    pub restore_and_end: Target,
    /// What `save` takes: a table from [`NamedFrames::table`].
    pub names: Slot,
    /// The last frame that any function saved.
    top: Slot,
    /// Of the longest table.
    frame_size: usize,
}

impl NamedFrames {
    /// If they make functions with so many variables each smaller.
    pub fn if_smaller(saved: Vec<usize>, heap: &mut Heap, code: &mut Code) -> Option<Self> {
        const ROUTINES: usize = 56;
        const SPARED_A_FUNCTION: usize = 21;
        let spared: usize = saved.iter().map(|count| SPARED_A_FUNCTION + 8 * count).sum();
        let longest = saved.into_iter().max().filter(|_| spared > ROUTINES)?;
        Some(Self {
            save: code.target(),
            restore_and_return: code.target(),
            restore_and_end: code.target(),
            names: heap.add(&["__gintnl_frame_"], "SystemStringArray", Value::Null),
            top: heap.add(&["__gintnl_frame_"], "SystemObjectArray", Value::Null),
            frame_size: 3 + longest,
        })
    }

    /// A frame holds this very table first, which is exchanged last; then the frame before it, and the function's flag.
    pub fn table(&self, heap: &mut Heap, is_outermost: Slot, saved: &[Slot]) -> Slot {
        let slots = [self.names, self.top, is_outermost].into_iter().chain(saved.iter().copied());
        let items = slots.map(|slot| Value::String(heap.symbols[slot as usize].name.clone())).collect();
        heap.add(&["__const_"], "SystemStringArray", Value::Array { ty: "SystemStringArray".to_owned(), items })
    }

    pub fn emit(&self, heap: &mut Heap, code: &mut Code) {
        let types = ["SystemInt32", "SystemString", "SystemObject", "SystemObject", "SystemBoolean"];
        let [index, name, held, kept, has_more] = types.map(|ty| heap.add(&["__gintnl_frame_"], ty, Value::Null));
        let (frame, this) = (heap.new_frame(), heap.add(&["__this_"], "VRCUdonUdonBehaviour", Value::This));
        let (restore, [exchange, again, done]) = (self.restore_and_return, [(); 3].map(|()| code.target()));
        code.unmark();
        code.place(self.restore_and_end);
        code.call(heap, restore);
        code.jump(Target::END);

        code.place(restore);
        code.copy(self.top, frame);
        code.call_extern(heap.signature(GET), &[frame, heap.index(0), self.names]);
        code.jump(exchange);

        code.place(self.save);
        let size = heap.constant(Value::Int32(self.frame_size as i32));
        code.call_extern(heap.signature(NEW), &[size, frame]);
        // The exchange then makes this frame the last.
        code.call_extern(heap.signature(SET), &[frame, heap.index(1), frame]);

        code.place(exchange);
        code.call_extern(heap.signature(LENGTH), &[self.names, index]);
        code.place(again);
        code.call_extern(heap.signature(IS_NOT_ZERO), &[index, has_more]);
        code.jump_unless(has_more, done);
        code.call_extern(heap.signature(MINUS), &[index, heap.index(1), index]);
        code.call_extern(heap.signature(NAME), &[self.names, index, name]);
        code.call_extern(heap.signature(READ), &[this, name, held]);
        code.call_extern(heap.signature(GET), &[frame, index, kept]);
        code.call_extern(heap.signature(SET), &[frame, index, held]);
        code.call_extern(heap.signature(WRITE), &[this, name, kept]);
        code.jump(again);
        code.place(done);
        code.go_back(heap);
    }
}
