//! Clang's errors, and which code each of them spoils.
//!
//! After an error clang goes on with a guess, and is silent about the code that it then drops. So an error in a
//! function's body spoils that function, and one in a declaration spoils all code that mentions what it declares.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use clang::diagnostic::Severity;
use clang::{Entity, EntityKind, EntityVisitResult, TranslationUnit};

use super::syntax::offset;
use super::{Lines, Syntax, words};
use crate::intensity::request::Request;

/// Clang's tree is whole after these, and other compilers accept such code.
const HARMLESS: [&str; 4] = [
    "'opencl_unroll_hint' attribute",
    "label at end of compound statement",
    "cannot jump from switch statement to this case label",
    "pointer arguments to kernel functions must reside in",
];

struct Fault {
    at: usize,
    message: String,
}

#[derive(Default)]
pub struct Faults {
    all: Vec<Fault>,
    /// For each name, the fault that spoilt it.
    spoilt: HashMap<String, usize>,
    /// Whether a fault lies outside every declaration. It may have cost the file any of them.
    has_stray: bool,
}

impl Faults {
    pub fn of<'a>(unit: &'a TranslationUnit<'a>, code: &str, lines: &Lines, request: &Request) -> Faults {
        let mut faults = Faults::default();
        for error in unit.get_diagnostics().iter().filter(|it| it.get_severity() >= Severity::Error) {
            // An error inside a library's template belongs to the line that used it.
            let (notes, own) = (error.get_children(), offset(error.get_location()));
            let uses = notes.iter().filter(|note| note.get_text().ends_with("requested here"));
            let mut places = [own].into_iter().chain(uses.map(|note| offset(note.get_location())));
            let at = places.find(|&at| !lines.is_library(lines.at(at))).unwrap_or(own);
            let mut message = error.get_text();
            let written =
                || lines.texts(lines.at(at).file).into_iter().nth((lines.at(at).number as usize).wrapping_sub(1));
            let is_replaced = |name: &str| written().is_some_and(|text| words(&text).any(|word| word == name));
            if message.starts_with("expected")
                && let Some(define) = request.defines.iter().find(|it| is_replaced(&it.name))
            {
                message += &format!("; -D {} replaces a name on this line, and a parameter takes --param", define.text);
            }
            if message.starts_with("redefinition") && !request.linked.is_empty() {
                message += "; --link reads the files as one, so give their headers guards and their statics names of their own";
            }
            if !HARMLESS.iter().any(|harmless| message.starts_with(harmless)) {
                faults.all.push(Fault { at, message });
            }
        }
        faults.all.sort_by_key(|fault| fault.at);
        if !faults.all.is_empty() {
            faults.trace(unit.get_entity(), code, lines);
        }
        faults
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn may_lack_header(&self) -> bool {
        let signs = ["undeclared", "unknown type", "namespace", "half", "implicit declaration", "_Float16", "expected"];
        self.all.iter().any(|fault| signs.iter().any(|sign| fault.message.contains(sign)))
    }

    fn trace(&mut self, root: Entity, code: &str, lines: &Lines) {
        let mut covered = BTreeSet::new();
        root.visit_children(|declaration, _| {
            use EntityKind::{LinkageSpec, Namespace, UnexposedDecl};
            let holds_others = |kind| matches!(kind, Namespace | LinkageSpec | UnexposedDecl);
            if holds_others(declaration.get_kind()) && declaration.get_children().iter().any(Entity::is_declaration) {
                return EntityVisitResult::Recurse;
            }
            let (mut names, mut bodies) = (vec![declaration.name()], Vec::new());
            outline(declaration, code, &mut names, &mut bodies);
            let own = self.hidden_by(declaration);
            // An initializer that clang dropped is no part of the declaration's extent.
            let rest = code.get(declaration.end()..).filter(|_| declaration.body().is_none());
            let end = declaration.end() + rest.and_then(|rest| rest.find(';')).map_or(0, |length| length + 1);
            covered.extend(self.within(declaration.start()..end));
            let edges = bodies.iter().flat_map(|body| [body.start, body.end]);
            let edges: Vec<usize> = [declaration.start()].into_iter().chain(edges).chain([end]).collect();
            if let Some(fault) = edges.chunks(2).find_map(|ends| self.touching(ends[0]..ends[1], code, &own).next()) {
                names.into_iter().for_each(|name| _ = self.spoilt.entry(name).or_insert(fault));
            }
            EntityVisitResult::Continue
        });
        let is_stray = |index: usize| {
            let Fault { at, message } = &self.all[index];
            !covered.contains(&index) && !lines.is_library(lines.at(*at)) && message != "expected namespace name"
        };
        self.has_stray = (0..self.all.len()).any(is_stray);
    }

    fn within(&self, offsets: Range<usize>) -> Range<usize> {
        let [start, end] = [offsets.start, offsets.end].map(|at| self.all.partition_point(|fault| fault.at < at));
        start..end
    }

    /// The spoilt names that a declaration has a parameter, a variable or a member of its own for.
    fn hidden_by(&self, declaration: Entity) -> HashSet<String> {
        use EntityKind::{FieldDecl, ParmDecl, VarDecl};
        let mut names = HashSet::new();
        if !self.spoilt.is_empty() && !declaration.is_in_system_header() {
            declaration.visit_children(|node, _| {
                names.extend(matches!(node.get_kind(), ParmDecl | VarDecl | FieldDecl).then(|| node.name()));
                EntityVisitResult::Recurse
            });
        }
        names
    }

    fn touching(&self, offsets: Range<usize>, code: &str, own: &HashSet<String>) -> impl Iterator<Item = usize> {
        let mentioned = words(code.get(offsets.clone()).filter(|_| !self.spoilt.is_empty()).unwrap_or_default());
        mentioned
            .filter(|word| !own.contains(*word))
            .filter_map(|word| self.spoilt.get(word).copied())
            .chain(self.within(offsets))
    }

    pub fn check_strays(&self, lines: &Lines) -> Result<()> {
        if self.has_stray { self.report((0..self.all.len()).collect(), lines) } else { Ok(()) }
    }

    pub fn check(&self, definition: Entity, code: &str, lines: &Lines) -> Result<()> {
        let offsets = definition.start()..definition.end();
        self.report(self.touching(offsets, code, &self.hidden_by(definition)).collect(), lines)
    }

    fn report(&self, indices: BTreeSet<usize>, lines: &Lines) -> Result<()> {
        let faults = indices.iter().map(|&index| &self.all[index]);
        let Some(first) = faults.clone().min_by_key(|fault| (lines.is_library(lines.at(fault.at)), fault.at)) else {
            return Ok(());
        };
        let undeclared = |fault: &Fault| {
            let name = fault.message.strip_prefix("use of undeclared identifier '")?.split('\'').next()?;
            Some(format!(" -D {name}=VALUE"))
        };
        let flags: String = faults.filter_map(undeclared).collect::<BTreeSet<_>>().into_iter().collect();
        let advice =
            if undeclared(first).is_some() { format!("; if macros are missing, give{flags}") } else { String::new() };
        Err(lines.error(lines.at(first.at), format_args!("{}{advice}", first.message)))
    }
}

/// Gathers the bodies of the functions in a declaration, and the constants of an enum. Clang may run a `constexpr`
/// function where no call of it is followed, so its body is part of its declaration.
fn outline(declaration: Entity, code: &str, names: &mut Vec<String>, bodies: &mut Vec<Range<usize>>) {
    let is_run =
        |body: &Range<usize>| code.get(declaration.start()..body.start).is_some_and(|head| head.contains("constexpr"));
    bodies.extend(declaration.body().map(|body| body.start()..body.end()).filter(|body| !is_run(body)));
    for member in declaration.get_children().into_iter().filter(Entity::is_declaration) {
        names.extend((member.get_kind() == EntityKind::EnumConstantDecl).then(|| member.name()));
        outline(member, code, names, bodies);
    }
}
