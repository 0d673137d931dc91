//! A marked block in a Markdown file.

use std::ops::Range;

use scenewright_files::Result;

use crate::text_file::unreadable;

const BEGIN: &str = "<!-- scenewright:begin -->";
const END: &str = "<!-- scenewright:end -->";
const IMPORT: &str = "@./AGENTS.md";

pub fn add_block(text: &str, content: &str) -> Result<String> {
    let block = format!("{BEGIN}\n{}\n{END}\n", content.trim_end());
    Ok(match find(text)? {
        Some(old) if text[old.clone()].trim_end() == block.trim_end() => text.to_owned(),
        Some(old) => [&text[..old.start], &block, &text[old.end..]].concat(),
        None if text.is_empty() => block,
        None if text.ends_with('\n') => format!("{text}\n{block}"),
        None => format!("{text}\n\n{block}"),
    })
}

pub fn add_import(text: &str) -> Result<String> {
    let own = remove_block(text)?;
    let imports = prose(&own)
        .iter()
        .flat_map(|(_, line)| line.split_whitespace())
        .any(|word| word == IMPORT || word == "@AGENTS.md");
    if imports { Ok(own) } else { add_block(text, IMPORT) }
}

pub fn remove_block(text: &str) -> Result<String> {
    let Some(block) = find(text)? else { return Ok(text.to_owned()) };
    let (above, below) = (&text[..block.start], &text[block.end..]);
    let is_parted = above.ends_with("\n\n") && (below.is_empty() || below.starts_with('\n'));
    Ok([&above[..above.len() - usize::from(is_parted)], below].concat())
}

fn find(text: &str) -> Result<Option<Range<usize>>> {
    let is_indented_code = |line: &str| line.starts_with("    ") || line.starts_with('\t');
    let marks =
        prose(text).into_iter().filter(|(_, line)| [BEGIN, END].contains(&line.trim()) && !is_indented_code(line));
    let marks: Vec<_> = marks.map(|(start, line)| (line.trim(), start..start + line.len())).collect();
    match &marks[..] {
        [] => Ok(None),
        [(BEGIN, first), (END, last)] => Ok(Some(first.start..last.end)),
        _ => Err(unreadable(format!("does not have exactly one `{BEGIN}` and then one `{END}`"))),
    }
}

/// The lines outside code fences, each with where it starts. A fence that is never closed hides nothing, or a block
/// that was put at the end of such a file could not be found again.
fn prose(text: &str) -> Vec<(usize, &str)> {
    let (mut lines, mut start) = (Vec::new(), 0);
    let mut open: Option<(&str, usize)> = None;
    for line in text.split_inclusive('\n') {
        lines.push((start, line));
        start += line.len();
        match (open, fence(line)) {
            (None, Some((marks, _))) => open = Some((marks, lines.len() - 1)),
            (Some((opening, first)), Some((marks, ""))) if marks.starts_with(opening) => {
                lines.truncate(first);
                open = None;
            }
            _ => {}
        }
    }
    lines
}

/// A line's run of three or more backticks or tildes, and what follows it. It may start an item of a list.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*+.)".contains(c)).trim_end();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !(mark == '`' && rest.contains('`'))).then_some((marks, rest))
}
