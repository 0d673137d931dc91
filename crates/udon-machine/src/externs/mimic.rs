//! `Mimic`, with which a test plays several players.

use crate::Value;
use crate::call::{Call, Handler};
use crate::network::PlayerId;
use crate::stop::{Result, bad_argument};

/// The most delivery orders that one test may ask for.
pub const MOST_ORDERS: u32 = 100_000;

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "Join" => |c| c.m.expect_test_code("Join").and_then(|()| c.m.join()),
        "Become" => |c| {
            let player = player(c, "Become")?;
            c.m.deliver_early()?;
            c.m.become_player(player);
            Ok(Value::Null)
        },
        "Leave" => |c| player(c, "Leave").and_then(|player| c.m.leave(player)).map(|()| Value::Null),
        "Deliver" => |c| {
            c.m.expect_test_code("Deliver")?;
            c.m.expect_network("Deliver")?;
            let only = (c.count() == 1).then(|| player(c, "Deliver")).transpose()?;
            c.m.deliver(only).map(|()| Value::Null)
        },
        "AssertAgree" => |c| {
            c.m.expect_test_code("AssertAgree")?;
            c.m.expect_network("AssertAgree")?;
            c.m.assert_agreement(c.string(0).ok().as_deref()).map(|()| Value::Null)
        },
        "Explore" => |c| {
            c.m.expect_test_code("Explore")?;
            let orders = u32::try_from(c.int(0)).ok().filter(|orders| (1..=MOST_ORDERS).contains(orders));
            let refusal = || bad_argument(&format!("Mimic.Explore takes 1 to {MOST_ORDERS} orders"));
            c.m.network.orders_wanted = Some(orders.ok_or_else(refusal)?);
            Ok(Value::Null)
        },
        _ => return None,
    })
}

fn player(c: &Call, call: &str) -> Result<PlayerId> {
    c.m.expect_test_code(call)?;
    c.m.expect_player(c.arg(0), call)
}
