//! RectTransforms. What depends on the size of the screen is `None`, since no file holds that.

use std::array::from_fn;

use scenewright_project::angles_of;
use scenewright_skills::{Call, Error, Result, Target};
use serde_json::{Value as Json, json};

use super::parts::{CANVAS, RECT};
use crate::common::{component, done, mapped, needed, position};

const AXES: [&str; 4] = ["x", "y", "z", "w"];
const PRESETS: [&str; 12] = [
    "BottomLeft",
    "BottomCenter",
    "BottomRight",
    "MiddleLeft",
    "MiddleCenter",
    "MiddleRight",
    "TopLeft",
    "TopCenter",
    "TopRight",
    "StretchHorizontal",
    "StretchVertical",
    "StretchAll",
];

fn vector<const N: usize>(value: &Json) -> [f64; N] {
    from_fn(|axis| value[AXES[axis]].as_f64().unwrap_or_default())
}

fn keyed<T: Into<Json>>(parts: impl IntoIterator<Item = T>) -> Json {
    AXES.into_iter().zip(parts).collect()
}

fn paired([x, y]: [f64; 2]) -> String {
    format!("({}, {})", x as f32, y as f32)
}

pub fn needs_screen(what: &str) -> Error {
    Error::invalid(format!("{what} depends on the size of the screen, which no file holds."))
        .next_step("Use the anchored position, the size delta or the offsets.")
}

/// One axis of a rectangle.
#[derive(Clone, Copy)]
pub struct Span {
    min: f64,
    max: f64,
    pub pivot: f64,
    pub position: f64,
    pub delta: f64,
    parent_length: Option<f64>,
    parent_pivot: f64,
    is_screen: bool,
}

impl Span {
    fn of_parent(&self, share: f64) -> Option<f64> {
        let length = if share == 0.0 { 0.0 } else { self.parent_length? * share };
        (!self.is_screen).then_some(length)
    }

    pub fn length(&self) -> Option<f64> {
        Some(self.delta + self.of_parent(self.max - self.min)?)
    }

    /// Where the anchored position counts from, seen from the parent's pivot.
    fn origin(&self) -> Option<f64> {
        self.of_parent(self.min + (self.max - self.min) * self.pivot - self.parent_pivot)
    }

    fn offsets(&self) -> [f64; 2] {
        let low = self.position - self.delta * self.pivot;
        [low, low + self.delta]
    }

    fn set_offsets(&mut self, low: Option<f64>, high: Option<f64>) {
        if low.is_some() || high.is_some() {
            let (low, high) = (low.unwrap_or(self.offsets()[0]), high.unwrap_or(self.offsets()[1]));
            self.delta = high - low;
            self.position = low + self.delta * self.pivot;
        }
    }
}

pub struct Rect {
    pub spans: [Span; 2],
    values: Json,
}

impl Rect {
    pub fn of(call: &mut Call, target: &Target) -> Result<Self> {
        needed(call, target, RECT)?;
        let (file, mut line) = (call.file_of(target)?, vec![target.clone()]);
        while let Some(parent) = line.last().and_then(|last| file.parent(last.id)).map(|id| target.sibling(id)) {
            if line.len() > scenewright_project::MAX_OBJECTS || component(call, &parent, RECT)?.is_none() {
                break;
            }
            line.push(parent);
        }
        let (mut above, mut has_canvas): (Option<[Span; 2]>, _) = (None, false);
        let mut values = Json::Null;
        for object in line.iter().rev() {
            let is_canvas = !has_canvas && component(call, object, CANVAS)?.is_some();
            let is_screen = is_canvas && call.values(object, "Canvas")?["m_RenderMode"] != "WorldSpace";
            (values, has_canvas) = (call.values(object, "RectTransform")?, has_canvas || is_canvas);
            above = Some(from_fn(|axis| {
                let (number, parent) = (|key| vector::<2>(&values[key])[axis], above.map(|spans| spans[axis]));
                Span {
                    min: number("m_AnchorMin"),
                    max: number("m_AnchorMax"),
                    pivot: number("m_Pivot"),
                    position: number("m_AnchoredPosition"),
                    delta: number("m_SizeDelta"),
                    parent_length: parent.map_or(Some(0.0), |parent| parent.length()),
                    // Unity saves the pivot of a screen's canvas as 0, and holds it in the middle.
                    parent_pivot: parent.filter(|parent| !parent.is_screen).map_or(0.5, |parent| parent.pivot),
                    is_screen,
                }
            }));
        }
        Ok(Self { spans: above.ok_or_else(|| Error::not_found("It has no RectTransform."))?, values })
    }

    fn each<T>(&self, part: impl Fn(&Span) -> T) -> [T; 2] {
        self.spans.each_ref().map(part)
    }

    /// Only what changed, so that a prefab instance gets no idle overrides.
    pub fn save(&self, call: &mut Call, target: &Target) -> Result<()> {
        let all = [
            ("m_AnchorMin", self.each(|it| it.min)),
            ("m_AnchorMax", self.each(|it| it.max)),
            ("m_Pivot", self.each(|it| it.pivot)),
            ("m_AnchoredPosition", self.each(|it| it.position)),
            ("m_SizeDelta", self.each(|it| it.delta)),
        ];
        let changed: Vec<_> = all.into_iter().filter(|(key, new)| vector::<2>(&self.values[key]) != *new).collect();
        if self.spans[0].is_screen && !changed.is_empty() {
            return Err(Error::invalid("The screen sets the rectangle of a canvas that is not in world space.")
                .next_step("Change an element inside it."));
        }
        call.set(target, "RectTransform", changed.into_iter().collect())
    }
}

pub fn get(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let rect = Rect::of(call, &target)?;
    let ([x, y], [width, height]) = (rect.each(|it| it.position), rect.each(Span::length));
    let depth = vector::<3>(&rect.values["m_LocalPosition"])[2];
    let local = rect.each(|it| Some(it.origin()? + it.position)).into_iter().chain([Some(depth)]);
    let angles = angles_of(vector(&rect.values["m_LocalRotation"])).map(|angle| angle.rem_euclid(360.0));
    let more = json!({
        "anchorMin": keyed(rect.each(|it| it.min)), "anchorMax": keyed(rect.each(|it| it.max)),
        "pivot": keyed(rect.each(|it| it.pivot)), "anchoredPosition3D": keyed([x, y, depth]),
        "sizeDelta": keyed(rect.each(|it| it.delta)), "offsetMin": keyed(rect.each(|it| it.offsets()[0])),
        "offsetMax": keyed(rect.each(|it| it.offsets()[1])), "localPosition": keyed(local),
        "localEulerAngles": keyed(angles), "localScale": rect.values["m_LocalScale"],
        "rect": {"width": width, "height": height},
    });
    done(call.about(&target, more)?)
}

pub fn set(call: &mut Call) -> Result<Json> {
    let (target, args) = (call.target()?, call.args.clone());
    let mut rect = Rect::of(call, &target)?;
    for (span, (axis, length)) in rect.spans.iter_mut().zip([("X", "width"), ("Y", "height")]) {
        let given = |key: &str| args.number(&format!("{key}{axis}"));
        span.min = given("anchorMin").unwrap_or(span.min);
        span.max = given("anchorMax").unwrap_or(span.max);
        span.pivot = given("pivot").unwrap_or(span.pivot);
        span.position = given("anchoredPos").unwrap_or(span.position);
        span.delta = given("sizeDelta").unwrap_or(span.delta);
        if let Some(wanted) = args.number(length) {
            span.delta += wanted - span.length().ok_or_else(|| needs_screen(&format!("Its {length}")))?;
        }
        span.set_offsets(given("offsetMin"), given("offsetMax"));
        if let Some(wanted) = given("localPos") {
            span.position = wanted - span.origin().ok_or_else(|| needs_screen("Its local position"))?;
        }
    }
    rect.save(call, &target)?;
    let pairs = [
        ("anchoredPosZ", "m_LocalPosition.z"),
        ("localPosZ", "m_LocalPosition.z"),
        ("localScaleX", "m_LocalScale.x"),
        ("localScaleY", "m_LocalScale.y"),
        ("localScaleZ", "m_LocalScale.z"),
    ];
    let mut values = mapped(&args, &pairs);
    let angles = angles_of(vector(&rect.values["m_LocalRotation"]));
    values["m_LocalRotation"] = json!(args.numbers(["localRotX", "localRotY", "localRotZ"], angles));
    call.set(&target, "RectTransform", values)?;
    get(call)
}

pub fn set_simply(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let mut rect = Rect::of(call, &target)?;
    for (span, keys) in
        rect.spans.iter_mut().zip([["width", "posX", "left", "right"], ["height", "posY", "bottom", "top"]])
    {
        let [delta, position, low, high] = keys.map(|key| call.args.number(key));
        (span.delta, span.position) = (delta.unwrap_or(span.delta), position.unwrap_or(span.position));
        span.set_offsets(low, high.map(|margin| 0.0 - margin));
    }
    rect.save(call, &target)?;
    let (size, position) = (paired(rect.each(|it| it.delta)), paired(rect.each(|it| it.position)));
    done(json!({"name": call.name_of(&target)?, "sizeDelta": size, "anchoredPosition": position}))
}

pub fn anchor(call: &mut Call) -> Result<Json> {
    let (target, preset) = (call.target()?, position(&call.args, "preset", &PRESETS)?.unwrap_or(4));
    let (point, whole) = (|step: usize| [step as f64 / 2.0; 2], [0.0, 1.0]);
    let anchors = match preset {
        9 => [whole, point(1)],
        10 => [point(1), whole],
        11 => [whole, whole],
        _ => [point(preset % 3), point(preset / 3)],
    };
    let mut rect = Rect::of(call, &target)?;
    for (span, [min, max]) in rect.spans.iter_mut().zip(anchors) {
        (span.min, span.max) = (min, max);
        span.pivot = if call.args.flag("setPivot") { (min + max) / 2.0 } else { span.pivot };
    }
    rect.save(call, &target)?;
    let (min, max) = (paired(rect.each(|it| it.min)), paired(rect.each(|it| it.max)));
    done(json!({"name": call.name_of(&target)?, "preset": PRESETS[preset], "anchorMin": min, "anchorMax": max}))
}
