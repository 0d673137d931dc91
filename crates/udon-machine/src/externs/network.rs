//! VRChat's instance. Until a test calls `Mimic.Join` it has one player, who is its master and owns everything.

use super::behaviour::send_over_network;
use crate::Note;
use crate::Value::{self, Bool, I32};
use crate::call::{Call, Extern, Handler};
use crate::network::PlayerId;
use crate::stop::{Result, bad_index, null_reference, unsupported};
use crate::store::Id;
use crate::types::Type;

/// The first player made the instance.
const CREATOR: PlayerId = 1;

pub(super) fn find(callee: &Extern) -> Option<Handler> {
    Some(match (callee.name, callee.inputs) {
        ("get_LocalPlayer", _) => |c| Ok(c.m.player(c.m.network.local)),
        ("get_Master", _) => |c| Ok(c.m.player(c.m.network.master)),
        ("get_InstanceOwner", _) => |c| Ok(c.m.player(CREATOR)),
        ("GetOwner", _) => |c| Ok(owner(c, 0).map_or(Value::Null, |owner| c.m.player(owner))),
        ("IsOwner", 1) => |c| Ok(Bool(owner(c, 0) == Some(c.m.network.local))),
        ("IsOwner", _) => |c| Ok(Bool(owner(c, 1).is_some_and(|owner| c.m.player_id(c.arg(0)) == Some(owner)))),
        ("IsObjectReady", _) => |c| Ok(Bool(!c.m.scene.is_gone(c.arg(0)))),
        ("SetOwner", _) => |c| match c.m.player_id(c.arg(0)).zip(c.m.node_of(c.arg(1)).ok()) {
            Some((owner, node)) => c.m.set_owner(node, owner).map(|()| Value::Null),
            None => Ok(Value::Null),
        },
        ("get_IsMaster", _) => |c| Ok(Bool(c.m.network.local == c.m.network.master)),
        ("get_IsInstanceOwner", _) => |c| Ok(Bool(c.m.network.local == CREATOR)),
        ("get_isLocal", _) => |c| Ok(Bool(player(c)? == c.m.network.local)),
        ("get_isMaster", _) => |c| Ok(Bool(player(c)? == c.m.network.master)),
        ("get_isInstanceOwner", _) => |c| Ok(Bool(player(c)? == CREATOR)),
        ("get_IsNetworkSettled" | "IsPlayerGrounded", _) => |_| Ok(Bool(true)),
        ("get_IsClogged" | "get_isSuspended" | "get_isVRCPlus" | "IsUserInVR", _) => |_| Ok(Bool(false)),
        ("GetServerTimeInSeconds", _) => |c| Ok(Value::F64(c.m.clock.server_seconds())),
        ("GetServerTimeInMilliseconds", _) => |c| Ok(I32((c.m.clock.server_seconds() * 1000.).round() as i64 as i32)),
        ("CalculateServerDeltaTime", _) => |c| Ok(Value::F64(c.f64(0) - c.f64(1))),
        ("IsValid", _) => |c| match c.arg(0) {
            player @ Value::Ref(Type::PLAYER, _) => Ok(Bool(c.m.player_id(player).is_some())),
            other => Ok(Bool(!c.m.scene.is_gone(other))),
        },
        ("get_playerId" | "GetPlayerId", _) => |c| Ok(I32(player(c)? as i32)),
        ("GetPlayerCount", _) => |c| Ok(I32(c.m.player_ids().len() as i32)),
        ("get_displayName", _) => |c| match c.m.network.is_on() {
            true => c.new_string(&format!("Player {}", player(c)?)),
            false => c.new_string("Local Player"),
        },
        ("GetPlayerById", _) => |c| Ok(c.m.player(c.int(0) as PlayerId)),
        ("GetPosition" | "GetVelocity", _) => |c| player(c).map(|_| Value::Floats(Type::VECTOR3, [0.; 4])),
        ("GetRotation", _) => |c| player(c).map(|_| Value::Floats(Type::QUATERNION, [0., 0., 0., 1.])),
        ("GetPlayers", 0) => |c| c.new_items(players(c)),
        ("GetPlayers", _) => |c| {
            let (id, players) = (c.id(0).map_err(|_| null_reference())?, players(c));
            let items = c.m.store.items_mut(id);
            let length = items.len();
            items.get_mut(..players.len()).ok_or_else(|| bad_index(length as i64, length))?.copy_from_slice(&players);
            Ok(c.arg(0))
        },
        ("SetPlayerTag", _) => |c| {
            let (tag, value) = ((player(c)?, c.text(1)?), c.arg(2));
            c.m.store.pin(if c.m.scene.player_tags.contains_key(&tag) { 0 } else { 64 + 2 * tag.1.len() })?;
            c.m.scene.player_tags.insert(tag, value);
            Ok(Value::Null)
        },
        ("GetPlayerTag", _) => {
            |c| c.m.scene.player_tags.get(&(player(c)?, c.text(1)?)).copied().ok_or_else(|| c.unsupported())
        }
        ("ShuffleArray", _) => |c| {
            let id = c.id(0)?;
            c.m.trace.note(Note::Random);
            c.m.random.shuffle(c.m.store.items_mut(id));
            Ok(Value::Null)
        },
        ("get_Empty", _) => |c| c.new_items(vec![Value::Str(Id::EMPTY_TEXT)]),
        ("Get", _) => |c| address(c).and_then(|text| c.new_text(&text)),
        ("IsNullOrEmpty", _) => |c| Ok(Bool(address(c)?.is_empty())),
        _ => return None,
    })
}

/// `NetworkCalling`
pub(super) fn calling(name: &str) -> Option<Handler> {
    Some(match name {
        "SendCustomNetworkEvent" => send_over_network,
        "get_CallingPlayer" => |c| Ok(c.m.network.caller.map_or(Value::Null, |caller| c.m.player(caller))),
        "get_InNetworkCall" => |c| Ok(Bool(c.m.network.caller.is_some())),
        "GetAllQueuedEvents" => |c| Ok(I32(c.m.queued_events(None) as i32)),
        "GetQueuedEvents" => |c| Ok(I32(c.m.queued_events(Some((c.m.behaviour_of(c.arg(0))?, c.text(1)?))) as i32)),
        _ => return None,
    })
}

/// `SerializationResult` and `DeserializationResult`
pub(super) fn result(name: &str) -> Option<Handler> {
    fn part(c: &Call, at: usize) -> Result<Value> {
        Ok(c.items(0)?.get(at).copied().unwrap_or(c.m.types.zero(c.callee.result())))
    }
    Some(match name {
        "get_success" | "get_sendTime" => |c| part(c, 0),
        "get_byteCount" | "get_receiveTime" => |c| part(c, 1),
        "get_isFromStorage" => |_| Ok(Bool(false)),
        _ => return None,
    })
}

fn player(c: &Call) -> Result<PlayerId> {
    let what = || unsupported(format!("{} of a player who has left; check Utilities.IsValid first", c.callee.name));
    c.id(0).and_then(|_| c.m.player_id(c.arg(0)).ok_or_else(what))
}

fn players(c: &Call) -> Vec<Value> {
    c.m.player_ids().into_iter().map(|id| c.m.player(id)).collect()
}

fn owner(c: &Call, object: usize) -> Option<PlayerId> {
    c.m.node_of(c.arg(object)).ok().map(|node| c.m.owner_of(node))
}

fn address(c: &mut Call) -> Result<Vec<u16>> {
    c.m.text_of(c.arg(0), "")
}
