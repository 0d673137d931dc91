//! Takes what is the person's own out of a report that is meant to be sent.

use std::path::Path;

use scenewright_files::mask_url;

use crate::Machine;

/// Unity and the system spell a path with either slash, JSON doubles a backslash, and Windows ignores letter case.
pub fn without_private(text: &str, root: &Path, machine: &Machine) -> String {
    let places =
        [(Some(root), "<project>"), (machine.home.as_deref(), "<home>"), (machine.user_folder.as_deref(), "~")];
    let text = text.split(" Connected to other projects:").next().unwrap_or(text);
    let mut text: String = text.split_inclusive(char::is_whitespace).map(mask_url).collect();
    for (place, stand_in) in places {
        // A user's folder can be `/`.
        let Some(place) = place.filter(|place| place.parent().is_some()) else { continue };
        let slashed = place.to_string_lossy().replace('\\', "/");
        for slash in ["/", "\\\\", "\\"] {
            text = replaced(&text, &slashed.trim_end_matches('/').replace('/', slash), stand_in);
        }
    }
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    text.replace(&format!("editor of {name}"), "editor").replace(&format!("{name}@"), "<project>@")
}

fn replaced(text: &str, private: &str, stand_in: &str) -> String {
    let (lower, private) = (text.to_ascii_lowercase(), private.to_ascii_lowercase());
    let (mut shown, mut end) = (String::new(), 0);
    for (at, _) in lower.match_indices(&private) {
        shown.extend([&text[end..at], stand_in]);
        end = at + private.len();
    }
    shown + &text[end..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_in_any_spelling_names_and_logins_are_taken_out() {
        let machine = Machine { user_folder: Some("C:/Users/Añá".into()), ..Machine::default() };
        let text =
            r#"c:\users\Añá\Secret\Assets\A.cs, "C:\\Users\\Añá\\x", the editor of Secret, https://me:key@host/a"#;
        let shown = without_private(text, Path::new("C:/Users/Añá/Secret"), &machine);
        assert!(shown.starts_with(r#"<project>\Assets\A.cs, "~\\x", the editor, https://"#), "{shown}");
        assert!(!shown.contains("key"), "{shown}");
    }
}
