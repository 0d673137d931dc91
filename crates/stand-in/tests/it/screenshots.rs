//! Pictures of the screen.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ImageFormat;
use serde_json::json;

use crate::hub::play;

#[test]
fn a_screenshot_has_the_screens_pixels_and_is_only_scaled_down() {
    let (_hub, _player, mut game) = play("Faults", &[]);
    for (name, format, max_pixels, width) in [
        ("png", ImageFormat::Png, 5000, 800),
        ("png", ImageFormat::Png, 200, 200),
        ("jpeg", ImageFormat::Jpeg, 400, 400),
    ] {
        let shot = game.ask("screenshot", json!({"format": name, "max_pixels": max_pixels, "quality": 90}));
        assert_eq!((&shot["size"], &shot["screen"]), (&json!([width, width * 3 / 4]), &json!([800, 600])));
        let bytes = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        let picture = image::load_from_memory_with_format(&bytes, format).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (width, width * 3 / 4));
        for (x, y, colour) in [(360, 460, [255, 0, 0]), (80, 520, [0, 0, 255]), (700, 100, [51, 51, 51])] {
            let seen = picture.get_pixel(x * width / 800, (600 - y) * width / 800).0;
            assert!(seen.iter().zip(colour).all(|(seen, wanted)| seen.abs_diff(wanted) < 5), "{name}: {seen:?}");
        }
    }
    assert_eq!(game.ask("log", json!({}))["entries"], json!([]));
}

#[test]
fn a_game_that_draws_nothing_says_so() {
    let (_hub, _player, mut game) = play("Menu", &["-hidden"]);
    assert!(game.refused("screenshot", json!({})).contains("the Game view must be showing"));
}
