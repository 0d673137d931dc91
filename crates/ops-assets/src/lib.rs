//! Operations on assets, scenes as files, and settings.

mod asset_copy;
mod asset_delete;
mod asset_find;
mod asset_folder;
mod asset_info;
mod asset_move;
mod asset_text;
pub mod asset_type;
pub mod build_list;
pub mod damage;
mod importer;
mod importer_names;
mod importer_values;
mod layers;
mod manifest;
mod material;
mod new_project;
mod own_package;
mod packages;
mod references;
mod registries;
mod scene_build;
mod scene_create;
mod settings_file;
mod sorting_layers;
mod sprites;
mod tag_manager;
mod tags;

pub use asset_find::Glob;
pub use manifest::Manifest;
pub use material::{MaterialValues, shader_names};
pub use new_project::new_project_files;
pub use own_package::{OwnPackage, ship_own_package};
use scenewright_ops::{Entry, entry};

/// This family's rows of the registry.
pub const OPERATIONS: &[Entry] = &[
    entry::<asset_find::AssetFind>(),
    entry::<asset_info::AssetInfo>(),
    entry::<asset_text::ReadText>(),
    entry::<references::References>(),
    entry::<asset_folder::CreateFolder>(),
    entry::<asset_copy::CopyAsset>(),
    entry::<scene_create::CreateScene>(),
    entry::<asset_copy::CopyScene>(),
    entry::<asset_move::MoveAsset>(),
    entry::<asset_delete::DeleteAsset>(),
    entry::<material::MaterialInfo>(),
    entry::<material::CreateMaterial>(),
    entry::<material::SetMaterial>(),
    entry::<material::ShaderInfo>(),
    entry::<importer::ImporterSettings>(),
    entry::<importer::SetImporterSettings>(),
    entry::<scene_build::BuildList>(),
    entry::<scene_build::SetBuildList>(),
    entry::<scene_build::AddToBuild>(),
    entry::<scene_build::RemoveFromBuild>(),
    entry::<tag_manager::TagsAndLayers>(),
    entry::<tags::AddTag>(),
    entry::<tags::RemoveTag>(),
    entry::<layers::AddLayer>(),
    entry::<layers::RemoveLayer>(),
    entry::<sorting_layers::AddSortingLayer>(),
    entry::<packages::ListPackages>(),
    entry::<packages::AddPackage>(),
    entry::<packages::RemovePackage>(),
    entry::<own_package::Install>(),
    entry::<own_package::Remove>(),
    entry::<registries::AddRegistry>(),
    entry::<registries::RemoveRegistry>(),
];
