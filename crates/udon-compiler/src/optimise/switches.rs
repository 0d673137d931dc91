//! Turns a chain of tests for equality into a jump through a table.

use foldhash::HashMap;

use super::body::{Body, Exit, Op, Origin, Var};
use super::context::Context;
use super::effects::Operator;
use super::extremes::CLAMP;
use super::graph::predecessors;
use super::types::Ty;
use crate::ir::Value;

const MAX_ROWS: i128 = 1024;
const INDEX_OF: &str = "SystemArray.__IndexOf__SystemArray_SystemObject__SystemInt32";

#[derive(Clone, Default)]
pub(super) struct Tables {
    /// By block, whose branch then stands for the table: its condition is the index.
    pub rows: HashMap<usize, Vec<usize>>,
    /// By block: whether nothing reaches it any more, as when its test went into a table.
    pub is_absorbed: Vec<bool>,
}

struct Link {
    subject: Var,
    ty: Ty,
    label: Var,
    target: usize,
    next: usize,
}

/// A chain runs half of its tests on average, so a table pays from twice as many cases as it has externs.
fn pays(cases: usize, externs: usize) -> bool {
    cases >= (2 * externs).max(3)
}

pub(super) fn make_tables(cx: &mut Context, body: &mut Body) -> Tables {
    let mut tables = Tables { is_absorbed: vec![false; body.blocks.len()], ..Tables::default() };
    if (0..body.blocks.len()).filter_map(|block| link(cx, body, block)).nth(2).is_none() {
        return tables;
    }
    let (predecessors, reads) = (predecessors(body), body.mentions().reads);
    let mut is_seen = vec![false; body.blocks.len()];
    for head in 0..body.blocks.len() {
        let (mut blocks, mut links, mut at) = (Vec::new(), Vec::<Link>::new(), head);
        while let Some(link) = link(cx, body, at).filter(|_| !is_seen[at])
            && body.blocks[at].exit.condition().is_some_and(|it| reads.get(it.0 as usize) == Some(&1))
            && links.first().is_none_or(|first| {
                (first.subject, first.ty) == (link.subject, link.ty)
                    && body.blocks[at].ops.len() == 1
                    && predecessors[at].len() == 1
            })
        {
            blocks.push(at);
            (is_seen[at], at) = (true, link.next);
            links.push(link);
        }
        let Some(first) = body.blocks[head].ops.last().filter(|_| links.len() >= 3) else { continue };
        // A search takes any object, so a first test stays to halt on a value of the wrong type.
        let (origin, kept) = (first.origin, usize::from(!first.is_idle));
        let at_once = dense(cx, body, head, &links, origin);
        // Where 0 is the first and lowest case, testing for it costs what shifting the others would, and is quicker for 0.
        let is_shifted =
            at_once.as_ref().is_none_or(|(ops, _)| ops.len() > 1) && cx.whole(links[0].label, Ty::INT) == Some(0);
        let after_zero = is_shifted.then(|| dense(cx, body, blocks[1], &links[1..], origin)).flatten();
        let after_zero = after_zero.filter(|(ops, _)| ops.len() == 1).map(|table| (1, table));
        let dense = after_zero.or(at_once.map(|table| (0, table)));
        let Some((kept, (ops, rows))) = dense.or_else(|| Some((kept, searched(cx, body, &links[kept..], origin)?)))
        else {
            continue;
        };
        let block = &mut body.blocks[blocks[kept]];
        block.ops.pop();
        let index = ops.last().and_then(|op| op.result).unwrap_or(links[0].subject);
        block.ops.extend(ops);
        block.exit = Exit::branch(index, at, at);
        tables.rows.insert(blocks[kept], rows);
    }
    drop_unreached(body, &mut tables);
    tables
}

/// Besides the tests, a table may leave out a case that its index cannot have.
fn drop_unreached(body: &mut Body, tables: &mut Tables) {
    tables.is_absorbed.fill(true);
    let mut pending = vec![0];
    while let Some(block) = pending.pop() {
        if std::mem::take(&mut tables.is_absorbed[block]) {
            match tables.rows.get(&block) {
                Some(rows) => pending.extend(rows),
                None => pending.extend(body.blocks[block].exit.targets()),
            }
        }
    }
    for (index, block) in body.blocks.iter_mut().enumerate().filter(|(index, _)| tables.is_absorbed[*index]) {
        (block.ops, block.exit) = (Vec::new(), Exit::Return);
        tables.rows.remove(&index);
    }
}

fn link(cx: &Context, body: &Body, block: usize) -> Option<Link> {
    let Exit::Branch { condition, then, otherwise, .. } = body.blocks[block].exit else { return None };
    let test = body.blocks[block].ops.last().filter(|test| test.result == Some(condition))?;
    let callee = cx.callee(test.callee()?);
    let (target, next) = match callee.operator {
        Operator::Equal => (then, otherwise),
        Operator::Unequal => (otherwise, then),
        _ => return None,
    };
    let (subject, label, ty) = (test.inputs[0], test.inputs[1], callee.inputs[0]);
    let is_label = match ty {
        Ty::STRING => cx.is_null(label) || matches!(cx.value(label), Some(Value::String(_))),
        _ => (ty == Ty::INT || ty.is_narrow()) && cx.whole(label, ty).is_some(),
    };
    (is_label && subject != condition).then_some(Link { subject, ty, label, target, next })
}

/// The operations that give the index, and the rows.
type Table = (Vec<Op>, Vec<usize>);

fn dense(cx: &mut Context, body: &mut Body, head: usize, links: &[Link], origin: Origin) -> Option<Table> {
    let (Link { subject, ty, .. }, fallback) = (&links[0], links.last()?.next);
    let labels = links.iter().map(|link| cx.whole(link.label, link.ty)).collect::<Option<Vec<_>>>()?;
    let (low, high) = (*labels.iter().min()?, *labels.iter().max()?);
    let limit = MAX_ROWS.min(16 * labels.len() as i128 + 64);
    let masked = body.blocks[head].ops.iter().rfind(|op| cx.overwrites(op, *subject));
    let masked = masked.filter(|op| cx.int_operator_of(op) == Some(Operator::And));
    let mask = masked.and_then(|op| cx.whole(op.inputs[1], Ty::INT)).filter(|mask| (0..limit).contains(mask));
    // Row 0 and the last row take what lies outside.
    let shift = if mask.is_some() || low > 0 && high < limit { 0 } else { 1 - low };
    let last = mask.unwrap_or(high + shift + 1);
    let externs = 1 + usize::from(*ty != Ty::INT) + usize::from(shift != 0) + usize::from(mask.is_none());
    if last > limit || !pays(links.len(), externs) {
        return None;
    }
    let (mut ops, mut index, own) = (Vec::new(), *subject, body.add_local(Ty::INT));
    let mut step = |id, rest: &[Var]| {
        ops.push(Op::call(id, &[&[index], rest].concat(), Some(own), origin));
        index = own;
    };
    if *ty != Ty::INT {
        step(cx.extern_named(&format!("SystemConvert.__ToInt32__{}__SystemInt32", cx.types.name(*ty)))?, &[]);
    }
    if shift != 0 {
        step(cx.operator(Operator::Add, Ty::INT)?, &[cx.int(shift)]);
    }
    if mask.is_none() {
        step(cx.extern_named(CLAMP)?, &[cx.int(0), cx.int(last)]);
    }
    let mut rows = vec![fallback; last as usize + 1];
    for (link, label) in links.iter().zip(labels).rev().filter(|(_, label)| (0..=last).contains(&(label + shift))) {
        rows[(label + shift) as usize] = link.target;
    }
    Some((ops, rows))
}

/// For strings, and numbers that lie far apart.
fn searched(cx: &mut Context, body: &mut Body, links: &[Link], origin: Origin) -> Option<Table> {
    let Link { subject, ty, .. } = links[0];
    // `==` reads a null as zero, and a search does not.
    let is_exact = body.locals.get(subject.0 as usize).is_some_and(|local| local.is_exact && local.ty == ty);
    if !pays(links.len(), 3) || !is_exact && links.iter().any(|link| cx.whole(link.label, ty) == Some(0)) {
        return None;
    }
    let items = links.iter().map(|link| cx.value(link.label).cloned()).collect::<Option<_>>()?;
    let (search, name) = (cx.extern_named(INDEX_OF)?, format!("{}Array", cx.types.name(ty)));
    let array = cx.extern_named(&format!("{name}.__ctor__SystemInt32__{name}"))?;
    let labels = cx.made(cx.callee(array).result, Value::Array { ty: name, items });
    let (index, one) = (body.add_local(Ty::INT), cx.int(1));
    let add = cx.on_ints(Operator::Add, [index, one], index, origin)?;
    let rows = [links.last()?.next].into_iter().chain(links.iter().map(|link| link.target)).collect();
    Some((vec![Op::call(search, &[labels, subject], Some(index), origin), add], rows))
}
