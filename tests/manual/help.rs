//! The help and the completions, for every subcommand at every depth.

use super::common::{fails, stdout};

/// Every command below `path`, and itself, with its help.
fn commands(path: &[&str]) -> Vec<(String, String)> {
    let help = stdout(&[path, &["--help"]].concat());
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let below = names.filter(|name| !["", "help"].contains(name)).flat_map(|name| commands(&[path, &[name]].concat()));
    below.chain([([&["hdlgen"], path].concat().join(" "), help.clone())]).collect()
}

/// The command lines under the help's last heading, with wrapped ones joined again.
fn examples(help: &str) -> Vec<String> {
    let Some((_, section)) = help.rsplit_once("\nExample") else { return Vec::new() };
    let mut examples: Vec<String> = Vec::new();
    for line in section.lines().skip(1).filter(|line| !line.trim_start().starts_with('#')) {
        match examples.last_mut() {
            Some(example) if !line.contains("hdlgen ") => *example += &format!(" {}", line.trim()),
            _ => examples.push(line.trim().to_owned()),
        }
    }
    examples
}

#[test]
fn every_help_ends_with_an_example_of_its_command() {
    let commands = commands(&[]);
    assert!(commands.iter().any(|(name, _)| name == "hdlgen sim pp"), "subcommands of subcommands are reached");
    for (name, help) in commands {
        assert!(examples(&help).iter().any(|example| example.contains(&name)), "{name} --help has no example:\n{help}");
        let mut after = help.rsplit_once("\nExample").unwrap().1.lines().skip(1);
        assert!(after.all(|line| !line.ends_with(':')), "{name} --help goes on after its example");
    }
}

#[test]
fn every_example_uses_flags_that_exist() {
    for example in commands(&[]).iter().flat_map(|(_, help)| examples(help)) {
        let words = shlex::split(&example).expect("an example is a shell command");
        let after_name = words.iter().map(String::as_str).skip_while(|word| *word != "hdlgen").skip(1);
        let arguments: Vec<_> = after_name.take_while(|word| !["|", ">", "<", "&&"].contains(word)).collect();
        // clap reads from the left, so it refuses an unknown flag before it gets to --help.
        stdout(&[&arguments[..], &["--help"]].concat());
    }
}

#[test]
fn completions_know_the_subcommands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = stdout(&["completions", shell]);
        assert!(["sim", "axi-width", "lanes"].iter().all(|word| script.contains(word)), "{shell}");
    }
    assert!(fails(&["completions", "dos"], 2).contains("bash"));
}
