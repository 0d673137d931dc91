//! The `UI` skills: uGUI.

mod arrange;
mod create;
mod parts;
mod rect;
mod settings;

use scenewright_skills::Kind::{Create, Modify, Query};
use scenewright_skills::{Skill, skill};

const RECT: &str = "name instanceId:int=0 path anchorMinX:float anchorMinY:float anchorMaxX:float anchorMaxY:float \
    pivotX:float pivotY:float anchoredPosX:float anchoredPosY:float anchoredPosZ:float sizeDeltaX:float \
    sizeDeltaY:float offsetMinX:float offsetMinY:float offsetMaxX:float offsetMaxY:float localPosX:float \
    localPosY:float localPosZ:float localRotX:float localRotY:float localRotZ:float localScaleX:float \
    localScaleY:float localScaleZ:float width:float height:float";
const RECT_KEYS: &str = "name instanceId path anchorMin anchorMax pivot anchoredPosition3D sizeDelta offsetMin \
    offsetMax localPosition localEulerAngles localScale rect";
const BATCH: &str = "totalItems successCount failCount results";

#[rustfmt::skip]
pub const SKILLS: &[Skill] = &[
    skill("ui_create_canvas", Create, "Make a Canvas with its scaler and raycaster.", "name=Canvas renderMode=ScreenSpaceOverlay", create::canvas)
        .gives("name instanceId renderMode").tags("ugui hud screen overlay world space"),
    skill("ui_create_panel", Create, "Make a tinted UI panel that fills its parent.", "name=Panel parent r:float=1 g:float=1 b:float=1 a:float=0.5", create::panel)
        .gives("name instanceId parent").tags("ugui background container window"),
    skill("ui_create_button", Create, "Make a UI button with a caption.", "name=Button parent text=Button width:float=160 height:float=30", create::button)
        .gives("name instanceId parent text").tags("ugui click press menu"),
    skill("ui_create_text", Create, "Make a UI text, with TextMeshPro if its resources are imported.",
        "name=Text parent text=New~Text fontSize:int=14 r:float=0 g:float=0 b:float=0", create::text)
        .gives("name instanceId parent usingTMP").tags("ugui label title caption score tmp"),
    skill("ui_create_image", Create, "Make a UI image that shows a sprite.", "name=Image parent spritePath width:float=100 height:float=100", create::image)
        .gives("name instanceId parent").tags("ugui icon picture"),
    skill("ui_create_batch", Create, "Make several UI elements. Each item has a `type`, and the parameters of that type's skill.", "items!", create::batch)
        .gives(BATCH).tags("ugui many bulk form menu"),
    skill("ui_create_inputfield", Create, "Make a UI field to type text in.", "name=InputField parent placeholder=Enter~text... width:float=200 height:float=30", create::input_field)
        .gives("name instanceId parent placeholder usingTMP").tags("ugui input textbox entry"),
    skill("ui_create_slider", Create, "Make a UI slider with a fill and a handle.",
        "name=Slider parent minValue:float=0 maxValue:float=1 value:float=0.5 width:float=160 height:float=20", create::slider)
        .gives("name instanceId parent minValue maxValue value").tags("ugui range volume health bar"),
    skill("ui_create_toggle", Create, "Make a UI toggle with a label.", "name=Toggle parent label=Toggle isOn:bool=false", create::toggle)
        .gives("name instanceId parent label isOn").tags("ugui checkbox switch option"),
    skill("ui_create_dropdown", Create, "Make a UI dropdown. Commas part its options.", "name=Dropdown parent options width:float=160 height:float=30", create::dropdown)
        .gives("name instanceId parent optionCount").tags("ugui select choice combo list"),
    skill("ui_create_scrollview", Create, "Make a scrolling UI area with a viewport and content.",
        "name=ScrollView parent width:float=300 height:float=200 horizontal:bool=false vertical:bool=true movementType=Elastic", create::scroll_view)
        .gives("name instanceId parent horizontal vertical").tags("ugui scroll view rect list"),
    skill("ui_create_rawimage", Create, "Make a RawImage that shows a texture.", "name=RawImage parent texturePath width:float=100 height:float=100", create::raw_image)
        .gives("name instanceId parent hasTexture").tags("ugui render minimap video"),
    skill("ui_create_scrollbar", Create, "Make a UI scrollbar.", "name=Scrollbar parent direction=BottomToTop value:float=0 size:float=0.2 numberOfSteps:int=0", create::scrollbar)
        .gives("name instanceId parent direction").tags("ugui scroll bar handle"),
    skill("ui_set_text", Modify, "Change what a UI Text or TextMeshPro text says.", "name instanceId:int=0 path text", settings::text)
        .gives("name text usingTMP").tags("ugui label caption wording tmp"),
    skill("ui_find_all", Query, "List the UI elements under the scene's canvases.", "uiType limit:int=50", settings::find_all)
        .gives("count elements").tags("ugui search buttons widgets"),
    skill("ui_set_anchor", Modify, "Anchor a UI element by a preset such as TopLeft, MiddleCenter or StretchAll.",
        "name instanceId:int=0 path preset=MiddleCenter setPivot:bool=true", rect::anchor)
        .gives("name preset anchorMin anchorMax").tags("ugui pin corner stretch pivot"),
    skill("ui_set_rect", Modify, "Set a UI element's size, position or margins.",
        "name instanceId:int=0 path width:float height:float posX:float posY:float left:float right:float top:float bottom:float", rect::set_simply)
        .gives("name sizeDelta anchoredPosition").tags("ugui resize move padding offset"),
    skill("ui_get_rect_transform", Query, "Read a RectTransform. What depends on the screen's size is null.", "name instanceId:int=0 path", rect::get)
        .gives(RECT_KEYS).tags("ugui anchors pivot offsets inspect"),
    skill("ui_set_rect_transform", Modify, "Set any of a RectTransform's anchors, pivot, offsets, size, rotation and scale.", RECT, rect::set)
        .gives(RECT_KEYS).tags("ugui layout position"),
    skill("ui_set_rect_transform_batch", Modify, "Set several RectTransforms, each as ui_set_rect_transform does.", "items!", |call| call.each(RECT, rect::set))
        .gives(BATCH).tags("ugui layout many bulk"),
    skill("ui_layout_children", Modify, "Lay an element's children out with a Vertical, Horizontal or Grid layout group.",
        "name instanceId:int=0 path layoutType=Vertical spacing:float=10 paddingLeft:float=0 paddingRight:float=0 paddingTop:float=0 paddingBottom:float=0 \
         gridColumns:int=3 childForceExpandWidth:bool=false childForceExpandHeight:bool=false", arrange::layout)
        .gives("parent layoutType childCount").tags("ugui arrange stack row column").risky(),
    skill("ui_align_selected", Modify, "Line the selected UI elements up: Left, Center, Right, Top, Middle or Bottom.", "alignment=Center", arrange::align)
        .gives("alignment count").tags("ugui edge selection").in_editor(),
    skill("ui_distribute_selected", Modify, "Space the selected UI elements evenly.", "direction=Horizontal", arrange::distribute)
        .gives("direction count").tags("ugui spread gaps selection").in_editor(),
    skill("ui_set_image", Modify, "Set a UI Image's sprite, type and fill.",
        "name instanceId:int=0 path type fillMethod fillAmount:float fillClockwise:bool fillOrigin:int preserveAspect:bool spritePath pixelsPerUnitMultiplier:float", settings::image)
        .gives("name type fillMethod fillAmount preserveAspect").tags("ugui radial progress sliced icon"),
    skill("ui_add_layout_element", Create, "Give a UI element minimum, preferred and flexible sizes for layout groups.",
        "name instanceId:int=0 path minWidth:float minHeight:float preferredWidth:float preferredHeight:float flexibleWidth:float flexibleHeight:float \
         ignoreLayout:bool layoutPriority:int", settings::layout_element)
        .gives("name minWidth minHeight preferredWidth preferredHeight flexibleWidth flexibleHeight ignoreLayout").tags("ugui sizing"),
    skill("ui_add_canvas_group", Create, "Add or change a CanvasGroup, which fades or disables all below it.",
        "name instanceId:int=0 path alpha:float interactable:bool blocksRaycasts:bool ignoreParentGroups:bool", settings::canvas_group)
        .gives("name alpha interactable blocksRaycasts ignoreParentGroups").tags("ugui opacity transparent"),
    skill("ui_add_mask", Create, "Clip a UI element's children with a Mask or a RectMask2D.", "name instanceId:int=0 path maskType=RectMask2D showMaskGraphic:bool=true", settings::mask)
        .gives("name maskType showMaskGraphic").tags("ugui crop overflow"),
    skill("ui_add_outline", Create, "Add an Outline or a Shadow to a UI element.",
        "name instanceId:int=0 path effectType=Outline r:float=0 g:float=0 b:float=0 a:float=0.5 distanceX:float=1 distanceY:float=-1 useGraphicAlpha:bool=true", settings::outline)
        .gives("name effectType effectColor effectDistance").tags("ugui border stroke drop effect"),
    skill("ui_configure_selectable", Modify, "Set a button's or other control's transition, colours and navigation.",
        "name instanceId:int=0 path transition interactable:bool navigationMode normalR:float normalG:float normalB:float highlightedR:float highlightedG:float \
         highlightedB:float pressedR:float pressedG:float pressedB:float disabledR:float disabledG:float disabledB:float colorMultiplier:float fadeDuration:float", settings::selectable)
        .gives("name transition interactable navigationMode").tags("ugui hover color tint disable"),
];
