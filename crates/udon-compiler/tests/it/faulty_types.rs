//! Cases for `diagnostics`, about plain types, interfaces and tuples.

/// Each code with members that break its rule once. `»` marks where the diagnostic starts.
pub const OF_TYPES: &[(&str, &[&str])] = &[
    (
        "UDON0002",
        &[
            "class A { static »A() { } public int n; } object F() => new A();",
            "class A { ~»A() { } } object F() => new A();",
            "class »A(int n) { public int m; } object F() => new A();",
            "public override string »ToString() => name;",
            "record R(int N) { protected R(R other) { } } R F(R r) => »r with { N = 1 };",
            "class A { public int n; } public bool F(object o) => »o is A[];",
            "class A { public int n; } public void F(A[] all) => »Array.BinarySearch(all, all[0]);",
            "class A { public virtual void G() { } } class B : A { public override void G() { »throw null; } } public void F(A a) => a.G();",
        ],
    ),
    (
        "UDON0005",
        &[
            "class A { public int n; A(int a) { } »A(int b) { } } A a;",
            "»(int a, int a) pair;",
            "»(int Item2, int b) pair;",
        ],
    ),
    ("UDON0006", &["class A { A() { } } object F() => »new A();", "class A { int n; } int F(A a) => a.»n;"]),
    (
        "UDON0007",
        &[
            "abstract class A { } object F() => »new A();",
            "interface I { } object F() => »new I();",
            "T F<T>() => »new T();",
            "class A { int n; int m = »n; } object F() => new A();",
            "class A { public A(int n) { } int m; A() : this(»m) { } public static A Make() => new A(); } object F() => A.Make();",
            "struct S { int n; public Func<int> G() => »() => n; } object F(S s) => s.G();",
        ],
    ),
    (
        "UDON0008",
        &[
            "class A { } class B { } A F(B b) => (A)»b;",
            "struct S { } S s = »null;",
            "class Box<T> where T : class { } Box<int> »box;",
            "interface I { } class Box<T> where T : I { } class »B : Box<string> { public int n; } B b;",
            "interface I<T> { } I<object> F(I<string> i) => »i;",
            "void F() { var (a, b) = »(1, 2, 3); }",
            "int n = »(1, null);",
            "void F() { var t = »(1, null); }",
            "(int, int) t = (1, »\"\");",
        ],
    ),
    (
        "UDON0009",
        &[
            "class A { public A(int n) { } } class »B : A { } object F() => new B();",
            "interface I { } static void G<T>() where T : I { } void F() => »G<int>();",
            "class A { public A(int n) { } } static void G<T>() where T : new() { } void F() => »G<A>();",
            "record R(int A, int B); void F(R r) { var (a, b, c) = »r; }",
        ],
    ),
    (
        "UDON0010",
        &[
            "struct S { } bool F(S s) => »s == s;",
            "struct S { } bool F(S s) => »s == null;",
            "class A { } object F(A a) => »a with { };",
        ],
    ),
    (
        "UDON0011",
        &[
            "record R(int N); void F(R r) { »r.N = 1; }",
            "struct S { public int n; } S P { get; set; } void F() { »P.n = 1; }",
            "struct S { public int n; } readonly S s; void F() { »s.n = 1; }",
            "struct S { public int n; } void F(S[] all) { foreach (S s in all) »s.n = 1; }",
            "struct S { int n; public readonly void G() { »n++; } } void F(S s) => s.G();",
            "class A { public readonly int n; } object F() => new A { »n = 1 };",
            "class A { public int N { get; } public void G() { »N = 1; } } void F(A a) => a.G();",
            "class A { public void G() { »this = null; } } void F(A a) => a.G();",
        ],
    ),
    (
        "UDON0012",
        &[
            "struct S { public int n; } int F() { S s; return »s.n; }",
            "int F() { int a, b; (a, b) = (1, »a); return b; }",
        ],
    ),
    (
        "UDON0015",
        &[
            "interface I { void G(); } class »A : I { void G() { } } A a;",
            "interface I { int P { get; set; } } class »A : I { public int P => 1; } A a;",
            "class »A : IComparable<A> { } A a;",
            "interface I { } class A : I { void I.»G() { } } A a;",
            "interface I { int »n; } I i;",
            "interface I<out T> { void »G(T item); } I<int> i;",
            "abstract class A { public abstract void G(); } class »B : A { } B b;",
            "struct »S { S inner; } S s;",
            "struct »S<T> { S<S<T>> inner; } public void F(S<int> s) { }",
            "struct S { public virtual void »G() { } } S s;",
            "readonly struct S { int »n; } S s;",
            "class A { public »A() : this() { } } object F() => new A();",
            "class A { public int n; public static bool operator »==(A a, A b) => true; } A a;",
            "record R(int N) { public »R() { } } R r;",
            "class A<T> { public virtual T G() => default; } class B : A<int> { public override long »G() => 1; } B b;",
        ],
    ),
    ("UDON0017", &["struct S { public int n; } [UdonSynced] S »s;", "[UdonSynced] (int, int)[] »pairs;"]),
    ("UDON0018", &["record R(int N); [NetworkCallable] public void »F(R r) { }"]),
    (
        "UDON0021",
        &[
            "class Nest<T> { public void G() => »new Nest<Nest<T>>().G(); } public void F(Nest<int> nest) => nest.G();",
            "»(int, int, int, int, int, int, int, int, int, int, int, int, int, int, int, int, int) wide;",
        ],
    ),
    (
        "UDON0110",
        &[
            "public struct S { public int n; } public S »s;",
            "interface I { } [SerializeField] I[] »all;",
            "public int? »maybe;",
        ],
    ),
    (
        "UDON0111",
        &[
            "»record class R(int N);",
            "void F(int a) { »(a, var b) = (1, 2); }",
            "record struct »R(int N); R r;",
            "struct S { int n; public »S() { n = 1; } } S s;",
            "struct S { int »n = 1; public S(int m) { } } S s;",
            "struct S { int n, m; public »S(int a) { n = a; } } object F() => new S(1);",
            "struct S { public int n; } S F(S s) => »s with { n = 1 };",
        ],
    ),
];
