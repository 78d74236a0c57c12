//! The first page of `hdlgen --help`. clap has headings for flags but none for subcommands, so this lists them.

use clap::Command;
use clap::builder::StyledStr;

const TASKS: [(&str, &[&str]); 6] = [
    ("Generate and check hardware", &["sw", "pp", "sim"]),
    ("Align sequences", &["align"]),
    ("Compute X-ray spectra", &["spectrum", "histogram", "sphere"]),
    ("Predict speed and area", &["estimate", "explore", "synth", "intensity", "roofline"]),
    ("Go to Vivado and the card", &["export", "report"]),
    ("Set up", &["boards", "devices", "completions"]),
];

pub fn grouped_by_task(command: Command) -> Command {
    let (heading, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let width = command.get_subcommands().map(|listed| listed.get_name().len()).max().unwrap_or_default();
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (task, names) in TASKS {
        template += &format!("\n{heading}{task}:{heading:#}\n");
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about).cloned().unwrap_or_default();
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(StyledStr::from(template))
}
