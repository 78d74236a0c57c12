//! Which of a file's functions to count.

use std::collections::HashSet;

use anyhow::{Result, bail};
use clang::{Entity, EntityKind, EntityVisitResult, PrintingPolicyFlag, StorageClass};

use super::interface;
use super::source::{Source, Syntax, words};

/// Those that were asked for, or else the only one that looks like the file's kernel.
pub fn choose<'a>(source: &'a Source<'a>, asked: &[String]) -> Result<Vec<Entity<'a>>> {
    let (file, outline) = (source.lines.main_file(), Outline::of(source.root()));
    if outline.functions.is_empty() {
        source.check(source.root())?;
        bail!("{file}: no function is defined here that could be a kernel; a template needs a function that calls it");
    }
    if !asked.is_empty() {
        return by_name(source, &outline.functions, asked);
    }
    let chosen = likeliest(source, outline);
    if chosen.len() > 1 {
        bail!("{file}: several functions could be the kernel ({}); choose with --function NAME", list(&chosen));
    }
    Ok(chosen)
}

fn list(functions: &[Entity]) -> String {
    let names: Vec<String> = functions.iter().take(12).map(|function| function.name()).collect();
    names.join(", ") + if functions.len() > names.len() { ", ..." } else { "" }
}

fn by_name<'a>(source: &Source, functions: &[Entity<'a>], asked: &[String]) -> Result<Vec<Entity<'a>>> {
    let file = source.lines.main_file();
    let named = |name: &String| functions.iter().filter(|function| is_named(**function, name)).collect::<Vec<_>>();
    if let Some(name) = asked.iter().find(|name| named(name).len() > 1) {
        named(name).into_iter().try_for_each(|function| source.check(*function))?;
        bail!("{file}: several functions are named '{name}'; count a function that calls one of them");
    }
    let found: Vec<Entity> = asked.iter().flat_map(named).copied().collect();
    if found.is_empty() {
        let asked = asked.join("' or '");
        bail!("{file}: there is no function '{asked}'; --function takes one of: {}", list(functions));
    }
    Ok(found)
}

/// Narrows the functions down by one sign of a kernel after another. A sign that none of them has is passed over.
fn likeliest<'a>(source: &Source, Outline { functions: mut chosen, called, tested }: Outline<'a>) -> Vec<Entity<'a>> {
    let preferences: [&dyn Fn(&Entity) -> bool; 5] = [
        &|function| function.has_attributes() && words(&signature(*function)).any(|word| word == "__kernel"),
        &|function| interface::has_pragma(*function, source),
        &|function| function.name() != "main",
        &|function| source.lines.at(function.start()).file == 0,
        &|function| !called.contains(&function.name()),
    ];
    for prefers in preferences {
        if chosen.iter().any(prefers) {
            chosen.retain(prefers);
        }
    }
    // A static function is taken for a helper, unless `main` calls it and none of the public ones.
    let is_private = |it: &&Entity| it.get_storage_class() == Some(StorageClass::Static) || it.is_inline_function();
    let (private, public): (Vec<Entity>, Vec<Entity>) = chosen.iter().partition(is_private);
    let is_tested = |functions: &[Entity]| functions.iter().any(|function| tested.contains(&function.name()));
    if !public.is_empty() && (is_tested(&public) || !is_tested(&private)) {
        chosen = public;
    }
    // What a header declares is what others are meant to call.
    let is_exported = |function: &Entity| source.lines.at(function.get_canonical_entity().start()).file != 0;
    if chosen.iter().any(is_exported) {
        chosen.retain(is_exported);
    }
    chosen
}

/// A function's declaration as clang prints it, with the numbers in its attributes worked out.
pub fn signature(function: Entity) -> String {
    function.get_pretty_printer().set_flag(PrintingPolicyFlag::UseTerseOutput, true).print()
}

/// By its own name, or with its namespaces.
pub fn is_named(function: Entity, name: &str) -> bool {
    let scopes = std::iter::successors(Some(function), Entity::get_semantic_parent).filter_map(|it| it.get_name());
    name.rsplit("::").eq(scopes.take(name.split("::").count()))
}

#[derive(Default)]
struct Outline<'a> {
    functions: Vec<Entity<'a>>,
    /// The names of the functions that others use, and of those that `main` does.
    called: HashSet<String>,
    tested: HashSet<String>,
}

impl<'a> Outline<'a> {
    fn of(root: Entity<'a>) -> Outline<'a> {
        let mut outline = Outline::default();
        root.visit_children(|declaration, _| {
            match declaration.get_kind() {
                _ if declaration.is_in_system_header() => return EntityVisitResult::Continue,
                EntityKind::Namespace | EntityKind::LinkageSpec | EntityKind::UnexposedDecl => {
                    return EntityVisitResult::Recurse;
                }
                EntityKind::FunctionDecl
                    if declaration.is_definition() && !declaration.name().starts_with("operator") =>
                {
                    outline.functions.push(declaration)
                }
                _ => {}
            }
            let own = declaration.name();
            let used = if own == "main" { &mut outline.tested } else { &mut outline.called };
            declaration.visit_children(|node, _| {
                let is_function = |target: Entity| target.get_kind() == EntityKind::FunctionDecl;
                let names_function = match node.get_kind() {
                    EntityKind::DeclRefExpr => node.get_reference().is_some_and(is_function),
                    kind => kind == EntityKind::OverloadedDeclRef,
                };
                used.extend(names_function.then(|| node.name()).filter(|name| *name != own));
                EntityVisitResult::Recurse
            });
            EntityVisitResult::Continue
        });
        outline
    }
}
