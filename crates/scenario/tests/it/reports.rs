use scenewright_files::Error;
use scenewright_scenario::{Verdict, junit};
use serde_json::json;

#[test]
fn junit_tells_a_pass_a_failure_and_a_scenario_that_did_not_run_apart() {
    let failure = json!({
        "code": "not_done", "message": "<b>&\u{1}", "step": 2, "line": 7, "doing": "click {}",
        "errors": [{"stack": "Coin.Take()"}],
    });
    let verdicts = json!([
        {"file": "Assets\\Win.scenario.json", "passed": true, "steps": 3, "seconds": 1.5},
        {"file": "Lose.SCENARIO.json", "passed": false, "steps": 3, "seconds": 0, "failure": failure, "screenshot": "Lose.png"},
    ]);
    let mut verdicts: Vec<Verdict> = serde_json::from_value(verdicts).unwrap();
    verdicts.push(Verdict::not_run("x", Error::invalid("No game.")));
    let xml = junit(&verdicts);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag: &'static str| document.descendants().filter(move |node| node.has_tag_name(tag));
    let counts = ["tests", "failures", "errors"].map(|key| document.root_element().attribute(key).unwrap());
    assert_eq!(counts, ["3", "1", "1"]);
    assert_eq!(all("testcase").map(|case| case.attribute("name").unwrap()).collect::<Vec<_>>(), ["Win", "Lose", "x"]);
    let evidence = all("failure").next().unwrap().text().unwrap();
    assert_eq!(evidence, "Lose.SCENARIO.json:7: step 2: click {}\n<b>&\\u{1}\n  Coin.Take()");
    assert_eq!(all("system-out").next().unwrap().text(), Some("[[ATTACHMENT|Lose.png]]"));
}
