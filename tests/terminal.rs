//! Completions, man pages and colours.

#[path = "common/mod.rs"]
mod common;

use common::{runs::*, *};
use predicates::{prelude::*, str::contains};

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let knows = contains("optimize").and(contains("proven-only")).and(contains("partial"));
        Sandbox::new().run(&format!("completions {shell}")).code(0).stdout(knows);
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_an_option() {
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(sokobatch solve --sh) COMP_CWORD=2
        _sokobatch sokobatch --sh solve
        echo "${COMPREPLY[@]}""#;
    let mut bash = assert_cmd::Command::new("bash");
    bash.args(["-c", script, env!("CARGO_BIN_EXE_sokobatch")]).assert().stdout("--shard\n");
}

#[test]
fn each_command_has_a_man_page_with_examples() {
    let sandbox = Sandbox::new();
    sandbox.run("man -o pages").code(0);
    let pages = tree(&sandbox, "pages");
    assert!(pages.values().all(|page| page.contains(".SH \"EXAMPLES\"")));
    assert!(pages["sokobatch-merge.1"].contains(r"\-\-partial"));
    sandbox.run("man").code(0).stdout(pages["sokobatch.1"].clone());
    sandbox.run("man -o pages/sokobatch.1").code(2).stderr(contains("cannot write"));
}

#[test]
fn no_color_wins_over_a_wish_for_colour() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", ONE_PUSH);
    for arguments in ["solve a.xsb", "show a.xsb", "verify a.xsb --answers .", "solve x", "--help"]
    {
        let has_colour = |no_color| {
            let mut process = sandbox.process(arguments);
            let said = process.envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)]).output();
            said.map(|said| [said.stdout, said.stderr].concat().contains(&0x1b)).unwrap()
        };
        assert!(has_colour("") && !has_colour("1"), "{arguments}");
    }
}
