//! The .NET types that plain C# may name. None of them reaches a file, a socket, a process or other code.

/// Each namespace with its types.
const TYPES: [(&str, &str); 12] = [
    (
        "System",
        "Object Void Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal String Array \
         Enum ValueType Type Math MathF Convert BitConverter Buffer Random Guid DateTime DateTimeOffset DateTimeKind \
         DayOfWeek TimeSpan TimeZoneInfo TypeCode MidpointRounding StringComparison StringSplitOptions \
         Base64FormattingOptions CharEnumerator IComparable IConvertible IDisposable IFormatProvider IFormattable \
         Index Range ReadOnlySpan`1 RuntimeFieldHandle RuntimeTypeHandle Attribute AttributeTargets \
         Nullable`1 Delegate MulticastDelegate IAsyncResult AsyncCallback Predicate`1 Comparison`1 Converter`2 Action \
         Action`1 Action`2 Action`3 Action`4 Action`5 Action`6 Action`7 Action`8 Func`1 Func`2 Func`3 Func`4 Func`5 \
         Func`6 Func`7 Func`8 Func`9 InvalidOperationException",
    ),
    ("System.Collections", "IEnumerable IEnumerator ICollection IList"),
    (
        "System.Collections.Generic",
        "IEnumerable`1 IEnumerator`1 ICollection`1 IList`1 IReadOnlyCollection`1 IReadOnlyList`1 IReadOnlyDictionary`2 \
         IComparer`1 List`1 Dictionary`2 HashSet`1 Queue`1 Stack`1 KeyValuePair`2 Enumerator KeyCollection \
         ValueCollection CollectionExtensions",
    ),
    ("System.Diagnostics", "Stopwatch DebuggerBrowsableState DebuggingModes"),
    ("System.Globalization", "CultureInfo CompareOptions DateTimeStyles NumberStyles TimeSpanStyles UnicodeCategory"),
    ("System.Reflection", "MemberInfo"),
    (
        "System.Runtime.CompilerServices",
        "RuntimeHelpers IsExternalInit DefaultInterpolatedStringHandler SwitchExpressionException",
    ),
    // For the `+=` of an event.
    ("System.Threading", "Interlocked"),
    ("System.Text", "StringBuilder Encoding NormalizationForm"),
    // What tuples, records and `new T()` become.
    (
        "System",
        "ValueTuple`1 ValueTuple`2 ValueTuple`3 ValueTuple`4 ValueTuple`5 ValueTuple`6 ValueTuple`7 ValueTuple`8 \
         IEquatable`1 IComparable`1 Activator",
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
