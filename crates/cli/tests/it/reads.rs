use crate::harness::{Run, SCENE, Scratch};

#[test]
fn reads_are_worded_for_people_from_any_folder_of_the_project() {
    let scratch = Scratch::coin_game();
    let run =
        |args| Run::of(scratch.command(args).current_dir(scratch.project.join("Assets/Scripts")), b"").expect(0).stdout;
    let tree = run(&["tree", SCENE]);
    assert!(tree.contains("\n  Coin 2  [Transform, ") && tree.contains("Assets/Prefabs/Coin.prefab"), "{tree}");
    assert!(run(&["tree", SCENE, "--limit", "2"]).contains("--cursor 2"));
    assert!(run(&["show", SCENE, "/Player", "Player"]).contains("speed: 12\n"));
    let coin = run(&["show", SCENE, "/Game/Coin 3", "Coin"]);
    assert!(coin.contains(&format!("points: 5  (override in {SCENE})")), "{coin}");
    assert!(run(&["show", "ProjectSettings/EditorBuildSettings.asset"]).contains(SCENE));
    assert!(run(&["log"]).contains("apply"));
}

#[test]
fn assets_and_their_uses_are_listed_one_a_line() {
    let scratch = Scratch::coin_game();
    let run = |args: &[&str]| scratch.run(args).expect(0).stdout;
    assert_eq!(run(&["find", "coin", "--type", "Prefab"]), "Assets/Prefabs/Coin.prefab\n");
    assert_eq!(run(&["find", "--folder", "Assets/Scripts/"]).lines().count(), 5);
    assert_eq!(run(&["find", "dragon"]), "No asset matches.\n");
    assert!(run(&["find", "*.prefab"]).contains("--glob '*.prefab'"));
    assert!(run(&["find", "t:Prefab"]).contains("--type Prefab"));
    assert_eq!(run(&["find", "coin", "--cursor", ""]), run(&["find", "coin"]));
    assert_eq!(run(&["log", "--cursor", ""]), run(&["log"]));
    let uses = run(&["refs", "Assets/Prefabs/Coin.prefab"]);
    assert_eq!(uses.lines().filter(|line| line.starts_with(&format!("{SCENE}:"))).count(), 3, "{uses}");
    assert_eq!(scratch.json(&["refs", "Assets/Prefabs/Coin.prefab"], 0)["total"], 3);
}

#[test]
fn a_path_that_the_shell_completed_names_the_same_file() {
    let scratch = Scratch::coin_game();
    let expected = scratch.json(&["tree", SCENE], 0);
    let absolute = scratch.project.join(SCENE);
    for typed in ["../Scenes/Coins.unity", absolute.to_str().unwrap()] {
        let mut command = scratch.command(&["--json", "tree", typed]);
        assert_eq!(Run::of(command.current_dir(scratch.project.join("Assets/Scripts")), b"").json(), expected);
    }
    std::fs::copy(absolute, scratch.project.join("../Outside.unity")).unwrap();
    assert_eq!(scratch.json(&["tree", "../Outside.unity"], 2)["error"]["code"], "forbidden");
}

#[test]
fn a_negative_id_is_not_taken_for_a_flag() {
    let scratch = Scratch::coin_game();
    for args in [&["show", SCENE, "-12:34"][..], &["tree", SCENE, "--under", "-12"]] {
        assert_eq!(scratch.json(args, 2)["error"]["code"], "not_found");
    }
}
