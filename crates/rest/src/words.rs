//! Text as the stems of its words.

const FILLERS: &str = "a an the of to in on at for from by with and or but is are be it its this that my me i we our you your \
    please want need would like can could should do does so as into some any has have there then than just up if was will";
/// Their stems would be other words.
const WHOLE: [&str; 4] = ["setting", "editor", "state", "plane"];

/// In lower case, and parted where a capital follows a small letter.
pub fn split(text: &str) -> Vec<String> {
    let (mut spaced, mut follows_small) = (String::new(), false);
    for letter in text.replace("C#", "csharp").replace("c#", "csharp").chars() {
        if follows_small && letter.is_uppercase() {
            spaced.push(' ');
        }
        follows_small = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

pub fn is_filler(word: &str) -> bool {
    word.len() < 2 || FILLERS.split_whitespace().any(|filler| filler == word)
}

/// Not always a word: it need only be the same for the forms of one.
pub fn stem(word: &str) -> String {
    let cut = |word: &str, endings: &[(&str, &str)]| {
        let cut = |(ending, instead): &(&str, &str)| Some(word.strip_suffix(ending)?.to_owned() + instead);
        endings.iter().filter_map(cut).find(|stem| stem.len() > 2).unwrap_or_else(|| word.to_owned())
    };
    let singular = cut(word, &[("ies", "y"), ("ss", "ss"), ("us", "us"), ("s", "")]);
    if WHOLE.contains(&&*singular) {
        return singular;
    }
    let endings = [
        ("ization", "iz"),
        ("isation", "iz"),
        ("ise", "iz"),
        ("tion", "t"),
        ("ssion", "ss"),
        ("ing", ""),
        ("ied", "y"),
    ];
    let plain = cut(&cut(&singular, &endings), &[("ed", ""), ("tor", "t"), ("e", "")]);
    match plain.as_bytes() {
        [_, _, .., before, last] if before == last && last.is_ascii_alphabetic() && *last != b's' => {
            plain[..plain.len() - 1].to_owned()
        }
        _ => plain,
    }
}
