//! The compiler against the tables of a real SDK.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "it/harness.rs"]
mod harness;

use std::path::PathBuf;
use std::sync::LazyLock;

use scenewright_udon_api::{Api, Member, MemberKind, Passing, TypeRef};
use scenewright_udon_compiler::{Options, Source, compile};

static SDK: LazyLock<Api> = LazyLock::new(|| {
    let corpus = PathBuf::from(std::env::var_os("SCENEWRIGHT_CORPUS").expect("SCENEWRIGHT_CORPUS is set"));
    Api::from_tables(&corpus.join("udon"), None).unwrap()
});

#[test]
fn the_fixtures_give_the_same_values_as_with_the_core() {
    for (name, text) in harness::FIXTURES {
        assert_eq!(harness::run_tests(&SDK, text), text.matches("[UdonTest]").count(), "{name}");
    }
}

#[test]
fn numbers_become_members_of_wide_and_sparse_enums() {
    let text = harness::subject(
        r#"[UdonTest] void Casts() {
            int key = 310, centre = 514, flags = 2049;
            Assert.IsTrue((KeyCode)key == KeyCode.LeftCommand);
            Assert.IsTrue((TextureFormat)(key - 437) == TextureFormat.PVRTC_2BPP_RGBA);
            Assert.IsTrue((TMPro.TextAlignmentOptions)centre == TMPro.TextAlignmentOptions.Center);
            var both = (RenderTextureCreationFlags)flags;
            Assert.AreEqual(flags, (int)both);
        }"#,
    );
    assert_eq!(harness::run_tests(&SDK, &text), 1);
}

#[test]
fn forms_that_only_the_sdk_has_compile() {
    let text = harness::subject(
        "public LayerMask mask = 1 << 3; VRC_Pickup[] pickups;
        public void _onVideoPlay() => OnVideoPlay();
        public override void OnVideoPlay() {
            pickups = GetComponentsInChildren<VRC_Pickup>(true);
            pickups[0].Drop();
            if (Physics.Raycast(transform.position, Vector3.up, out var hit, 5, mask & ~4)) Instantiate(hit.collider.gameObject, transform);
            VRCRenderTexture.GetTemporary(8, 8, 0, RenderTextureFormat.ARGB32, RenderTextureReadWrite.sRGB, 1);
        }",
    );
    assert_eq!(compile(&[Source::new("A.cs", text)], &SDK, &Options::default()).diagnostics, []);
}

fn written(ty: &TypeRef) -> Option<String> {
    match ty {
        TypeRef::Named(id) => {
            Some(format!("global::{}", SDK.info(*id).full_name.replace('+', "."))).filter(|_| SDK.has_type(ty))
        }
        TypeRef::Array(element) => Some(written(element)? + "[]").filter(|_| SDK.has_type(ty)),
        _ => None,
    }
}

/// A method that uses the member, given values of exactly the types that it takes.
fn use_of(member: &Member, index: usize) -> Option<String> {
    let owner = written(&member.owner)?;
    let (mut parameters, mut arguments) = (vec![format!("{owner} self")], Vec::new());
    for (index, parameter) in member.parameters.iter().enumerate() {
        parameters.push(format!("{} p{index}", written(&parameter.ty)?));
        let word = match parameter.passing {
            Passing::Out => "out ",
            Passing::Ref => "ref ",
            Passing::Value | Passing::In => "",
        };
        arguments.push(format!("{word}p{index}"));
    }
    let (arguments, receiver) = (arguments.join(", "), if member.is_static { &owner } else { "self" });
    let access = match member.kind {
        MemberKind::Operator | MemberKind::Conversion => return None,
        _ if member.arity > 0 || !member.is_exposed() => return None,
        MemberKind::Constructor => format!("new {owner}({arguments})"),
        MemberKind::Method => format!("{receiver}.@{}({arguments})", member.name),
        MemberKind::Indexer => format!("self[{arguments}]"),
        _ => format!("{receiver}.@{}", member.name),
    };
    let is_exposed = |call: &Option<scenewright_udon_api::Call>| call.as_ref().is_some_and(|call| call.is_exposed);
    let mut body = String::new();
    if is_exposed(&member.call) || member.constant.is_some() {
        body += &if member.result == TypeRef::VOID { format!("{access}; ") } else { format!("_ = {access}; ") };
    }
    if is_exposed(&member.setter) {
        body += &format!("{access} = default;");
    }
    Some(format!("public void M{index}({}) {{ {body} }}\n", parameters.join(", ")))
}

/// Of every eighth type, unless `SCENEWRIGHT_STRIDE` says otherwise.
#[test]
fn every_exposed_member_compiles_and_passes_the_verifier() {
    let stride = std::env::var("SCENEWRIGHT_STRIDE").map_or(8, |stride| stride.parse().unwrap());
    let (mut sources, mut count) = (Vec::new(), 0);
    for (index, info) in SDK.types().iter().enumerate().step_by(stride) {
        let ty = TypeRef::Named(info.id);
        // These are bound to Unity's objects, and a twin serves in their place.
        let members = SDK
            .own_members(&ty)
            .filter(|member| !member.call.as_ref().is_some_and(|it| it.signature.contains("__TArray")));
        let methods: Vec<String> = members.enumerate().filter_map(|(index, member)| use_of(member, index)).collect();
        count += methods.len();
        sources.push(Source::new(
            index.to_string(),
            format!("class T{index} : UdonSharp.UdonSharpBehaviour {{\n{}}}", methods.concat()),
        ));
    }
    let diagnostics = compile(&sources, &SDK, &Options::default()).diagnostics;
    let line = |it: &scenewright_udon_compiler::Location| {
        sources[it.file.parse::<usize>().unwrap() / stride].text.lines().nth(it.start_line as usize - 1)
    };
    let wrong: Vec<_> = diagnostics.iter().map(|it| format!("{} in {:?}", it.message, line(&it.location))).collect();
    assert!(wrong.is_empty() && count > 1000, "{} of {count}: {wrong:#?}", wrong.len());
}

#[test]
fn a_texture_array_is_no_array_of_textures() {
    let text = harness::subject(
        "public Texture2DArray slices; public Texture2D[] several; public CubemapArray cubes;
        void F(Material to) { if (slices != null && slices.width > several.Length) to.SetTexture(\"_A\", slices); }",
    );
    assert_eq!(compile(&[Source::new("A.cs", text)], &SDK, &Options::default()).diagnostics, []);
}

#[test]
fn closures_and_collections_need_only_externs_that_the_sdk_has() {
    let folder = format!("{}/../udon-test/tests/fixtures", env!("CARGO_MANIFEST_DIR"));
    let read = |name: &str| std::fs::read_to_string(format!("{folder}/{name}.cs")).unwrap();
    let names = ["Logged", "Patterns", "Nulls", "Closures", "Arrays", "Collections"];
    let sources = names.map(|name| Source::new(name, read(&format!("features/{name}"))));
    assert_eq!(harness::programs(&compile(&sources, &SDK, &Options::default())).len(), 5);
    assert_eq!(harness::run_tests(&SDK, &read("Shelf")), 3);
}
