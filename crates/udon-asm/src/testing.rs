//! The externs that only our machine has, through which tests check results and set up a world.

use std::sync::LazyLock;

use scenewright_udon_api::{Api, Direction, Extern, Role, Signature, Slot};

/// Each signature with its number of slots. All are static, so the slots are the parameters and then any result.
pub const TEST_EXTERNS: &[(&str, usize)] = &[
    ("ScenewrightAssert.__AreEqual__SystemObject_SystemObject_SystemString__SystemVoid", 3),
    ("ScenewrightAssert.__AreNotEqual__SystemObject_SystemObject_SystemString__SystemVoid", 3),
    ("ScenewrightAssert.__AreClose__SystemDouble_SystemDouble_SystemDouble_SystemString__SystemVoid", 4),
    ("ScenewrightAssert.__IsTrue__SystemBoolean_SystemString__SystemVoid", 2),
    ("ScenewrightAssert.__IsFalse__SystemBoolean_SystemString__SystemVoid", 2),
    ("ScenewrightAssert.__IsNull__SystemObject_SystemString__SystemVoid", 2),
    ("ScenewrightAssert.__IsNotNull__SystemObject_SystemString__SystemVoid", 2),
    ("ScenewrightAssert.__Fail__SystemString__SystemVoid", 1),
    ("ScenewrightTestWorld.__Create__SystemString__UnityEngineGameObject", 2),
    ("ScenewrightTestWorld.__AddComponent__UnityEngineGameObject_SystemType__UnityEngineComponent", 3),
    ("ScenewrightTestWorld.__AddBehaviour__UnityEngineGameObject_SystemString__VRCUdonUdonBehaviour", 3),
    ("ScenewrightTestWorld.__AdvanceFrames__SystemInt32__SystemVoid", 1),
    ("ScenewrightTestWorld.__AdvanceSeconds__SystemSingle__SystemVoid", 1),
    ("ScenewrightTestWorld.__MimicJoin__VRCSDKBaseVRCPlayerApi", 1),
    ("ScenewrightTestWorld.__MimicBecome__VRCSDKBaseVRCPlayerApi__SystemVoid", 1),
    ("ScenewrightTestWorld.__MimicLeave__VRCSDKBaseVRCPlayerApi__SystemVoid", 1),
    ("ScenewrightTestWorld.__MimicDeliver__SystemVoid", 0),
    ("ScenewrightTestWorld.__MimicDeliver__VRCSDKBaseVRCPlayerApi__SystemVoid", 1),
    ("ScenewrightTestWorld.__MimicAssertAgree__SystemString__SystemVoid", 1),
    ("ScenewrightTestWorld.__MimicExplore__SystemInt32__SystemVoid", 1),
];

/// An extern of `api`, or one of [`TEST_EXTERNS`].
pub fn find_extern<'a>(api: &'a Api, signature: &str) -> Option<&'a Extern> {
    static OURS: LazyLock<Vec<Extern>> =
        LazyLock::new(|| TEST_EXTERNS.iter().filter_map(|(signature, _)| describe(signature)).collect());
    api.find_extern(signature).or_else(|| OURS.iter().find(|ours| ours.signature == signature))
}

fn describe(signature: &str) -> Option<Extern> {
    let parts = Signature::parse(signature)?;
    let slot = |role, direction, ty: &str| Slot { role, direction, udon_type: ty.into(), name: String::new() };
    let parameters = parts.parameters.split_terminator('_').map(|ty| slot(Role::Parameter, Direction::In, ty));
    let result = (parts.result != "SystemVoid").then(|| slot(Role::Result, Direction::Out, parts.result));
    Some(Extern { signature: signature.into(), slots: parameters.chain(result).collect() })
}
