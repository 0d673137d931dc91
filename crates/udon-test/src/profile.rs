//! Where the modelled time of a run goes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use scenewright_udon_asm::{Instruction, Program};
use scenewright_udon_machine::{Cost, Place};
use serde::{Deserialize, Serialize};

use crate::Spent;
use crate::bytecode::is_ours;

/// The most rows that each list of a profile keeps.
pub const MOST_ROWS: usize = 200;
const LETTERS_KEPT: usize = 100;

/// The lists are costliest first. An instruction counts for the method and line that it was written in, and not for
/// their callers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub total: Spent,
    pub methods: Vec<Row>,
    pub lines: Vec<Row>,
    pub externs: Vec<ExternRow>,
    /// How many rows the lists had before they were cut.
    pub method_count: usize,
    pub line_count: usize,
    pub extern_count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub method: String,
    /// None for the compiler's own code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The start of the line's source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(flatten)]
    pub cost: Spent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExternRow {
    pub signature: String,
    pub calls: u64,
    pub nanoseconds: u64,
}

/// The counts of all tests so far, by program and address.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<(usize, u32), u64>);

impl Tally {
    pub fn add(&mut self, executed: Vec<(Place, u64)>) {
        for (Place { program, address }, count) in executed {
            *self.0.entry((program, address)).or_default() += count;
        }
    }

    pub fn profile(&self, programs: &[&Program]) -> Profile {
        let mut total = Cost::default();
        let mut methods = BTreeMap::<(&str, Option<&str>, Option<u32>), Cost>::new();
        let (mut lines, mut externs) = (methods.clone(), BTreeMap::<&str, u64>::new());
        for (index, program) in programs.iter().enumerate() {
            for (address, instruction) in program.instructions() {
                let Some(&count) = self.0.get(&(index, address)) else { continue };
                let called = if let Instruction::Extern(slot) = instruction { program.signature(slot) } else { None };
                called.into_iter().for_each(|signature| *externs.entry(signature).or_default() += count);
                let add = |cost: &mut Cost| {
                    cost.steps += count;
                    cost.externs += if called.is_some() { count } else { 0 };
                };
                let (method, file, line) = source_of(program, address).unwrap_or((&program.name, None, 0));
                add(&mut total);
                add(methods.entry((method, file, None)).or_default());
                if file.is_some() {
                    add(lines.entry((method, file, Some(line))).or_default());
                }
            }
        }
        let [methods, lines] = [methods, lines].map(|costs| {
            let mut rows = Vec::from_iter(costs.into_iter().map(|((method, file, line), cost)| Row {
                method: method.to_owned(),
                file: file.map(str::to_owned),
                line,
                text: None,
                cost: cost.into(),
            }));
            rows.sort_by_key(|row| Reverse(row.cost.nanoseconds));
            rows
        });
        let mut externs = Vec::from_iter(externs.into_iter().map(|(signature, calls)| ExternRow {
            signature: signature.to_owned(),
            calls,
            nanoseconds: Spent::from(Cost { steps: calls, externs: calls }).nanoseconds,
        }));
        externs.sort_by_key(|row| Reverse(row.calls));
        let (method_count, line_count, extern_count) = (methods.len(), lines.len(), externs.len());
        let mut profile =
            Profile { total: total.into(), methods, lines, externs, method_count, line_count, extern_count };
        profile.keep(MOST_ROWS);
        profile
    }
}

fn source_of(program: &Program, address: u32) -> Option<(&str, Option<&str>, u32)> {
    let map = program.source_map.as_ref()?;
    let position = map.position(address)?;
    let file = map.files.get(position.file as usize).filter(|file| !is_ours(file));
    Some((map.methods.get(position.method as usize)?, file.map(String::as_str), position.line))
}

impl Profile {
    /// Cuts each list to its costliest rows.
    pub fn keep(&mut self, rows: usize) {
        self.methods.truncate(rows);
        self.lines.truncate(rows);
        self.externs.truncate(rows);
    }

    /// Gives the lines their text, from each file's name and source.
    pub fn quote(&mut self, sources: &[(&str, &str)]) {
        for (name, source) in sources {
            let mut rows = self.lines.iter_mut().filter(|row| row.file.as_deref() == Some(name)).peekable();
            if rows.peek().is_none() {
                continue;
            }
            let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            let lines: Vec<&str> = source.split(['\n', '\r']).collect();
            for row in rows {
                let line = row.line.and_then(|line| lines.get(line.checked_sub(1)? as usize));
                row.text = line.map(|line| line.trim().chars().take(LETTERS_KEPT).collect());
            }
        }
    }

    pub(crate) fn text(&self) -> Vec<String> {
        let Spent { steps, externs, nanoseconds } = self.total;
        let time = |part: u64| {
            format!("{:>10.1} {:>5.1}%", part as f64 / 1000., 100. * part as f64 / nanoseconds.max(1) as f64)
        };
        let head = |columns: &str, what: &str, shown: usize, all: usize| {
            let cut = if shown < all { format!(" ({shown} of {all})") } else { String::new() };
            [String::new(), format!("{:>10} {:>6} {columns}  {what}{cut}", "µs", "share")]
        };
        let figures = |cost: Spent| format!("{} {:>10} {:>9}", time(cost.nanoseconds), cost.steps, cost.externs);
        let (both, micro) = (format!("{:>10} {:>9}", "steps", "externs"), nanoseconds as f64 / 1000.);
        let mut text =
            vec![String::new(), format!("Profile: {steps} steps, {externs} externs, about {micro:.1} µs in VRChat.")];
        text.extend(head(&both, "Method", self.methods.len(), self.method_count));
        text.extend(self.methods.iter().map(|row| format!("{}  {}", figures(row.cost), row.method)));
        text.extend(head(&both, "Line", self.lines.len(), self.line_count));
        text.extend(self.lines.iter().map(|Row { method, file, line, text, cost }| {
            let (file, line) = (file.as_deref().unwrap_or_default(), line.unwrap_or_default());
            format!("{}  {file}:{line}  {}", figures(*cost), text.as_ref().unwrap_or(method).replace('\t', " "))
        }));
        text.extend(head(&format!("{:>20}", "calls"), "Extern", self.externs.len(), self.extern_count));
        text.extend(
            self.externs.iter().map(|row| format!("{} {:>20}  {}", time(row.nanoseconds), row.calls, row.signature)),
        );
        text.push(String::new());
        text
    }
}
