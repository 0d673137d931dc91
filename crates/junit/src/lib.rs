//! Test results as JUnit's XML, which CI services show.

use std::path::Path;

#[derive(Default)]
pub struct Case<'a> {
    pub name: &'a str,
    pub class: &'a str,
    pub file: &'a str,
    pub seconds: Option<f64>,
    /// `None` if it passed.
    pub problem: Option<Problem>,
    pub attachment: Option<&'a Path>,
}

pub struct Problem {
    /// It could not run to a verdict, as opposed to failing a check.
    pub is_error: bool,
    pub kind: &'static str,
    pub message: String,
    pub evidence: String,
}

pub fn document(suite: &str, timestamp: &str, cases: &[Case<'_>]) -> String {
    let count = |is_error| cases.iter().flat_map(|case| &case.problem).filter(|it| it.is_error == is_error).count();
    let (suite, failures, errors) = (escape(suite), count(false), count(true));
    let counts = format!(r#"name="{suite}" tests="{}" failures="{failures}" errors="{errors}""#, cases.len());
    let (time, cases) = (escape(timestamp), cases.iter().map(element).collect::<String>());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite {counts} timestamp=\"{time}\">\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn element(case: &Case<'_>) -> String {
    let [name, class, file] = [case.name, case.class, case.file].map(escape);
    let time = case.seconds.map(|seconds| format!(r#" time="{seconds:.3}""#)).unwrap_or_default();
    let start = format!(r#"    <testcase name="{name}" classname="{class}" file="{file}"{time}"#);
    let problem = case.problem.iter().map(|Problem { is_error, kind, message, evidence }| {
        let (tag, message, evidence) = (if *is_error { "error" } else { "failure" }, escape(message), escape(evidence));
        format!("      <{tag} type=\"{kind}\" message=\"{message}\">{evidence}</{tag}>\n")
    });
    // Jenkins and GitLab find a picture by this form.
    let attachment = case
        .attachment
        .iter()
        .map(|path| format!("      <system-out>[[ATTACHMENT|{}]]</system-out>\n", escape(&path.to_string_lossy())));
    match problem.chain(attachment).collect::<String>().as_str() {
        "" => start + "/>\n",
        children => format!("{start}>\n{children}    </testcase>\n"),
    }
}

fn escape(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        // XML cannot hold these in any form.
        ..' ' | '\u{fffe}' | '\u{ffff}' => letter.escape_unicode().to_string(),
        _ => letter.to_string(),
    });
    escaped.collect()
}
