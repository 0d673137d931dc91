//! Making widgets.

use scenewright_skills::{Args, Call, Error, Result, Target, extended};
use serde_json::{Map, Value as Json, json};

use super::parts::{
    CANVAS, IMAGE, TEXT, WHITE, Words, add, anchored, filling, hanging, inset, label, link, part, sized, tinted,
    uses_tmp, write,
};
use crate::common::{asset, chosen, done, is_active, mapped, within};

const GREY: [f64; 4] = [0.8, 0.8, 0.8, 1.0];
const ACCENT: [f64; 4] = [0.3, 0.6, 1.0, 1.0];
const CLIP: &str = "UnityEngine.UI.RectMask2D";
const TOGGLE: &str = "UnityEngine.UI.Toggle";
const TYPES: [&str; 12] = [
    "canvas",
    "panel",
    "button",
    "text",
    "image",
    "inputfield",
    "slider",
    "toggle",
    "dropdown",
    "scrollview",
    "rawimage",
    "scrollbar",
];
const ITEM: &str = "type! name parent text width:float height:float fontSize:int r:float g:float b:float a:float \
    spritePath placeholder label isOn:bool minValue:float maxValue:float value:float renderMode options texturePath \
    direction size:float numberOfSteps:int horizontal:bool vertical:bool movementType";

fn number(args: &Args, key: &str) -> f64 {
    args.number(key).unwrap_or(1.0)
}

fn size(args: &Args) -> Json {
    sized(["width", "height"].map(|key| number(args, key)))
}

fn color(args: &Args) -> [f64; 4] {
    ["r", "g", "b", "a"].map(|key| number(args, key))
}

fn words<'a>(args: &'a Args, key: &str) -> Words<'a> {
    Words::plain(args.raw_text(key).unwrap_or_default())
}

fn new_canvas(call: &mut Call, name: &str, mode: &str) -> Result<Target> {
    let components = [CANVAS, "UnityEngine.UI.CanvasScaler", "UnityEngine.UI.GraphicRaycaster"];
    let made = call.create(None, json!({"name": name, "components": components}))?;
    call.set(&made, "Canvas", json!({"m_RenderMode": mode}))?;
    Ok(made)
}

pub fn canvas(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    let mode = chosen(&args, "renderMode", &["ScreenSpaceOverlay", "ScreenSpaceCamera", "WorldSpace"])?;
    let made = new_canvas(call, args.need("name")?, mode)?;
    done(call.about(&made, json!({"renderMode": mode}))?)
}

/// Makes the widget's own object, under `parent` or else the first active canvas, which is made if there is none.
fn widget(call: &mut Call, rect: Json, build: impl FnOnce(&mut Call, &Args, &Target) -> Result<Json>) -> Result<Json> {
    let args = call.args.clone();
    let parent = match args.text("parent") {
        Some(parent) => call.named(parent)?,
        None => match call.objects_with(CANVAS)?.into_iter().find(|it| is_active(call, it).unwrap_or_default()) {
            Some(canvas) => canvas,
            None => new_canvas(call, "Canvas", "ScreenSpaceOverlay")?,
        },
    };
    let made = part(call, &parent, args.need("name")?, rect)?;
    let more = build(call, &args, &made)?;
    done(call.about(&made, extended(json!({"parent": call.name_of(&parent)?}), more))?)
}

pub fn panel(call: &mut Call) -> Result<Json> {
    widget(call, filling(), |call, args, made| {
        add(call, made, IMAGE, json!({"m_Color": color(args)}))?;
        Ok(json!({}))
    })
}

pub fn button(call: &mut Call) -> Result<Json> {
    widget(call, size(&call.args), |call, args, made| {
        add(call, made, IMAGE, json!({}))?;
        add(call, made, "UnityEngine.UI.Button", json!({"m_TargetGraphic": link(made)}))?;
        label(call, made, "Text", filling(), Words { is_centred: true, ..words(args, "text") })?;
        Ok(json!({"text": args.raw_text("text")}))
    })
}

pub fn text(call: &mut Call) -> Result<Json> {
    within(&call.args, "fontSize", 1.0, 32_767.0)?;
    widget(call, sized([200.0, 50.0]), |call, args, made| {
        let size = args.integer("fontSize").unwrap_or(14);
        write(call, made, Words { size, color: color(args), ..words(args, "text") })?;
        Ok(json!({"usingTMP": uses_tmp(call)?}))
    })
}

pub fn image(call: &mut Call) -> Result<Json> {
    widget(call, size(&call.args), |call, args, made| {
        add(call, made, IMAGE, json!({"m_Sprite": asset(args, "spritePath")}))?;
        Ok(json!({}))
    })
}

pub fn raw_image(call: &mut Call) -> Result<Json> {
    widget(call, size(&call.args), |call, args, made| {
        add(call, made, "UnityEngine.UI.RawImage", json!({"m_Texture": asset(args, "texturePath")}))?;
        Ok(json!({"hasTexture": args.has("texturePath")}))
    })
}

pub fn input_field(call: &mut Call) -> Result<Json> {
    widget(call, size(&call.args), |call, args, made| {
        add(call, made, IMAGE, json!({}))?;
        let (is_tmp, margins) = (uses_tmp(call)?, inset(10.0, 10.0, 6.0));
        let (area, rect) =
            if is_tmp { (part(call, made, "Text Area", margins)?, filling()) } else { (made.clone(), margins) };
        let hint = Words { color: [0.5, 0.5, 0.5, 1.0], ..words(args, "placeholder") };
        let hint = label(call, &area, "Placeholder", rect.clone(), hint)?;
        let typed = label(call, &area, "Text", rect, Words::plain(""))?;
        let links =
            json!({"m_TargetGraphic": link(made), "m_TextComponent": link(&typed), "m_Placeholder": link(&hint)});
        if is_tmp {
            add(call, &area, CLIP, json!({}))?;
            add(call, made, "TMPro.TMP_InputField", extended(links, json!({"m_TextViewport": link(&area)})))?;
        } else {
            call.set(&typed, TEXT, json!({"richText": false}))?;
            add(call, made, "UnityEngine.UI.InputField", links)?;
        }
        Ok(json!({"placeholder": args.raw_text("placeholder"), "usingTMP": is_tmp}))
    })
}

pub fn slider(call: &mut Call) -> Result<Json> {
    let [least, most, value] = ["minValue", "maxValue", "value"].map(|key| number(&call.args, key));
    if least > most {
        return Err(Error::invalid("`minValue` is above `maxValue`.").next_step("Swap them."));
    }
    let value = value.clamp(least, most);
    let share = if most > least { (value - least) / (most - least) } else { 0.0 };
    widget(call, size(&call.args), |call, _, made| {
        let track = |margin| anchored([0.0, 0.25], [1.0, 0.75], [margin, 0.0]);
        tinted(call, made, "Background", track(0.0), GREY)?;
        let area = part(call, made, "Fill Area", track(-20.0))?;
        let fill = tinted(call, &area, "Fill", anchored([0.0; 2], [share, 1.0], [10.0, 0.0]), ACCENT)?;
        let area = part(call, made, "Handle Slide Area", inset(10.0, 10.0, 0.0))?;
        let handle = tinted(call, &area, "Handle", anchored([share, 0.0], [share, 1.0], [20.0, 0.0]), WHITE)?;
        let values = json!({
            "m_TargetGraphic": link(&handle), "m_FillRect": link(&fill), "m_HandleRect": link(&handle),
            "m_MinValue": least, "m_MaxValue": most, "m_Value": value,
        });
        add(call, made, "UnityEngine.UI.Slider", values)?;
        Ok(json!({"minValue": least, "maxValue": most, "value": value}))
    })
}

fn at_left() -> Json {
    extended(anchored([0.0, 0.5], [0.0, 0.5], [20.0; 2]), json!({"m_AnchoredPosition": [10, 0]}))
}

pub fn toggle(call: &mut Call) -> Result<Json> {
    widget(call, sized([160.0, 20.0]), |call, args, made| {
        let back = tinted(call, made, "Background", at_left(), WHITE)?;
        let mark = tinted(call, &back, "Checkmark", filling(), ACCENT)?;
        label(call, made, "Label", inset(25.0, 0.0, 0.0), words(args, "label"))?;
        let is_on = args.flag("isOn");
        add(call, made, TOGGLE, json!({"m_TargetGraphic": link(&back), "graphic": link(&mark), "m_IsOn": is_on}))?;
        Ok(json!({"label": args.raw_text("label"), "isOn": is_on}))
    })
}

/// Gives the content.
fn scrolling(call: &mut Call, view: &Target, height: f64, values: Json) -> Result<Target> {
    let port = part(call, view, "Viewport", filling())?;
    add(call, &port, CLIP, json!({}))?;
    let content = part(call, &port, "Content", hanging(1.0, height))?;
    let links = json!({"m_Content": link(&content), "m_Viewport": link(&port)});
    add(call, view, "UnityEngine.UI.ScrollRect", extended(links, values))?;
    Ok(content)
}

pub fn scroll_view(call: &mut Call) -> Result<Json> {
    let movement = chosen(&call.args, "movementType", &["Unrestricted", "Elastic", "Clamped"])?;
    widget(call, size(&call.args), |call, args, made| {
        add(call, made, IMAGE, json!({"m_Color": [0.1, 0.1, 0.1, 0.5]}))?;
        let axes = mapped(args, &[("horizontal", "m_Horizontal"), ("vertical", "m_Vertical")]);
        scrolling(call, made, 400.0, extended(axes, json!({"m_MovementType": movement})))?;
        Ok(json!({"horizontal": args.get("horizontal"), "vertical": args.get("vertical")}))
    })
}

pub fn dropdown(call: &mut Call) -> Result<Json> {
    widget(call, size(&call.args), |call, args, made| {
        let given = args.text("options").unwrap_or_default().split(',').map(str::trim).filter(|it| !it.is_empty());
        let mut options: Vec<_> = given.collect();
        if options.is_empty() {
            options = vec!["Option A", "Option B", "Option C"];
        }
        add(call, made, IMAGE, json!({}))?;
        let caption = label(call, made, "Label", inset(10.0, 25.0, 0.0), Words::plain(options[0]))?;
        let at_right = extended(anchored([1.0, 0.0], [1.0; 2], [20.0, 0.0]), json!({"m_Pivot": [1.0, 0.5]}));
        tinted(call, made, "Arrow", at_right, [0.2, 0.2, 0.2, 1.0])?;
        let list = tinted(call, made, "Template", hanging(0.0, 150.0), WHITE)?;
        let content = scrolling(call, &list, 28.0, json!({"m_Horizontal": false, "m_MovementType": "Clamped"}))?;
        let item = part(call, &content, "Item", anchored([0.0, 0.5], [1.0, 0.5], [0.0, 28.0]))?;
        let back = tinted(call, &item, "Item Background", filling(), WHITE)?;
        let mark = tinted(call, &item, "Item Checkmark", at_left(), ACCENT)?;
        let text = label(call, &item, "Item Label", inset(25.0, 0.0, 0.0), Words::plain("Option"))?;
        add(call, &item, TOGGLE, json!({"m_TargetGraphic": link(&back), "graphic": link(&mark), "m_IsOn": true}))?;
        call.op("unity_object", "set_active", list.with(json!({"active": false})))?;
        let values = json!({
            "m_TargetGraphic": link(made), "m_Template": link(&list), "m_CaptionText": link(&caption),
            "m_ItemText": link(&text), "options": options.iter().map(|it| json!({"m_Text": it})).collect::<Json>(),
        });
        let class = if uses_tmp(call)? { "TMPro.TMP_Dropdown" } else { "UnityEngine.UI.Dropdown" };
        add(call, made, class, values)?;
        Ok(json!({"optionCount": options.len()}))
    })
}

pub fn scrollbar(call: &mut Call) -> Result<Json> {
    let direction = chosen(&call.args, "direction", &["LeftToRight", "RightToLeft", "BottomToTop", "TopToBottom"])?;
    within(&call.args, "value", 0.0, 1.0)?;
    within(&call.args, "size", 0.0, 1.0)?;
    within(&call.args, "numberOfSteps", 0.0, 1e6)?;
    widget(call, sized(if direction.contains("Left") { [160.0, 20.0] } else { [20.0, 160.0] }), |call, args, made| {
        add(call, made, IMAGE, json!({"m_Color": GREY}))?;
        let area = part(call, made, "Sliding Area", inset(10.0, 10.0, 10.0))?;
        let handle = tinted(call, &area, "Handle", sized([20.0; 2]), WHITE)?;
        let values = mapped(args, &[("value", "m_Value"), ("size", "m_Size"), ("numberOfSteps", "m_NumberOfSteps")]);
        let more = json!({"m_TargetGraphic": link(&handle), "m_HandleRect": link(&handle), "m_Direction": direction});
        add(call, made, "UnityEngine.UI.Scrollbar", extended(values, more))?;
        Ok(json!({"direction": direction}))
    })
}

/// An item's defaults are the batch's own, and not its skill's. A value that its type has no use for is refused.
pub fn batch(call: &mut Call) -> Result<Json> {
    let defaults =
        json!({"name": "UI Element", "width": 100, "height": 30, "r": 1, "g": 1, "b": 1, "a": 1, "value": 0.5});
    call.each(ITEM, |call| {
        let name = format!("ui_create_{}", chosen(&call.args, "type", &TYPES)?);
        let taken = call.host.skill(&name).map(|skill| skill.parameters()).unwrap_or_default();
        let mut args: Map<_, _> = taken.iter().map(|it| (it.name.to_owned(), defaults[it.name].clone())).collect();
        args.extend(call.args.all().clone().into_iter().filter(|(key, _)| key != "type"));
        call.skill(&name, args.into())
    })
}
