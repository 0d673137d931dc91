use scenewright_udon_asm::{Stored, Value, Variables};

fn random(rng: &mut fastrand::Rng) -> (String, Stored) {
    let plain = Stored::Plain;
    let array = |ty: &str, items| (ty.to_owned(), Stored::Array { ty: ty.to_owned(), items });
    let text = |rng: &mut fastrand::Rng| plain(Value::String((0..rng.usize(..9)).map(|_| rng.char(..)).collect()));
    let count = rng.usize(..4);
    match rng.usize(..7) {
        0 => ("System.Int32, mscorlib".into(), plain(Value::Int32(rng.i32(..)))),
        1 => ("System.String, mscorlib".into(), text(rng)),
        2 => array("System.Single[], mscorlib", (0..count).map(|_| plain(Value::Single(rng.f32()))).collect()),
        3 => array("System.String[], mscorlib", (0..count).map(|_| text(rng)).collect()),
        4 => array("System.Boolean[], mscorlib", (0..count).map(|_| plain(Value::Boolean(rng.bool()))).collect()),
        5 => {
            let value = Value::Decimal { mantissa: i128::from(rng.i64(..)) << 20, scale: rng.u8(..29) };
            ("System.Decimal, mscorlib".into(), plain(value))
        }
        _ => {
            let fields = (0..2).map(|_| (String::new(), plain(Value::Single(rng.f32())))).collect();
            let ty = "UnityEngine.Vector2, UnityEngine.CoreModule".to_owned();
            (ty.clone(), Stored::Fields { ty, is_struct: true, fields })
        }
    }
}

#[test]
fn variables_read_back_as_they_were_set_and_damage_never_panics() {
    let rng = &mut fastrand::Rng::with_seed(7);
    let (mut bytes, mut expected) = (Vec::new(), Vec::<(String, Stored)>::new());
    for _ in 0..300 {
        let mut variables = Variables::read(&bytes).unwrap();
        let (name, (ty, value)) = (format!("欄{}", rng.usize(..6)), random(rng));
        let at = expected.iter().position(|(known, _)| *known == name);
        if rng.usize(..4) == 0 {
            variables.remove(&name);
            expected.retain(|(known, _)| *known != name);
        } else {
            variables.set(&name, &ty, &value);
            match at {
                Some(at) => expected[at].1 = value,
                None => expected.push((name, value)),
            }
        }
        bytes = variables.write().unwrap().0;
        let again = Variables::read(&bytes).unwrap();
        let found: Vec<_> = again.all().into_iter().map(|(name, _, value)| (name.to_owned(), value.unwrap())).collect();
        assert_eq!(found, expected);
        assert_eq!(again.write().unwrap().0, bytes);

        let mut damaged = bytes.clone();
        damaged[rng.usize(..bytes.len())] = rng.u8(..0x34);
        if let Ok(variables) = Variables::read(&damaged) {
            variables.all();
            drop(variables.write());
        }
        assert!(Variables::read(&bytes[..rng.usize(1..bytes.len())]).is_err());
    }
}

#[test]
fn objects_are_numbered_again_in_the_order_of_their_use() {
    let ty = "UnityEngine.GameObject[], UnityEngine.CoreModule";
    let list = |indexes: [u32; 3]| Stored::Array { ty: ty.into(), items: indexes.map(Stored::Object).into() };
    let mut variables = Variables::read(&[]).unwrap();
    variables.set("lamps", ty, &list([7, 2, 7]));
    let (bytes, used) = variables.write().unwrap();
    assert_eq!(used, [7, 2]);
    let again = Variables::read(&bytes).unwrap();
    assert_eq!(again.all(), [("lamps", "UnityEngineGameObjectArray".to_owned(), Some(list([0, 1, 0])))]);
}
