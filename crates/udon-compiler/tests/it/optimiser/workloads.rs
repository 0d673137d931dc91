//! The benchmark's workloads. Their modelled cost is the same in every run, so its target is held here too.

use std::fs;

use scenewright_udon_api::Api;
use scenewright_udon_machine::{Limits, Machine, Value};

use super::both;

#[test]
fn the_median_workload_costs_30_percent_less_and_none_costs_more() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/workloads")).unwrap();
    let mut ratios = Vec::from_iter(folder.map(|entry| {
        let path = entry.unwrap().path();
        let [plain, optimised] = both(&fs::read_to_string(&path).unwrap()).map(|programs| {
            let programs = Vec::from_iter(&programs);
            let mut machine = Machine::new(Api::core(), &programs, Limits::default());
            let object = machine.add_object("Holder", Value::Null).unwrap();
            let behaviour = machine.add_behaviour(object, 0).unwrap();
            assert_eq!(machine.send(behaviour, "Run"), Ok(true), "{path:?}");
            machine.cost().nanoseconds()
        });
        (optimised / plain, path)
    }));
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(
        ratios.len() >= 12 && ratios[ratios.len() / 2].0 <= 0.7 && ratios[ratios.len() - 1].0 <= 1.0,
        "{ratios:#?}"
    );
}
