//! The map of a file's modules: who holds whom, where each starts, and what it is for.

struct Module<'a> {
    /// Without the top's name, which opens every module's.
    name: &'a str,
    line: usize,
    /// The opening words of its comment.
    purpose: String,
    /// The modules that it instantiates.
    parts: Vec<&'a str>,
}

/// A line for each module of `verilog`, from the top down. A module that several use is listed under the first.
pub fn modules(verilog: &str, top: &str, lines_before: usize) -> String {
    let mut unlisted = parse(verilog, top);
    let (mut rows, mut pending) = (Vec::new(), vec![("", 0)]);
    while let Some((name, depth)) = pending.pop() {
        let Some(at) = unlisted.iter().position(|module| module.name == name) else { continue };
        let Module { line, purpose, parts, .. } = unlisted.swap_remove(at);
        rows.push((lines_before + line, "  ".repeat(depth) + if depth == 0 { top } else { name }, purpose));
        pending.extend(parts.into_iter().rev().map(|part| (part, depth + 1)));
    }
    let width = rows.iter().map(|(_, name, _)| name.len()).max().unwrap_or(0);
    rows.iter()
        .flat_map(|(line, name, purpose)| [format!("  {line:5}  {name:width$}  {purpose}"), "\n".into()])
        .collect()
}

fn parse<'a>(verilog: &'a str, top: &str) -> Vec<Module<'a>> {
    let name_in = |text: &'a str| text.strip_prefix(top)?.split([' ', '(']).next();
    let (mut modules, mut comment) = (Vec::<Module>::new(), String::new());
    for (line, text) in (1..).zip(verilog.lines()) {
        if let Some(words) = text.strip_prefix("//") {
            comment += words;
        } else if let Some(name) = text.strip_prefix("module ").and_then(name_in) {
            let end = [". ", ": ", "; "].iter().filter_map(|stop| comment.find(stop)).min().unwrap_or(comment.len());
            // A long sentence is cut at a comma.
            let end = comment[..end].find(", ").filter(|&comma| end > 80 && comma > 24).unwrap_or(end);
            let purpose = comment[..end].trim().trim_end_matches('.').to_owned();
            modules.push(Module { name, line, purpose, parts: Vec::new() });
        } else if let Some((part, module)) = name_in(text.trim_start()).zip(modules.last_mut()) {
            module.parts.push(part);
        } else if text.is_empty() {
            comment.clear();
        }
    }
    modules
}
