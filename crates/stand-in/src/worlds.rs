//! The package's part for VRChat worlds, with a stand-in for the SDK.

use std::path::PathBuf;

use crate::csc::Assembly;
use crate::program::{Program, package_folder, sources_in, stand_in};

impl Program {
    /// `csharp/worlds/Main.cs` says what it takes. `behaviours` are compiled with it, as Unity would compile them.
    pub fn for_worlds(behaviours: PathBuf) -> Self {
        let own =
            ["Udon", "Editor/Command.cs", "Runtime/Wire/Json.cs", "Runtime/Wire/LinkError.cs", "Runtime/Wire/Hub.cs"];
        let places: Vec<_> =
            own.iter().map(|it| package_folder().join(it)).chain([stand_in("worlds"), behaviours]).collect();
        let symbols = vec!["SCENEWRIGHT_NETWORK_CALLS"];
        Self(Assembly { name: "Worlds", sources: sources_in(&places), symbols, is_program: true }.compile(&[]))
    }
}
