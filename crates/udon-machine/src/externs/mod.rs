//! The externs. Each file finds the code for the names that it knows; overloads share code and tell themselves apart
//! by their declared types. A name that no file knows stops the run as unsupported.

mod array;
mod behaviour;
mod builder;
mod bytes;
mod chars;
mod color;
mod convert;
mod date_time;
mod decimal;
pub(crate) mod dictionary;
mod environment;
mod grid;
mod json;
mod layer_mask;
mod list;
mod math;
mod mathf;
mod matrix;
mod mimic;
mod network;
mod number;
mod object;
mod playback;
mod quaternion;
mod random;
mod scene;
mod search;
mod shapes;
mod sort;
mod testing;
mod text;
mod time_span;
mod token;
mod transform;
mod vector;
mod vector_int;

pub(crate) use dictionary::{Dictionary, fill as fill_dictionary, pairs as pairs_of};
pub use mimic::MOST_ORDERS;
pub(crate) use search::collate;
pub(crate) use time_span::text as time_span_text;

use crate::call::{Extern, Handler};
use crate::types::{Type, Types};

pub(crate) fn find(callee: &Extern, types: &Types) -> Option<Handler> {
    let (name, owner) = (callee.name, callee.owner);
    let own = match callee.module {
        "ScenewrightAssert" | "ScenewrightTestWorld" => {
            name.strip_prefix("Mimic").map_or_else(|| testing::find(name), mimic::find)
        }
        "VRCSDK3UdonNetworkCallingNetworkCalling" => network::calling(name),
        "VRCUdonCommonSerializationResult" | "VRCUdonCommonDeserializationResult" => network::result(name),
        "SystemConvert" => convert::find(callee),
        "SystemMath" => math::find(callee),
        "SystemDecimal" => decimal::find(callee).or_else(|| number::find(callee)),
        "SystemChar" => chars::find(callee).or_else(|| number::find(callee)),
        "SystemString" => text::find(callee).or_else(|| search::find(callee)),
        "SystemTextStringBuilder" => builder::find(callee),
        "SystemBitConverter" | "SystemBuffer" | "SystemTextEncoding" => bytes::find(callee),
        "SystemTimeSpan" => time_span::find(callee),
        "SystemDateTime" => date_time::find(callee),
        "VRCSDKBaseNetworking" if name == "GetNetworkDateTime" => date_time::find(callee),
        "SystemType" => object::of_type(callee),
        "SystemRandom" => random::system(callee),
        "UnityEngineRandom" => random::unity(name),
        "SystemGlobalizationCultureInfo" | "UnityEngineTime" | "UnityEngineDebug" => environment::find(callee),
        "UnityEngineMathf" => mathf::find(callee),
        "UnityEngineVector2" | "UnityEngineVector3" | "UnityEngineVector4" => vector::find(callee),
        "UnityEngineVector2Int" | "UnityEngineVector3Int" => vector_int::find(callee),
        "UnityEngineLayerMask" => layer_mask::find(callee),
        "UnityEngineQuaternion" => quaternion::find(callee),
        "UnityEngineColor" | "UnityEngineColor32" => color::find(callee),
        "UnityEngineMatrix4x4" => matrix::find(callee),
        "UnityEngineRay" | "UnityEngineBounds" | "UnityEngineRect" | "UnityEngineUIColorBlock" => shapes::find(callee),
        "VRCSDK3DataDataToken" => token::find(callee),
        "VRCSDK3DataDataList" => list::find(callee),
        "VRCSDK3DataDataDictionary" => dictionary::find(callee),
        "VRCSDK3DataVRCJson" => json::find(name),
        "VRCUdonCommonInterfacesIUdonEventReceiver" => behaviour::find(name),
        "VRCInstantiate" => scene::find(callee, types),
        "VRCSDKBaseNetworking" | "VRCSDKBaseVRCPlayerApi" | "VRCSDKBaseUtilities" | "VRCSDKBaseVRCUrl" => {
            network::find(callee)
        }
        _ if owner.size().is_some() => number::find(callee),
        _ if types.is(owner, Type::ARRAY) => array::find(callee),
        _ if types.is(owner, Type::TRANSFORM) => transform::find(callee).or_else(|| scene::find(callee, types)),
        _ if types.is(owner, Type::UNITY_OBJECT) => playback::find(callee).or_else(|| scene::find(callee, types)),
        _ => None,
    };
    own.or_else(|| object::find(callee, types))
}
