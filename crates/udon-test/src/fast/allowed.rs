//! The .NET types that plain C# may name. None of them reaches a file, a socket, a process or other code.

/// Each namespace with its types.
const TYPES: [(&str, &str); 11] = [
    (
        "System",
        "Object Void Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal String Array \
         Enum ValueType Type Math MathF Convert BitConverter Buffer Random Guid DateTime DateTimeOffset DateTimeKind \
         DayOfWeek TimeSpan TimeZoneInfo TypeCode MidpointRounding StringComparison StringSplitOptions \
         Base64FormattingOptions CharEnumerator IComparable IConvertible IDisposable IFormatProvider IFormattable \
         Index Range ReadOnlySpan`1 RuntimeFieldHandle RuntimeTypeHandle Attribute AttributeTargets",
    ),
    ("System.Collections", "IEnumerable IEnumerator ICollection IList"),
    ("System.Collections.Generic", "IEnumerable`1 IEnumerator`1"),
    ("System.Diagnostics", "Stopwatch DebuggerBrowsableState DebuggingModes"),
    ("System.Globalization", "CultureInfo CompareOptions DateTimeStyles NumberStyles TimeSpanStyles UnicodeCategory"),
    ("System.Reflection", "MemberInfo"),
    ("System.Runtime.CompilerServices", "RuntimeHelpers IsExternalInit DefaultInterpolatedStringHandler"),
    ("System.Text", "StringBuilder Encoding NormalizationForm"),
    // What tuples, records and `new T()` become.
    (
        "System",
        "ValueTuple`1 ValueTuple`2 ValueTuple`3 ValueTuple`4 ValueTuple`5 ValueTuple`6 ValueTuple`7 ValueTuple`8 \
         IEquatable`1 IComparable`1 Activator Func`1 Nullable`1 Action",
    ),
    ("System.Collections.Generic", "EqualityComparer`1"),
    (
        "System.Text.RegularExpressions",
        "Regex RegexOptions Match MatchCollection Group GroupCollection Capture CaptureCollection",
    ),
];

pub(super) fn names() -> impl Iterator<Item = String> {
    TYPES.iter().flat_map(|(space, types)| types.split_whitespace().map(move |name| format!("{space}.{name}")))
}

pub(super) fn is_allowed(namespace: &str, name: &str) -> bool {
    TYPES.iter().any(|(space, types)| *space == namespace && types.split_whitespace().any(|each| each == name))
}
