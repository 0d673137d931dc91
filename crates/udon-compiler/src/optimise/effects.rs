//! What each extern depends on, what it changes, and whether it can halt.
//!
//! An extern that is not listed here may do anything. Any extern halts on an input of the wrong type, so `halts`
//! speaks only of inputs that have the right ones.

use scenewright_udon_api::Signature;

use super::types::{Ty, Types};
use crate::bind::runs_events;

/// A part of the state that externs read and write. The fields are one part only when all may have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Region(pub u8);

impl Region {
    /// Changes only at a recursive call, across which keeping a value costs two externs.
    pub const FRAME: Self = Self(0);
    pub const FIELDS: Self = Self(1);
    /// What stays the same until another event runs: the time, the culture, which objects exist.
    pub const EVENT: Self = Self(2);
    pub const SCENE: Self = Self(3);
    /// What `GetProgramVariable` finds, in this behaviour too.
    pub const VARIABLES: Self = Self(4);
    const FIRST_ARRAY: u8 = 5;
    pub const COUNT: usize = 11;

    /// Arrays whose types .NET can cast to one another are in one region.
    fn of_array(module: &str) -> Self {
        Self(
            Self::FIRST_ARRAY
                + match module {
                    "SystemInt32Array" | "SystemUInt32Array" => 1,
                    "SystemSingleArray" | "SystemDoubleArray" | "SystemInt64Array" | "SystemUInt64Array" => 2,
                    "SystemBooleanArray" | "SystemByteArray" | "SystemSByteArray" => 3,
                    "SystemCharArray" | "SystemInt16Array" | "SystemUInt16Array" => 4,
                    _ if module.starts_with("UnityEngineVector") || module == "UnityEngineQuaternionArray" => 5,
                    _ => 0,
                },
        )
    }

    pub const fn bit(self) -> Regions {
        1 << self.0
    }
}

pub(super) type Regions = u16;
pub(super) const ALL_ARRAYS: Regions = (1 << Region::COUNT) - (1 << Region::FIRST_ARRAY);
/// What an event that runs inside an extern can change.
pub(super) const WORLD: Regions = ((1 << Region::COUNT) - 1) & !Region::FRAME.bit();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Its result follows from its inputs.
    Pure,
    /// Its result follows from its inputs and a region.
    Reads(Region),
    /// It changes nothing, but two calls may give two results, as with a new array.
    Fresh,
    /// It must run, and may change these. It runs no event unless [`Region::FIELDS`] is among them.
    Changes(Regions),
}

/// What the passes know by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Other,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Negate,
    Not,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Min,
    Max,
    /// Between primitives.
    Convert,
    Concat,
    /// Of a string or an array.
    Length,
    Character,
    NewArray,
    CloneArray,
    Get,
    Set,
    SendEvent,
    GetVariable,
    /// `==` and `!=` of `object`.
    Same,
    Distinct,
    /// Of a vector, a quaternion or a colour, from all of its numbers.
    Construct,
    /// One of those numbers.
    Part(u8),
    /// An index into `PRESETS`.
    Preset(u8),
}

pub(super) const OPERATORS: [(&str, Operator); 18] = [
    ("op_Addition", Operator::Add),
    ("op_Subtraction", Operator::Subtract),
    ("op_Multiplication", Operator::Multiply),
    ("op_Division", Operator::Divide),
    ("op_Remainder", Operator::Remainder),
    ("op_LogicalAnd", Operator::And),
    ("op_LogicalOr", Operator::Or),
    ("op_LogicalXor", Operator::Xor),
    ("op_LeftShift", Operator::ShiftLeft),
    ("op_RightShift", Operator::ShiftRight),
    ("op_UnaryMinus", Operator::Negate),
    ("op_UnaryNegation", Operator::Not),
    ("op_Equality", Operator::Equal),
    ("op_Inequality", Operator::Unequal),
    ("op_LessThan", Operator::Less),
    ("op_LessThanOrEqual", Operator::AtMost),
    ("op_GreaterThan", Operator::Greater),
    ("op_GreaterThanOrEqual", Operator::AtLeast),
];

impl Operator {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::Unequal | Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    /// The one that gives the same for swapped operands.
    pub fn mirrored(self) -> Option<Self> {
        match self {
            Self::Add | Self::Multiply | Self::And | Self::Or | Self::Xor | Self::Equal | Self::Unequal => Some(self),
            Self::Less => Some(Self::Greater),
            Self::Greater => Some(Self::Less),
            Self::AtMost => Some(Self::AtLeast),
            Self::AtLeast => Some(Self::AtMost),
            _ => None,
        }
    }

    /// The one that holds whenever this does not. A NaN is neither less than a number nor at least it.
    pub fn opposite(self, operands: Ty) -> Option<Self> {
        match self {
            Self::Equal => Some(Self::Unequal),
            Self::Unequal => Some(Self::Equal),
            Self::Same => Some(Self::Distinct),
            Self::Distinct => Some(Self::Same),
            _ if !operands.is_integer() => None,
            Self::Less => Some(Self::AtLeast),
            Self::AtLeast => Some(Self::Less),
            Self::AtMost => Some(Self::Greater),
            Self::Greater => Some(Self::AtMost),
            _ => None,
        }
    }
}

/// A string's indexer, which Udon lacks. It stands for two externs while the passes run.
pub(super) const CHARACTER: &str = "SystemString.__get_Chars__SystemInt32__SystemChar";

#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub effect: Effect,
    pub halts: bool,
    pub operator: Operator,
}

/// Structs that hold only numbers, and whose members do only arithmetic.
const GEOMETRY: [&str; 11] = [
    "UnityEngineMathf",
    "UnityEngineVector2",
    "UnityEngineVector3",
    "UnityEngineVector4",
    "UnityEngineVector2Int",
    "UnityEngineVector3Int",
    "UnityEngineQuaternion",
    "UnityEngineColor",
    "UnityEngineColor32",
    "UnityEngineRect",
    "UnityEngineLayerMask",
];

/// Modules whose members run no behaviour's event, but for those that `runs_events` names.
const QUIET: [&str; 28] = [
    "UnityEngineDebug",
    "UnityEngineRandom",
    "UnityEngineMaterial",
    "UnityEngineMaterialPropertyBlock",
    "UnityEngineRenderer",
    "UnityEngineMeshRenderer",
    "UnityEngineSkinnedMeshRenderer",
    "UnityEngineLineRenderer",
    "UnityEngineLight",
    "UnityEngineCanvasGroup",
    "UnityEngineAudioSource",
    "UnityEngineTexture2D",
    "UnityEngineAnimationCurve",
    "UnityEngineGradient",
    "UnityEngineInput",
    "UnityEnginePhysics",
    "UnityEngineMatrix4x4",
    "UnityEngineBounds",
    "UnityEnginePlane",
    "UnityEngineRay",
    "VRCSDKBaseVRCShader",
    "VRCSDK3DataDataList",
    "VRCSDK3DataDataDictionary",
    "VRCSDK3DataDataToken",
    "VRCSDK3DataVRCJson",
    "ScenewrightAssert",
    "UnityEngineTransform",
    "UnityEngineRectTransform",
];

const PLACEMENT: [&str; 14] = [
    "get_position",
    "get_rotation",
    "get_localPosition",
    "get_localRotation",
    "get_localScale",
    "get_lossyScale",
    "get_eulerAngles",
    "get_localEulerAngles",
    "get_forward",
    "get_right",
    "get_up",
    "get_parent",
    "get_childCount",
    "GetChild",
];

/// Members of `string` that only read it and their arguments.
const TEXT: [&str; 16] = [
    "Substring",
    "IndexOf",
    "LastIndexOf",
    "Contains",
    "StartsWith",
    "EndsWith",
    "Trim",
    "TrimStart",
    "TrimEnd",
    "Replace",
    "ToUpper",
    "ToLower",
    "ToUpperInvariant",
    "ToLowerInvariant",
    "PadLeft",
    "PadRight",
];

/// `inputs` are the types of all slots but the result.
pub(super) fn traits(signature: &str, inputs: &[Ty], result: Option<Ty>, types: &Types) -> Traits {
    let operator = if signature.contains(".__SendCustomEvent__") { Operator::SendEvent } else { Operator::Other };
    let anything = Traits { effect: Effect::Changes(WORLD), halts: true, operator };
    let Some(Signature { module, name, .. }) = Signature::parse(signature).filter(|_| !runs_events(signature)) else {
        return anything;
    };
    let with = |effect, halts, operator| Traits { effect, halts, operator };
    let (total, partial) =
        (|effect| with(effect, false, Operator::Other), |effect| with(effect, true, Operator::Other));
    let first = inputs.first().copied().unwrap_or(Ty::OBJECT);
    let takes_values = inputs.iter().all(|ty| types.is_value(*ty));
    let takes_text = inputs.iter().all(|ty| types.is_value(*ty) || *ty == Ty::STRING);
    let gives_value = result.is_some_and(|ty| types.is_value(ty));
    let is_own = types.name(first) == module;
    let operator = || OPERATORS.iter().find(|it| it.0 == name).map(|it| it.1);
    let takes_arrays = inputs.iter().any(|ty| *ty == Ty::OBJECT || types.name(*ty).ends_with("Array"));
    let arrays = if takes_arrays { ALL_ARRAYS } else { 0 };

    if first.is_primitive()
        && is_own
        && let Some(operator) = operator()
    {
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        return with(Effect::Pure, divides && first.is_integer(), operator);
    }
    match (module, name) {
        ("SystemString", "op_Equality") => with(Effect::Pure, false, Operator::Equal),
        ("SystemString", "op_Inequality") => with(Effect::Pure, false, Operator::Unequal),
        ("SystemString", "op_Addition" | "Concat") if takes_text => with(Effect::Pure, false, Operator::Concat),
        ("SystemString", "Concat") if first == Ty::OBJECT => with(Effect::Fresh, false, Operator::Concat),
        ("SystemString", "get_Length") => with(Effect::Pure, true, Operator::Length),
        ("SystemString", "get_Chars") => with(Effect::Pure, true, Operator::Character),
        ("SystemString", "IsNullOrEmpty" | "IsNullOrWhiteSpace" | "get_Empty") => total(Effect::Pure),
        ("SystemString", _) if takes_text && TEXT.contains(&name) => partial(Effect::Reads(Region::EVENT)),
        ("SystemString", _) if name != "CopyTo" && name != "Intern" => partial(Effect::Fresh),
        ("SystemObject", "op_Equality") => with(Effect::Pure, false, Operator::Same),
        ("SystemObject", "op_Inequality") => with(Effect::Pure, false, Operator::Distinct),
        ("SystemObject", "Equals") if signature.contains("SystemObject_SystemObject") => total(Effect::Fresh),
        ("SystemChar", _) if takes_values && name.starts_with("Is") => total(Effect::Pure),
        ("SystemSingle" | "SystemDouble", _) if name.starts_with("Is") => total(Effect::Pure),
        ("SystemConvert", _) if inputs.len() == 1 && first.is_primitive() && result.is_some_and(Ty::is_primitive) => {
            let to = result.unwrap_or(first);
            let widens = first.is_integer() && to.is_integer() && to.covers(first);
            with(Effect::Pure, !(widens || to.is_real() && first != Ty::CHAR), Operator::Convert)
        }
        ("SystemMath" | "UnityEngineMathf", "Min" | "Max") if first.is_integer() => {
            with(Effect::Pure, false, if name == "Min" { Operator::Min } else { Operator::Max })
        }
        ("SystemMath", _) if takes_values => {
            with(Effect::Pure, !first.is_real() || matches!(name, "Sign" | "Round" | "Clamp"), Operator::Other)
        }
        ("SystemDecimal", _) if takes_values && gives_value => partial(Effect::Pure),
        // With a zero vector these write to the log.
        ("UnityEngineQuaternion", "LookRotation" | "SetLookRotation") => partial(Effect::Changes(0)),
        // Their shorter forms read the time.
        (_, "SmoothDamp" | "SmoothDampAngle") if GEOMETRY.contains(&module) => partial(Effect::Fresh),
        _ if takes_values && gives_value && GEOMETRY.contains(&module) => geometry(module, name, inputs),
        (_, "ToString") if takes_text && is_own && first.is_primitive() => {
            with(Effect::Reads(Region::EVENT), inputs.len() > 1, Operator::Other)
        }
        ("SystemArray", "get_Length") => with(Effect::Pure, true, Operator::Length),
        ("SystemArray", "Clone") => with(Effect::Fresh, true, Operator::CloneArray),
        _ if module.ends_with("Array") && (is_own || name == "ctor") && module != "SystemArray" => match name {
            "ctor" if inputs == [Ty::INT] => with(Effect::Fresh, true, Operator::NewArray),
            "Get" => with(Effect::Reads(Region::of_array(module)), true, Operator::Get),
            "Set" => with(Effect::Changes(Region::of_array(module).bit()), true, Operator::Set),
            "get_Length" => partial(Effect::Pure),
            _ => partial(Effect::Changes(arrays)),
        },
        ("SystemArray", "GetValue" | "IndexOf" | "LastIndexOf" | "BinarySearch" | "CreateInstance") => {
            partial(Effect::Fresh)
        }
        ("UnityEngineTime", _) if name.starts_with("get_realtime") => total(Effect::Fresh),
        ("UnityEngineTime", _) if name.starts_with("get_") => total(Effect::Reads(Region::EVENT)),
        ("UnityEngineObject", "op_Equality" | "op_Inequality" | "op_Implicit")
        | ("VRCSDKBaseUtilities", "IsValid")
        | ("VRCSDKBaseNetworking", "get_LocalPlayer") => total(Effect::Reads(Region::EVENT)),
        (_, "get_gameObject" | "get_transform") if inputs.len() == 1 && !takes_values => {
            partial(Effect::Reads(Region::EVENT))
        }
        ("VRCSDKBaseVRCPlayerApi", "get_isLocal" | "get_playerId") => partial(Effect::Reads(Region::EVENT)),
        ("UnityEngineTransform", _) if PLACEMENT.contains(&name) => partial(Effect::Reads(Region::SCENE)),
        // A change of the hierarchy raises events.
        ("UnityEngineTransform" | "UnityEngineRectTransform", _)
            if name.contains("Sibling") || name == "DetachChildren" =>
        {
            anything
        }
        ("UnityEnginePhysics", "Simulate") | (_, "set_enabled") => anything,
        (_, "GetProgramVariable") => with(Effect::Reads(Region::VARIABLES), true, Operator::GetVariable),
        (_, "SendCustomEventDelayedSeconds" | "SendCustomEventDelayedFrames") => partial(Effect::Changes(0)),
        // Their other members change the scene's region.
        (
            "VRCSDK3DataDataList" | "VRCSDK3DataDataDictionary",
            "get_Count" | "get_Item" | "Contains" | "ContainsKey",
        ) => partial(Effect::Reads(Region::SCENE)),
        (
            "VRCSDK3DataDataToken",
            "get_TokenType" | "get_String" | "get_Boolean" | "get_Int" | "get_Float" | "get_Double",
        ) => partial(Effect::Pure),
        ("VRCSDK3DataDataToken", "op_Implicit") if takes_text => total(Effect::Pure),
        _ if GEOMETRY.contains(&module) || module.starts_with("System") => partial(Effect::Changes(arrays)),
        _ if name.starts_with("get_") => partial(Effect::Changes(0)),
        _ if QUIET.contains(&module) || name.starts_with("GetComponent") || is_quiet_member(module, name) => {
            partial(Effect::Changes(Region::SCENE.bit() | arrays))
        }
        _ => anything,
    }
}

fn is_quiet_member(module: &str, name: &str) -> bool {
    match module {
        "UnityEngineAnimator" => matches!(name, "SetBool" | "SetFloat" | "SetInteger" | "SetTrigger" | "ResetTrigger"),
        "UnityEngineRigidbody" => name.starts_with("Add") || name.ends_with("elocity"),
        "VRCSDKBaseVRCPlayerApi" | "VRCSDKBaseNetworking" => name.starts_with("Get") || name.starts_with("Is"),
        _ => false,
    }
}

fn geometry(module: &str, name: &str, inputs: &[Ty]) -> Traits {
    let is_whole = module.ends_with("Int") || inputs.first() == Some(&Ty::INT);
    let halts = name == "get_Item" || is_whole && matches!(name, "Abs" | "op_Division");
    let size = crate::lower::STRUCTS.iter().find(|it| it.0 == module && !module.ends_with("32")).map(|it| it.1);
    let property = name.strip_prefix("get_").filter(|_| size.is_some()).unwrap_or_default();
    let letters = if module == "UnityEngineColor" { ["r", "g", "b", "a"] } else { ["x", "y", "z", "w"] };
    let part = letters.iter().position(|letter| *letter == property).map(|at| Operator::Part(at as u8));
    let preset = crate::lower::PRESETS.iter().position(|it| it.0 == property).map(|at| Operator::Preset(at as u8));
    let is_complete = name == "ctor" && size == Some(inputs.len()) && inputs.iter().all(|ty| *ty == Ty::FLOAT);
    let operator = part.or(preset).unwrap_or(if is_complete { Operator::Construct } else { Operator::Other });
    Traits { effect: Effect::Pure, halts, operator }
}
