//! The `UIToolkit` skills.

mod documents;
mod files;
mod panels;
mod templates;

use scenewright_skills::Kind::{Create, Delete, Modify, Query};
use scenewright_skills::{Skill, skill};

macro_rules! panel_parameters {
    ($first:literal) => {
        concat!(
            $first,
            " themeStyleSheetPath textSettingsPath targetTexturePath targetDisplay:int sortOrder:float scale:float \
             match:float referenceDpi:float fallbackDpi:float referenceSpritePixelsPerUnit:float \
             dynamicAtlasMinSize:int dynamicAtlasMaxSize:int dynamicAtlasMaxSubTextureSize:int dynamicAtlasFilters \
             clearColor:bool colorClearR:float colorClearG:float colorClearB:float colorClearA:float \
             clearDepthStencil:bool renderMode forceGammaRendering:bool bindingLogLevel colliderUpdateMode \
             colliderIsTrigger:bool vertexBudget:int textureSlotCount:int"
        )
    };
}

const PANEL: &str = "path scaleMode referenceResolution screenMatchMode";

#[rustfmt::skip]
pub const SKILLS: &[Skill] = &[
    skill("uitk_create_uss", Create, "Make a USS style sheet.", "savePath! content", files::create_uss).gives("path lines").tags("ui toolkit stylesheet css").on_assets(),
    skill("uitk_create_uxml", Create, "Make a UXML layout, which may link a style sheet.", "savePath! content ussPath", files::create_uxml)
        .gives("path lines").tags("ui toolkit document").on_assets(),
    skill("uitk_read_file", Query, "Read a UXML or USS file.", "filePath!", files::read).gives("path type lines content").tags("ui toolkit stylesheet source"),
    skill("uitk_write_file", Modify, "Write a UXML or USS file, replacing one that is there.", "filePath! content!", files::write)
        .gives("path lines").tags("ui toolkit stylesheet overwrite").on_assets().risky(),
    skill("uitk_delete_file", Delete, "Delete a UXML or USS file.", "filePath!", files::delete).gives("deleted").tags("ui toolkit stylesheet remove").on_assets(),
    skill("uitk_find_files", Query, "List the UXML and USS files.", "type=all folder filter limit:int=200", files::find).gives("count files").tags("ui toolkit stylesheets search"),
    skill("uitk_create_document", Create, "Make an object whose UIDocument shows a UXML file.",
        "name=UIDocument uxmlPath panelSettingsPath sortOrder:int=0 parentName parentInstanceId:int=0 parentPath", documents::create)
        .gives("name instanceId hasUxml hasPanelSettings sortOrder").tags("ui toolkit scene runtime"),
    skill("uitk_set_document", Modify, "Set an object's UIDocument, adding one if it has none.", "name instanceId:int=0 path uxmlPath panelSettingsPath sortOrder:int", documents::set)
        .gives("name instanceId visualTreeAsset panelSettings sortingOrder").tags("ui toolkit assign"),
    skill("uitk_create_panel_settings", Create, "Make a PanelSettings asset.",
        panel_parameters!("savePath! scaleMode=ScaleWithScreenSize referenceResolutionX:int=1920 referenceResolutionY:int=1080 screenMatchMode=MatchWidthOrHeight"), panels::create)
        .gives(PANEL).tags("ui toolkit scaling resolution theme").on_assets(),
    skill("uitk_get_panel_settings", Query, "Read a PanelSettings asset.", "assetPath!", panels::get)
        .gives("path scaleMode referenceResolution screenMatchMode themeStyleSheet sortingOrder scale dynamicAtlasSettings clearColor").tags("ui toolkit scaling"),
    skill("uitk_set_panel_settings", Modify, "Change a PanelSettings asset.",
        panel_parameters!("assetPath! scaleMode referenceResolutionX:int referenceResolutionY:int screenMatchMode"), panels::set)
        .gives(PANEL).tags("ui toolkit scaling resolution theme").on_assets(),
    skill("uitk_list_documents", Query, "List the UIDocuments of the loaded scenes.", "", documents::list).gives("count documents").tags("ui toolkit"),
    skill("uitk_inspect_uxml", Query, "Read a UXML file as a tree of tags and attributes.", "filePath! depth:int=5", files::inspect)
        .gives("path hierarchy").tags("ui toolkit structure elements"),
    skill("uitk_create_from_template", Create, "Make a UXML and USS pair for a menu, hud, dialog, settings, inventory, list, tab-view, toolbar, card or notification.",
        "template! savePath! name", templates::pair).gives("template ussPath uxmlPath name").tags("ui toolkit starter screen").on_assets(),
    skill("uitk_create_batch", Create, "Make several UXML and USS files.", "items!", files::batch)
        .gives("totalItems successCount failCount results").tags("ui toolkit many bulk").on_assets(),
    skill("uitk_add_element", Modify, "Add an element to a UXML file.", "filePath! elementType! parentName elementName text classes style bindingPath", files::add_element)
        .gives("path elementType elementName parentName").tags("ui toolkit insert label button").on_assets(),
    skill("uitk_remove_element", Delete, "Remove an element and its children from a UXML file.", "filePath! elementName!", files::remove_element)
        .gives("path removedElement").tags("ui toolkit delete").on_assets(),
    skill("uitk_modify_element", Modify, "Set attributes of an element of a UXML file.",
        "filePath! elementName! text classes style newName bindingPath setAttribute setAttributeValue", files::modify_element)
        .gives("path element").tags("ui toolkit change rename").on_assets(),
    skill("uitk_clone_element", Create, "Copy an element of a UXML file, right after itself.", "filePath! elementName! newName", files::clone_element)
        .gives("path clonedFrom newName").tags("ui toolkit duplicate").on_assets(),
    skill("uitk_add_uss_rule", Modify, "Add a rule to a style sheet, or replace the one with this selector.", "filePath! selector! properties!", files::set_rule)
        .gives("path selector action").tags("ui toolkit css class").on_assets(),
    skill("uitk_remove_uss_rule", Delete, "Remove a selector's rule from a style sheet.", "filePath! selector!", files::remove_rule)
        .gives("path removedSelector").tags("ui toolkit css delete").on_assets(),
    skill("uitk_list_uss_variables", Query, "List the variables that a style sheet defines and uses.", "filePath!", files::variables)
        .gives("path definedCount variables referencedVariables").tags("ui toolkit css custom properties tokens"),
    skill("uitk_create_editor_window", Create, "Write an EditorWindow script that shows a UXML file.", "savePath! className! windowTitle uxmlPath ussPath menuPath", templates::window)
        .gives("path className windowTitle menuPath").tags("ui toolkit tool csharp").on_assets().reloads().risky(),
    skill("uitk_create_runtime_ui", Create, "Write a MonoBehaviour that looks up a UIDocument's elements, given as `Button:play,Label:score`.",
        "savePath! className! elementQueries", templates::behaviour).gives("path className").tags("ui toolkit controller csharp script").on_assets().reloads().risky(),
    skill("uitk_inspect_document", Query, "Read the elements that a UIDocument's UXML file declares.", "name instanceId:int=0 path depth:int=5", documents::inspect)
        .gives("gameObject instanceId hierarchy").tags("ui toolkit visual tree"),
];
