//! The catalogue of diagnostics. `TUKI` codes mean what they mean in TsukimiCode; `UDON` codes are ours.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

/// Where the fix belongs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The form is not accepted; another form compiles.
    Subset,
    /// The runtime cannot do it in any form.
    Environment,
    /// A limit is passed.
    Cost,
    /// The compiler failed.
    Tool,
}

/// It serializes as a row of the `diagnostics` tool.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Rule {
    pub code: &'static str,
    #[serde(rename = "defaultSeverity")]
    pub severity: Severity,
    #[serde(rename = "en")]
    pub explain: &'static str,
    #[serde(rename = "fixTemplate")]
    pub fix: &'static str,
    pub origin: Origin,
}

impl Rule {
    /// Whether correct code can break it when only the core API is known.
    pub fn depends_on_api(&self) -> bool {
        [&NOT_EXPOSED, &TYPE_ABSENT, &UNKNOWN_NAME, &ARGUMENTS, &OPERATOR, &CONVERSION].contains(&self)
    }
}

macro_rules! catalogue {
    ($($name:ident $code:literal $severity:ident $origin:ident $explain:literal $fix:literal)*) => {
        $(#[doc = $explain]
        pub static $name: Rule =
            Rule { code: $code, severity: Severity::$severity, explain: $explain, fix: $fix, origin: Origin::$origin };)*
        /// Every rule, by code.
        pub static RULES: &[&Rule] = &[$(&$name),*];
    };
}

catalogue! {
    NOT_EXPOSED "TUKI0101" Error Subset
        "This API is not exposed to Udon."
        "This API is not exposed to Udon. Use an API that exists in the Udon extern set (see the `spec` tool, topic \"api\")."
    TYPE_ABSENT "TUKI0102" Error Subset
        "This type does not exist in Udon (outside the extern database)."
        "Use a type that Udon has (see the `spec` tool, topic \"api\"), or pass the source that declares it. The collections that compile are arrays, List<T>, Dictionary<K,V>, HashSet<T>, Queue<T> and Stack<T>."
    SYNTAX "UDON0001" Error Subset
        "The text is not valid C#."
        "Correct the syntax at this place. If it looks right, look for a bracket or quote left open above it."
    NOT_SUPPORTED "UDON0002" Error Subset
        "This is C#, but not a part of it that compiles to Udon."
        "Write it another way (see the `spec` tool, topic \"subset\"), or hide editor-only code with `#if !COMPILER_UDONSHARP`."
    UNKNOWN_NAME "UDON0003" Error Subset
        "Nothing of this name is declared here."
        "Check the spelling and the `using` lines, and pass every source that the behaviour depends on."
    AMBIGUOUS "UDON0004" Error Subset
        "A name or a call can mean more than one thing."
        "Write the type's full name, or cast the arguments to the types of the overload that you mean."
    DUPLICATE "UDON0005" Error Subset
        "Two things have the same name or value where only one may."
        "Rename or remove one of them."
    INACCESSIBLE "UDON0006" Error Subset
        "The member is private or protected, and this code is outside its reach."
        "Make the member public, or use one that is."
    WRONG_KIND "UDON0007" Error Subset
        "The name means another kind of thing than is needed here: a type, a method, a value, static or not."
        "Call a method with `()`, reach a static member through its type, and an instance member through an object."
    CONVERSION "UDON0008" Error Subset
        "A value does not have the type that is needed here."
        "Add a cast if one exists, or change the type of the value or of its destination."
    ARGUMENTS "UDON0009" Error Subset
        "No overload that Udon has takes these arguments."
        "Match one of the listed overloads in number, types, `ref` and `out`."
    OPERATOR "UDON0010" Error Subset
        "The operator is not defined for these types."
        "Cast an operand, or use a method that does the job."
    NOT_ASSIGNABLE "UDON0011" Error Subset
        "This cannot be assigned to, or cannot be read."
        "Use a variable, or a property that has the needed accessor. To change part of a struct that a property returns, copy it to a local, change that and assign it back."
    UNASSIGNED "UDON0012" Error Subset
        "A variable can be used before it has a value."
        "Give it a value on every path that leads here."
    CONTROL_FLOW "UDON0013" Error Subset
        "Control can reach a place that it must not, or a jump has no target."
        "End every path of the method with `return`, and every `switch` section with `break`."
    CONSTANT "UDON0014" Error Subset
        "A constant is needed, or a constant's value cannot be worked out."
        "Use a literal or a `const` in its type's range; `unchecked(...)` lets it wrap."
    DECLARATION "UDON0015" Error Subset
        "The declaration breaks a rule of C#."
        "Change its modifiers, type or body as the message says."
    EVENT "UDON0016" Error Subset
        "A method has an event's name but not its signature."
        "Give it the event's parameters or none, or rename it."
    SYNC "UDON0017" Error Environment
        "VRChat cannot sync this field in this way."
        "Sync numbers, bool, char, string, vectors, Quaternion, colours, VRCUrl or arrays of those, in a behaviour whose sync mode allows it."
    NETWORK_CALL "UDON0018" Error Environment
        "VRChat cannot call this method over the network."
        "Make it public, void, not static, virtual or overloaded, with a name that has no leading `_` and at most 8 plain parameters of syncable types."
    FIELD_CALLBACK "UDON0019" Error Subset
        "A field's change callback is declared or used wrongly."
        "Name a property of the field's type. From other behaviours, set that property and not the field."
    TEST "UDON0020" Error Subset
        "A test is declared wrongly, or test-only code is reached by the shipped program."
        "A test is an instance method with no parameters or result. Use Assert, TestWorld and Mimic only in tests, and in private methods that only tests call."
    TOO_LARGE "UDON0021" Error Cost
        "The source or the program passes a limit of size or nesting."
        "Split it into smaller files, methods or expressions."
    INTERNAL "UDON0022" Error Tool
        "The compiler failed on this source."
        "This is a fault in the compiler and not in your code. Please report it with the source."
    NO_BEHAVIOUR "UDON0100" Warning Subset
        "The sources declare no behaviour, so nothing but their syntax was checked."
        "Derive a class from UdonSharpBehaviour or TsukimiBehaviour, or pass the behaviours that use this code too."
    LOST_EVENT "UDON0101" Warning Subset
        "An event is sent by a name that nothing will answer."
        "Name a public method with no parameters, or a [NetworkCallable] one with its arguments. A name that starts with `_` cannot be sent over the network."
    LATE_INITIALIZER "UDON0102" Warning Subset
        "An Inspector field's initialiser runs in the game, and only if the field is still zero or null."
        "Use a constant or a plain constructor of constants, so that the Inspector shows the value and can set it to zero."
    SYNC_MODE "UDON0103" Warning Environment
        "The field's sync does not suit the behaviour's sync mode."
        "Sync arrays in Manual mode, and interpolate in Continuous mode."
    CODE_PAGE "UDON0104" Warning Subset
        "The script is saved in a code page, such as Shift-JIS, so its names and strings are misread."
        "Save the script as UTF-8, which is how UdonSharp reads it."
    NEAR_MISS "UDON0105" Warning Subset
        "This looks like an attribute or an event that Udon acts on, and is none."
        "Use the name that the message gives."
    NOT_IN_INSPECTOR "UDON0110" Warning Environment
        "The Inspector cannot show or set a field of this type, so the field starts with its initialiser."
        "Make it private or mark it [NonSerialized]. For the Inspector, use fields of Unity's types or of behaviours, and build the value in Start."
    NEWER_CSHARP "UDON0111" Warning Environment
        "This compiles to Udon, but Unity also compiles the script, as C# 9, and will refuse it."
        "Write it as the message says."
}
