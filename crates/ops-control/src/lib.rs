//! Play, compile, the console, code and packages in the editor.

mod code;
mod console;
mod deploy;
mod docs;
mod editors;
mod events;
mod info;
mod layers;
mod menu;
mod packages;
mod play;
mod query;
mod raw;
mod refresh;
mod select;
mod send;
mod server;
mod tags;
mod undo;
mod unmeasured;
mod workspace;

use scenewright_live::{Handler, handler};

/// This family's rows of the registry.
pub fn operations() -> Vec<&'static dyn Handler> {
    vec![
        handler::<editors::EditorState>(),
        handler::<editors::ListEditors>(),
        handler::<editors::ChooseEditor>(),
        handler::<editors::Context>(),
        handler::<play::Play>(),
        handler::<play::Pause>(),
        handler::<play::Stop>(),
        handler::<refresh::Refresh>(),
        handler::<refresh::Compile>(),
        handler::<console::Console>(),
        handler::<console::ClearConsole>(),
        handler::<events::Events>(),
        handler::<workspace::Selection>(),
        handler::<select::Select>(),
        handler::<workspace::Windows>(),
        handler::<workspace::ProjectInfo>(),
        handler::<workspace::ActiveTool>(),
        handler::<workspace::SetActiveTool>(),
        handler::<menu::MenuItems>(),
        handler::<menu::ExecuteMenuItem>(),
        handler::<undo::Undo>(),
        handler::<undo::Redo>(),
        handler::<tags::TagsAndLayers>(),
        handler::<tags::AddTag>(),
        handler::<tags::RemoveTag>(),
        handler::<layers::AddLayer>(),
        handler::<layers::RemoveLayer>(),
        handler::<raw::RawCommand>(),
        handler::<server::ToolGroups>(),
        handler::<server::ToolVisibility>(),
        handler::<server::Telemetry>(),
        handler::<deploy::DeployPackage>(),
        handler::<deploy::RestorePackage>(),
        handler::<code::execute::Execute>(),
        handler::<code::history::GetHistory>(),
        handler::<code::history::Replay>(),
        handler::<code::history::ClearHistory>(),
        handler::<code::custom::CustomTools>(),
        handler::<code::custom::ExecuteCustomTool>(),
        handler::<code::reflect::GetType>(),
        handler::<code::reflect::GetMember>(),
        handler::<code::reflect::SearchTypes>(),
        handler::<packages::read::ListPackages>(),
        handler::<packages::read::SearchPackages>(),
        handler::<packages::read::PackageInfo>(),
        handler::<packages::read::JobStatus>(),
        handler::<packages::read::Ping>(),
        handler::<packages::change::AddPackage>(),
        handler::<packages::change::RemovePackage>(),
        handler::<packages::change::EmbedPackage>(),
        handler::<packages::resolve::ResolvePackages>(),
        handler::<packages::registries::AddRegistry>(),
        handler::<packages::registries::RemoveRegistry>(),
        handler::<docs::pages::GetDoc>(),
        handler::<docs::pages::GetManual>(),
        handler::<docs::pages::GetPackageDoc>(),
        handler::<docs::lookup::Lookup>(),
    ]
}
