//! The user's files stay theirs.

use std::fs;

use scenewright_setup::{Action, CLIENTS, Part, State};
use serde_json::json;

use crate::harness::{Rig, SERVER};

#[test]
fn every_client_installs_once_and_leaves_nothing_behind() {
    let (rig, all) = (Rig::new(), CLIENTS.iter().collect::<Vec<_>>());
    fs::create_dir(rig.root.join(".cursor")).unwrap();
    rig.write("AGENTS.md", "# Ours\r\nBe kind.");
    let before = rig.snapshot();
    assert!(rig.setup().clients().iter().all(|state| state.server == State::Absent));
    assert_eq!(rig.setup().install(&all, Part::ALL).unwrap().errors().count(), 0);
    for state in rig.setup().clients() {
        let parts = [Some(state.server), state.skill, state.hook];
        assert!(parts.into_iter().flatten().all(|part| part == State::Current), "{state:?}");
    }
    let installed = rig.snapshot();
    assert!(!rig.setup().install(&all, Part::ALL).unwrap().has_changed());
    assert!(rig.snapshot() == installed);

    // Only Visual Studio's entry names anything of this machine.
    let top = rig.folder.path().file_name().unwrap().to_str().unwrap();
    let naming = installed.values().flatten().map(|bytes| String::from_utf8_lossy(bytes).matches(top).count());
    assert_eq!(naming.sum::<usize>(), 1);

    assert_eq!(rig.setup().remove(&rig.setup().removable(), Part::ALL).unwrap().errors().count(), 0);
    assert_eq!(rig.snapshot(), before);
    assert!(!rig.machine.hermes.unwrap().join("plugins").exists());
}

#[test]
fn a_file_that_cannot_be_edited_is_left_alone_with_its_cause() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (deep, large) = ("[".repeat(5_000), " ".repeat(2 << 20));
    let cases: [(&str, &str, &[u8], &str); 13] = [
        ("claude-code", ".mcp.json", b"{\"a\": 1\n \"b\": 2}", "is not valid JSON"),
        ("claude-code", ".mcp.json", b"{\n<<<<<<< HEAD\n}", "merge-conflict markers"),
        ("claude-code", ".mcp.json", &utf16, "is UTF-16"),
        ("claude-code", ".mcp.json", b"{\"\xe9\": 1}", "is not UTF-8"),
        ("claude-code", ".mcp.json", b"[]", "does not hold a JSON map"),
        ("claude-code", ".mcp.json", deep.as_bytes(), "nesting"),
        ("claude-code", ".mcp.json", large.as_bytes(), "larger than 1 MiB"),
        ("cursor", ".cursor/mcp.json", br#"{"mcpServers": []}"#, "\"mcpServers\" that is not a map"),
        ("cursor", ".cursor/mcp.json", br#"{"mcpServers": {}, "mcpServers": {}}"#, "\"mcpServers\" twice"),
        ("vscode", ".vscode/mcp.json", br#"{"servers": {"scenewright": 1}}"#, "\"scenewright\" that is not a map"),
        ("codex", ".codex/config.toml", b"a = 1\n[b\n", "not valid TOML on line 2"),
        ("codex", ".codex/config.toml", b"[[mcp_servers]]\n", "`mcp_servers` that is not a table"),
        ("roo", ".roo/mcp.json/inside", b"", "is not a file"),
    ];
    for (client, file, bytes, cause) in cases {
        let rig = Rig::new();
        rig.write(file, bytes);
        let before = rig.snapshot();
        let report = rig.install(client, Part::ALL);
        let message = &report.errors().next().expect(cause).message;
        assert!(message.starts_with(file.trim_end_matches("/inside")) && message.contains(cause), "{message}");
        rig.remove(client, Part::ALL);
        assert!(rig.snapshot() == before, "{cause}");
    }
}

#[test]
fn a_broken_file_fails_a_removal_only_if_it_names_us() {
    let rig = Rig::new();
    for (text, errors) in [("{oops", 0), ("{\"mcpServers\": {\"scenewright\": {}}", 1)] {
        rig.write(".cursor/mcp.json", text);
        assert_eq!(rig.remove("cursor", Part::ALL).errors().count(), errors);
        assert_eq!(rig.text(".cursor/mcp.json"), text);
    }
}

#[test]
fn one_damaged_file_does_not_stop_the_others() {
    let rig = Rig::new();
    let skill = ".claude/skills/scenewright/SKILL.md";
    rig.write("AGENTS.md", "<!-- scenewright:begin -->\nMy own notes\n");
    rig.write(skill, "Mine");
    let report = rig.install("claude-code", Part::ALL);
    assert_eq!(report.errors().map(|error| error.file.as_deref().unwrap()).collect::<Vec<_>>(), [skill, "AGENTS.md"]);
    assert!(rig.json(".claude/settings.local.json")["hooks"]["Stop"].is_array());
    rig.remove("claude-code", Part::ALL);
    assert_eq!([rig.text(skill), rig.text("AGENTS.md")], ["Mine", "<!-- scenewright:begin -->\nMy own notes\n"]);
}

#[test]
fn what_the_user_added_to_our_entries_survives_a_move_of_the_program() {
    let rig = Rig::new();
    let entry =
        json!({"command": "/old/scenewright", "args": ["--project=/old/game", "mcp", "--x"], "env": {"A": "1"}});
    rig.write(".mcp.json", json!({"mcpServers": {"scenewright": entry}}).to_string());
    let own = json!({"type": "command", "command": "notify hook stop"});
    let ours = json!({"command": "'/o ld/scenewright' hook stop --time-limit 9", "timeout": 5});
    rig.write(".claude/settings.local.json", json!({"hooks": {"Stop": [{"hooks": [own, ours]}]}}).to_string());
    rig.install("claude-code", Part::ALL);
    let mended = json!({"command": "scenewright", "args": ["mcp", "--x"], "env": {"A": "1"}, "type": "stdio"});
    assert_eq!(rig.json(".mcp.json")["mcpServers"]["scenewright"], mended);
    let ours = json!({"command": "scenewright hook stop --time-limit 9", "timeout": 5});
    assert_eq!(rig.json(".claude/settings.local.json")["hooks"]["Stop"], json!([{"hooks": [own, ours]}]));
    rig.remove("claude-code", &[Part::Hook]);
    assert_eq!(rig.json(".claude/settings.local.json"), json!({"hooks": {"Stop": [{"hooks": [own]}]}}));
    assert_eq!(rig.json(".mcp.json")["mcpServers"]["scenewright"], mended);

    let toml = |command| {
        format!(
            "# Why\n[mcp_servers.scenewright]\ncommand = {command} # here\nargs = ['mcp']\ntool_timeout_sec = 5\n\n\
             [mcp_servers.scenewright.env]\nA = '1'\n\n[other]\n"
        )
    };
    rig.write(".codex/config.toml", toml("'/old/scenewright'"));
    rig.install("codex", SERVER);
    assert_eq!(rig.text(".codex/config.toml"), toml("\"scenewright\""));
    rig.remove("codex", SERVER);
    assert_eq!(rig.text(".codex/config.toml"), "# Why\n\n[other]\n");
}

#[test]
fn an_entry_that_the_user_wrote_is_neither_replaced_nor_removed() {
    for own in [
        json!({"url": "http://127.0.0.1:1/mcp", "headers": {"Authorization": "Bearer a"}}),
        json!({"command": "wsl", "args": ["scenewright", "mcp"]}),
        json!({"command": "bash", "args": ["-c", ". ~/.env && scenewright mcp"]}),
        json!({"command": "docker", "args": ["run", "-i", "me/scenewright:1", "mcp"]}),
        json!({"command": "cargo", "args": ["run", "--", "mcp"]}),
        json!({"command": "tools\\scenewright.cmd", "args": ["mcp"]}),
        json!({"command": "./scenewright-start"}),
    ] {
        let rig = Rig::new();
        rig.write(".cursor/mcp.json", json!({"mcpServers": {"scenewright": own}}).to_string());
        let before = rig.snapshot();
        for report in [rig.install("cursor", SERVER), rig.remove("cursor", SERVER)] {
            assert!(matches!(&report.notes[..], [note] if note.contains("of your own")), "{own}");
            assert!(!report.has_changed() && rig.snapshot() == before, "{own}");
        }
    }
    for stale in ["scenewright mcp", r"C:\My Tools\Scenewright.EXE", "/old/scenewright-0.1.0", ""] {
        let rig = Rig::new();
        rig.write(".mcp.json", json!({"mcpServers": {"scenewright": {"command": stale, "args": ["mcp"]}}}).to_string());
        rig.install("claude-code", SERVER);
        assert_eq!(rig.json(".mcp.json")["mcpServers"]["scenewright"]["command"], "scenewright", "{stale}");
    }
}

#[test]
fn what_the_user_put_in_a_hooks_command_stays() {
    const FILE: &str = ".claude/settings.local.json";
    const OURS: &str = "scenewright hook stop --client claude-code";
    let check = |typed: &str, installed: &[&str], removed: &[&str]| {
        let rig = Rig::new();
        let commands = || -> Vec<_> {
            let groups = rig.json(FILE)["hooks"]["Stop"].as_array().cloned().unwrap_or_default();
            groups.iter().map(|group| group["hooks"][0]["command"].as_str().unwrap().to_owned()).collect()
        };
        rig.write(FILE, json!({"model": "a", "hooks": {"Stop": [{"hooks": [{"command": typed}]}]}}).to_string());
        rig.install("claude-code", &[Part::Hook]);
        assert_eq!(commands(), installed);
        let notes = rig.remove("claude-code", &[Part::Hook]).notes;
        assert_eq!(commands(), removed);
        assert_eq!(notes.len(), usize::from(installed == removed), "{typed}");
    };
    for own in [
        "npm run lint && /old/scenewright hook stop",
        "lint&&scenewright hook stop",
        "SCENEWRIGHT_HOME=/x /old/scenewright hook stop",
        "wsl scenewright hook stop",
        "scenewright hook stop; say done",
    ] {
        check(own, &[own], &[own]);
    }
    for other in ["/home/scenewright-game/notify hook stop", "echo 'scenewright hook stop'", "scenewright hook stops"] {
        check(other, &[other, OURS], &[other]);
    }
    for (typed, mended) in [
        ("/old/scenewright --project 'My Game' hook stop", "scenewright --project 'My Game' hook stop"),
        (r"'/O'\''Neil x/scenewright' hook stop", "scenewright hook stop"),
        ("& 'C:/O''Neil x/scenewright.exe' hook stop", "scenewright hook stop"),
        (r#""C:\My Tools\scenewright.exe" hook stop"#, "scenewright hook stop"),
    ] {
        check(typed, &[mended], &[]);
    }
}

#[cfg(unix)]
#[test]
fn a_skill_that_two_clients_share_through_a_link_goes_with_the_last() {
    let rig = Rig::new();
    rig.install("cursor", Part::ALL);
    std::os::unix::fs::symlink(".agents", rig.root.join(".claude")).unwrap();
    rig.install("claude-code", Part::ALL);
    rig.remove("claude-code", Part::ALL);
    assert!(rig.root.join(".agents/skills/scenewright/SKILL.md").is_file());
}

#[test]
fn a_group_that_holds_only_our_hook_goes_with_it() {
    let rig = Rig::new();
    let group = json!({"matcher": "startup", "hooks": [{"command": "scenewright hook start"}]});
    rig.write(".claude/settings.local.json", json!({"model": "a", "hooks": {"SessionStart": [group]}}).to_string());
    rig.remove("claude-code", &[Part::Hook]);
    assert_eq!(rig.json(".claude/settings.local.json"), json!({"model": "a"}));
}

#[test]
fn a_removal_keeps_what_was_edited_since() {
    let rig = Rig::new();
    rig.write(".mcp.json", r#"{"mcpServers":{"other":{"command":"one"}}}"#);
    rig.install("claude-code", SERVER);
    rig.write(".mcp.json", rig.text(".mcp.json").replace("one", "two"));
    rig.remove("claude-code", SERVER);
    assert_eq!(rig.json(".mcp.json"), json!({"mcpServers": {"other": {"command": "two"}}}));
}

#[test]
fn an_old_skill_is_brought_up_to_date_and_a_checkout_with_crlf_is_not_old() {
    let rig = Rig::new();
    rig.write("CLAUDE.md", "See @AGENTS.md\n");
    rig.install("claude-code", Part::ALL);
    assert_eq!(rig.text("CLAUDE.md"), "See @AGENTS.md\n");
    let (page, installed) = (".claude/skills/scenewright/references/build.md", rig.snapshot());
    rig.write(page.replace("build", "dropped"), rig.text(page));
    rig.write("AGENTS.md", rig.text("AGENTS.md").replace("Unity", "Old"));
    assert_eq!(rig.setup().clients()[0].skill, Some(State::Outdated));
    rig.install("claude-code", Part::ALL);
    assert!(rig.snapshot() == installed);
    for file in [page, "AGENTS.md"] {
        rig.write(file, rig.text(file).replace('\n', "\r\n"));
    }
    assert_eq!(rig.setup().clients()[0].skill, Some(State::Current));
}

#[test]
fn a_file_marked_read_only_is_not_replaced() {
    let rig = Rig::new();
    rig.write(".mcp.json", "{}");
    let path = rig.root.join(".mcp.json");
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut marked = writable.clone();
    marked.set_readonly(true);
    fs::set_permissions(&path, marked).unwrap();
    assert_eq!(rig.install("claude-code", Part::ALL).files[0].action, Action::LeftAlone);
    assert_eq!(rig.text(".mcp.json"), "{}");
    fs::set_permissions(&path, writable).unwrap();
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let rig = Rig::new();
    for (file, text) in [("shared/mcp.json", "{}"), ("shared/notes.md", "Notes\n")] {
        rig.write(file, text);
    }
    fs::set_permissions(rig.root.join("shared/mcp.json"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("shared/mcp.json", rig.root.join(".mcp.json")).unwrap();
    fs::hard_link(rig.root.join("shared/notes.md"), rig.root.join("AGENTS.md")).unwrap();
    symlink("AGENTS.md", rig.root.join("CLAUDE.md")).unwrap();
    let before = rig.snapshot();
    rig.install("claude-code", Part::ALL);
    assert!(rig.text("shared/mcp.json").contains("scenewright") && rig.text("shared/notes.md").contains("plan_batch"));
    assert_eq!(fs::metadata(rig.root.join("shared/mcp.json")).unwrap().permissions().mode() & 0o777, 0o600);
    rig.remove("claude-code", Part::ALL);
    assert_eq!(rig.snapshot(), before);
    assert!(rig.root.join(".mcp.json").is_symlink() && rig.root.join("CLAUDE.md").is_symlink());
}

#[test]
fn markers_and_imports_in_code_are_only_examples() {
    let marked = "<!-- scenewright:begin -->\nAn example\n<!-- scenewright:end -->\n@AGENTS.md\n";
    for own in [
        format!("```markdown\n{marked}```\n"),
        format!("~~~\r\n{}~~~\r\n", marked.replace('\n', "\r\n")),
        format!("````\n```\n{marked}```\n````\n"),
        format!("1. ```\n   {}```\n", marked.replace('\n', "\n   ")),
        "Text\n\n    <!-- scenewright:begin -->\n".to_owned(),
        "```\nnever closed\n".to_owned(),
    ] {
        let rig = Rig::new();
        for file in ["AGENTS.md", "CLAUDE.md"] {
            rig.write(file, &own);
        }
        assert_eq!(rig.install("claude-code", &[Part::Skill]).errors().count(), 0, "{own}");
        assert!(rig.text("AGENTS.md").strip_prefix(&own).is_some_and(|added| added.contains("plan_batch")), "{own}");
        assert!(rig.text("CLAUDE.md").strip_prefix(&own).is_some_and(|added| added.contains("@./AGENTS.md")), "{own}");
        assert!(!rig.install("claude-code", &[Part::Skill]).has_changed(), "{own}");
        rig.remove("claude-code", &[Part::Skill]);
        assert_eq!([rig.text("AGENTS.md"), rig.text("CLAUDE.md")], [own.clone(), own]);
    }
}
