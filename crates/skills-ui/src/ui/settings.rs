//! Finding elements, and setting their components.

use scenewright_skills::{Call, Error, Result, Target, extended};
use serde_json::{Value as Json, json};

use super::parts::{CANVAS, IMAGE, RECT, TEXT, add};
use crate::common::{asset, choice, chosen, component, done, ensure, is_active, mapped, needed, shown, within};

const ANY_TMP: &str = "TMPro.TMP_Text";
/// An element's type is that of the first class here that it has.
const TYPES: [(&str, &str); 15] = [
    (CANVAS, "Canvas"),
    ("UnityEngine.UI.Button", "Button"),
    ("UnityEngine.UI.Slider", "Slider"),
    ("UnityEngine.UI.Toggle", "Toggle"),
    ("TMPro.TMP_InputField", "InputField"),
    ("UnityEngine.UI.InputField", "InputField"),
    ("TMPro.TMP_Dropdown", "Dropdown"),
    ("UnityEngine.UI.Dropdown", "Dropdown"),
    ("UnityEngine.UI.ScrollRect", "ScrollView"),
    ("UnityEngine.UI.Scrollbar", "Scrollbar"),
    (ANY_TMP, "Text"),
    (TEXT, "Text"),
    (IMAGE, "Image"),
    ("UnityEngine.UI.RawImage", "RawImage"),
    (RECT, "RectTransform"),
];

fn named(call: &Call, target: &Target, more: Json) -> Result<Json> {
    done(extended(json!({"name": call.name_of(target)?}), more))
}

pub fn find_all(call: &mut Call) -> Result<Json> {
    let wanted = choice(&call.args, "uiType", &TYPES.map(|(_, name)| name))?;
    let (mut elements, mut under_canvas) = (Vec::new(), std::collections::HashSet::new());
    for target in call.objects()? {
        if elements.len() == call.args.count("limit") {
            break;
        }
        let has = |class| matches!(component(call, &target, class), Ok(Some(_)));
        let parent = call.file_of(&target)?.parent(target.id);
        if !has(CANVAS) && !parent.is_some_and(|parent| under_canvas.contains(&(target.file.clone(), parent))) {
            continue;
        }
        under_canvas.insert((target.file.clone(), target.id));
        let kind = TYPES.iter().find(|(class, _)| has(class)).map(|(_, name)| *name);
        if kind.is_some() && (wanted.is_none() || wanted == kind) {
            elements.push(call.about(&target, json!({"uiType": kind, "active": is_active(call, &target)?}))?);
        }
    }
    Ok(json!({"count": elements.len(), "elements": elements}))
}

pub fn text(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let text = call.args.raw_text("text").ok_or_else(|| Error::invalid("`text` is missing."))?.to_owned();
    let tmp = component(call, &target, ANY_TMP)?;
    match tmp {
        Some(id) => call.set(&target, &id.to_string(), json!({"m_text": text}))?,
        None => call.set(&target, &needed(call, &target, TEXT)?, json!({"m_Text": text}))?,
    }
    named(call, &target, json!({"text": text, "usingTMP": tmp.is_some()}))
}

pub fn image(call: &mut Call) -> Result<Json> {
    const PAIRS: [(&str, &str); 7] = [
        ("type", "m_Type"),
        ("fillMethod", "m_FillMethod"),
        ("fillAmount", "m_FillAmount"),
        ("preserveAspect", "m_PreserveAspect"),
        ("fillClockwise", "m_FillClockwise"),
        ("fillOrigin", "m_FillOrigin"),
        ("pixelsPerUnitMultiplier", "m_PixelsPerUnitMultiplier"),
    ];
    let target = call.target()?;
    needed(call, &target, IMAGE)?;
    within(&call.args, "fillAmount", 0.0, 1.0)?;
    within(&call.args, "fillOrigin", 0.0, 3.0)?;
    let values = extended(mapped(&call.args, &PAIRS), json!({"m_Sprite": asset(&call.args, "spritePath")}));
    let values = ensure(call, &target, IMAGE, values)?;
    named(call, &target, shown(&values, &PAIRS))
}

fn configure(call: &mut Call, class: &str, pairs: &[(&str, &str)]) -> Result<Json> {
    let target = call.target()?;
    let values = ensure(call, &target, class, mapped(&call.args, pairs))?;
    named(call, &target, shown(&values, pairs))
}

pub fn layout_element(call: &mut Call) -> Result<Json> {
    let pairs = [
        ("minWidth", "m_MinWidth"),
        ("minHeight", "m_MinHeight"),
        ("preferredWidth", "m_PreferredWidth"),
        ("preferredHeight", "m_PreferredHeight"),
        ("flexibleWidth", "m_FlexibleWidth"),
        ("flexibleHeight", "m_FlexibleHeight"),
        ("ignoreLayout", "m_IgnoreLayout"),
        ("layoutPriority", "m_LayoutPriority"),
    ];
    configure(call, "UnityEngine.UI.LayoutElement", &pairs)
}

pub fn canvas_group(call: &mut Call) -> Result<Json> {
    let pairs = [
        ("alpha", "m_Alpha"),
        ("interactable", "m_Interactable"),
        ("blocksRaycasts", "m_BlocksRaycasts"),
        ("ignoreParentGroups", "m_IgnoreParentGroups"),
    ];
    within(&call.args, "alpha", 0.0, 1.0)?;
    configure(call, "UnityEngine.CanvasGroup", &pairs)
}

pub fn mask(call: &mut Call) -> Result<Json> {
    let (target, shows) = (call.target()?, call.args.flag("showMaskGraphic"));
    let kind = chosen(&call.args, "maskType", &["Mask", "RectMask2D"])?;
    if kind == "RectMask2D" && !shows {
        return Err(Error::invalid("A RectMask2D cannot hide its graphic.").next_step("Use the maskType Mask."));
    }
    if kind == "Mask" && component(call, &target, "UnityEngine.UI.Graphic")?.is_none() {
        add(call, &target, IMAGE, json!({}))?;
    }
    let values = json!({"m_ShowMaskGraphic": (kind == "Mask").then_some(shows)});
    ensure(call, &target, &format!("UnityEngine.UI.{kind}"), values)?;
    named(call, &target, json!({"maskType": kind, "showMaskGraphic": shows}))
}

pub fn outline(call: &mut Call) -> Result<Json> {
    let (target, kind) = (call.target()?, chosen(&call.args, "effectType", &["Outline", "Shadow"])?);
    let [r, g, b, a, x, y] =
        ["r", "g", "b", "a", "distanceX", "distanceY"].map(|key| call.args.number(key).unwrap_or_default());
    let fades = call.args.flag("useGraphicAlpha");
    let values = json!({"m_EffectColor": [r, g, b, a], "m_EffectDistance": [x, y], "m_UseGraphicAlpha": fades});
    add(call, &target, &format!("UnityEngine.UI.{kind}"), values)?;
    let (color, distance) = (format!("({r},{g},{b},{a})"), format!("({x},{y})"));
    named(call, &target, json!({"effectType": kind, "effectColor": color, "effectDistance": distance}))
}

pub fn selectable(call: &mut Call) -> Result<Json> {
    const CLASS: &str = "UnityEngine.UI.Selectable";
    const PAIRS: [(&str, &str); 5] = [
        ("transition", "m_Transition"),
        ("interactable", "m_Interactable"),
        ("navigationMode", "m_Navigation.m_Mode"),
        ("colorMultiplier", "m_Colors.m_ColorMultiplier"),
        ("fadeDuration", "m_Colors.m_FadeDuration"),
    ];
    let (target, mut values) = (call.target()?, mapped(&call.args, &PAIRS));
    needed(call, &target, CLASS)?;
    for state in ["Normal", "Highlighted", "Pressed", "Disabled"] {
        for channel in ["r", "g", "b"] {
            let given = call.args.get(&(state.to_lowercase() + &channel.to_uppercase()));
            values[format!("m_Colors.m_{state}Color.{channel}")] = given.clone();
        }
    }
    let values = ensure(call, &target, CLASS, values)?;
    named(call, &target, shown(&values, &PAIRS))
}
