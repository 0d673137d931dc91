//! What `spec` says of the language. docs/udon-language.md holds the same lines, and a test compares them.

/// The base classes, attributes and test helpers, as C#.
pub const BUILTINS: &str = include_str!("builtins.cs");

/// The C# that compiles, a Markdown line each.
pub const SUPPORTED: &[&str] = &[
    "Classes that derive from `UdonSharpBehaviour` or `TsukimiBehaviour`: partial, abstract and inherited, with virtual methods and properties.",
    "Fields, constants, properties, indexers, overloads, and `ref`, `out`, `in`, `params`, optional and named arguments.",
    "Static methods and properties of any class, extension methods, and generic methods.",
    "Your own classes and structs: constructors, inheritance, virtual members, operators, and overrides of `ToString`, `Equals` and `GetHashCode`.",
    "Records, with `with` and `init`; tuples; and deconstruction.",
    "Interfaces, on behaviours and on your own types, and `GetComponent` for one.",
    "Generic classes, structs and interfaces with constraints, generic bases of behaviours, and generic methods of other behaviours.",
    "Classes with only static members as the type of a value that is cast from `object`, as in UdonSharp.",
    "Enums, nested ones too; arrays, jagged ones too; object and collection initialisers.",
    "`List<T>`, `Dictionary<K,V>`, `HashSet<T>`, `Queue<T>` and `Stack<T>` with their interfaces; multidimensional arrays; indices and ranges.",
    "Local functions, lambdas, method groups, `Action`, `Func`, your own delegates, and events, also between behaviours.",
    "The patterns of C# 9, `is`, `as`, `when` and switch expressions; `?.`, `?[]` and nullable value types.",
    "`if`, `switch`, `for`, `foreach` over arrays, strings, transforms and whatever has a `GetEnumerator`, `while`, `do`, `break`, `continue` and `return`.",
    "Every operator on numbers, `bool`, `char`, strings and enums; `?:`, `??` and `??=`; the operators and conversions that Udon's types declare.",
    "Interpolated and verbatim strings, `nameof`, `default`, `sizeof`, `unchecked`, `new()`, and `typeof` of Udon's types.",
    "Recursion, with or without `[RecursiveMethod]`.",
    "Fields, properties and methods of other behaviours, and `GetComponent` and its kin for a behaviour's type.",
    "Events, `[UdonSynced]`, `[UdonBehaviourSyncMode]`, `[FieldChangeCallback]`, `[NetworkCallable]` and `[DefaultExecutionOrder]`.",
    "`#if` and `[Conditional]`, with `COMPILER_UDONSHARP` and `UDONSHARP` defined.",
];

/// The C# that is refused with a diagnostic, a Markdown line each.
pub const UNSUPPORTED: &[&str] = &[
    "`try`, `throw`, `goto`, `yield`, `await`, `lock`, `using` statements, `checked` and unsafe code.",
    "Constructors of behaviours, static constructors, finalizers, `required`, and parameters on a type that is no record.",
    "A record's own `PrintMembers`, and `with` on one that has its own copy constructor.",
    "Objects of a class that derives from one of Unity's or the SDK's, and type tests for an array of your own type.",
    "Static fields that are not `const`.",
    "LINQ, `IEqualityComparer<T>`, collections other than the five above, and Unity's methods that take a `List<T>` or a delegate.",
    "A generic local function inside a generic function, and type tests for a delegate or a multidimensional array.",
    "List patterns, `A.B:` in a pattern, lambdas with no delegate type, raw strings, `>>>` and collection expressions, which are all newer than Unity's C# 9.",
    "Partial methods, a behaviour that overrides `ToString`, `Equals` or `GetHashCode`, and `typeof` of your own behaviours, enums and interfaces.",
    "A method or Inspector field that would take the exported name of a base class's.",
];

/// Where a program does not do what C# does, a Markdown line each.
pub const DIFFERENCES: &[&str] = &[
    "There are no exceptions. Where C# would throw, the behaviour halts and runs no further event.",
    "A cast to your own class, struct or interface is checked. Any other between reference types, or from `object`, is not. A value of the wrong type halts the behaviour where it is next used. So does one of the SDK's enums that is unboxed as an integer, or the reverse.",
    "Your own enums are stored as their integers. As an `object`, which `Debug.Log` and `string.Format` take, one shows and equals its number. `ToString()`, `+` and interpolation show its name.",
    "`GetType()` gives the stored type: `UdonBehaviour` for a behaviour, `Component[]` for an array of behaviours, `object[]` for a jagged array, and the integer type for your own enum.",
    "`typeof` and `GetType()` of your own class or struct give no `System.Type`, but a value with `==`, `Name`, `FullName` and `ToString()`. It can be compared with any `GetType()`. Otherwise, `GetType()` on an `object` or an interface that holds one gives `object[]`.",
    "A behaviour that uses none of your own classes and structs takes one that it gets as an `object` for an `object[]`.",
    "The hash codes of structs, records and tuples are not .NET's. A struct counts as assigned once one of its fields is.",
    "A boxed value has no identity, so do not compare two with `==` on `object`.",
    "A `ref`, `out` or `in` argument is copied in, and back, if it is an array element, a local that a delegate captures, a part of a struct or a field of an object or of another behaviour, or if the method is another behaviour's. So is the struct that one of its methods changes. Until the call returns, the variable keeps its old value.",
    "A delegate runs in the behaviour that made it, and two are equal only if one behaviour made both.",
    "Each arm of a `switch` reads the properties that its pattern names, where C# may read one once for all arms.",
    "A number becomes one of the SDK's enums through a table. The table holds every member and, for most enums, every number up to the next power of two. Any other number halts the behaviour.",
    "A field initialiser is stored with the program if it is made of constants: also arrays, vectors, quaternions, colours, a `LayerMask` or a `VRCUrl`. Any other runs just before the behaviour's first event, if the field is still zero or null. Until then, other behaviours read zero or null.",
    "A synced `string` starts as `\"\"` where C# gives null.",
    "A call on another behaviour is an event. If that behaviour has halted, nothing runs, and the result is that of its last call.",
    "A cast of a `float` or `double` that is out of the integer's range gives what an x64 processor gives. C# leaves that result open.",
    "UdonSharp's manual says that a method which changes its struct, such as `Vector3.Normalize()`, has no effect in the game. The test machine changes the struct as C# does. `v = v.normalized` is safe in both.",
];
