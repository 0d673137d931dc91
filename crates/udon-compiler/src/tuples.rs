//! The C# of `System.ValueTuple`, which has a declaration for each number of items.

use std::fmt::Write;
use std::sync::LazyLock;

use crate::limits::MAX_TUPLE_ITEMS;

pub(crate) static SOURCE: LazyLock<String> = LazyLock::new(|| {
    let mut text = "namespace System {\n".to_owned();
    for count in 2..=MAX_TUPLE_ITEMS {
        let each = |pattern: &str, between| {
            Vec::from_iter((1..=count).map(|n| pattern.replace('#', &n.to_string()))).join(between)
        };
        let (types, fields) = (each("T#", ", "), each("public T# Item#;", " "));
        _ = write!(text, "public struct ValueTuple<{types}> : IComparable<({types})> {{ {fields}");
        // .NET's longer tuples are nested ones.
        if count < 8 {
            _ = write!(text, " public ValueTuple({}) {{ {} }}", each("T# item#", ", "), each("Item# = item#;", " "));
        }
        text += " }\n";
    }
    text + "}"
});
