//! The functions that a file defines, and which of them to count.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use lang_c::ast::{CallExpression, Declarator, DeclaratorKind, Expression, ExternalDeclaration, FunctionDefinition};
use lang_c::span::{Node, Span};
use lang_c::visit::{self, Visit};

use super::source::{Mark, Source};

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub name: &'a str,
    pub definition: &'a Node<FunctionDefinition>,
}

impl<'f> Function<'f> {
    /// The other functions that it calls by name.
    fn callees(&self) -> HashSet<&'f str> {
        let mut callees = Callees::default();
        callees.visit_function_definition(&self.definition.node, &self.definition.span);
        callees.0.remove(self.name);
        callees.0
    }

    /// The qualifiers and attributes before the body.
    pub fn marks<'a>(&self, source: &'a Source) -> impl Iterator<Item = &'a Mark> + use<'a, 'f> {
        source.marks(self.definition.span.start..self.definition.node.statement.span.start + 1)
    }
}

pub struct Functions<'a> {
    in_order: Vec<Function<'a>>,
    by_name: HashMap<&'a str, Function<'a>>,
}

impl<'a> Functions<'a> {
    pub fn of(source: &'a Source) -> Result<Functions<'a>> {
        let mut functions = Functions { in_order: Vec::new(), by_name: HashMap::new() };
        for item in &source.unit.0 {
            let ExternalDeclaration::FunctionDefinition(definition) = &item.node else { continue };
            let function = Function { name: name(&definition.node.declarator.node), definition };
            if functions.by_name.insert(function.name, function).is_some() {
                let cause = format!("'{}' is defined twice, and C has no overloading; rename one", function.name);
                return Err(source.lines.error(source.lines.at(definition.span.start), cause));
            }
            functions.in_order.push(function);
        }
        Ok(functions)
    }

    pub fn get(&self, name: &str) -> Option<Function<'a>> {
        self.by_name.get(name).copied()
    }

    /// Those that were asked for, or else the only one that looks like the file's kernel.
    pub fn choose(&self, source: &Source, asked: &[String]) -> Result<Vec<Function<'a>>> {
        let file = source.lines.main_file();
        let list = |functions: &[Function]| {
            let names: Vec<&str> = functions.iter().take(12).map(|function| function.name).collect();
            names.join(", ") + if functions.len() > names.len() { ", ..." } else { "" }
        };
        let mut chosen = self.in_order.clone();
        if chosen.is_empty() {
            bail!("{file}: no function is defined here; give the file that has the kernel's body");
        }
        if !asked.is_empty() {
            let found: Vec<Function> = asked.iter().filter_map(|name| self.get(name)).collect();
            if found.is_empty() {
                bail!(
                    "{file}: there is no function '{}'; --function takes one of: {}",
                    asked.join("' or '"),
                    list(&chosen)
                );
            }
            return Ok(found);
        }
        let others = self.in_order.iter().filter(|function| function.name != "main");
        let called: HashSet<&str> = others.flat_map(Function::callees).collect();
        let tested = self.get("main").map(|main| main.callees()).unwrap_or_default();
        let preferences: [&dyn Fn(&Function) -> bool; 4] = [
            &|function| function.marks(source).any(|mark| *mark == Mark::Kernel),
            &|function| function.name != "main",
            &|function| source.lines.at(function.definition.span.start).file == 0,
            &|function| !called.contains(function.name),
        ];
        for prefers in preferences {
            if chosen.iter().any(prefers) {
                chosen.retain(prefers);
            }
        }
        // A static function is taken for a helper, unless `main` calls it and none of the public ones.
        let (private, public): (Vec<Function>, Vec<Function>) =
            chosen.iter().partition(|function| is_private(&function.definition.node));
        let is_tested = |functions: &[Function]| functions.iter().any(|function| tested.contains(function.name));
        if !public.is_empty() && (is_tested(&public) || !is_tested(&private)) {
            chosen = public;
        }
        if chosen.len() > 1 {
            bail!("{file}: several functions could be the kernel ({}); choose with --function NAME", list(&chosen));
        }
        Ok(chosen)
    }
}

fn name(declarator: &Declarator) -> &str {
    match &declarator.kind.node {
        DeclaratorKind::Identifier(name) => &name.node.name,
        DeclaratorKind::Declarator(inner) => name(&inner.node),
        DeclaratorKind::Abstract => "",
    }
}

fn is_private(definition: &FunctionDefinition) -> bool {
    use lang_c::ast::{DeclarationSpecifier, StorageClassSpecifier};
    definition.specifiers.iter().any(|specifier| match &specifier.node {
        DeclarationSpecifier::StorageClass(class) => class.node == StorageClassSpecifier::Static,
        other => matches!(other, DeclarationSpecifier::Function(_)),
    })
}

#[derive(Default)]
struct Callees<'a>(HashSet<&'a str>);

impl<'a> Visit<'a> for Callees<'a> {
    fn visit_call_expression(&mut self, call: &'a CallExpression, span: &'a Span) {
        if let Expression::Identifier(name) = &call.callee.node {
            self.0.insert(&name.node.name);
        }
        visit::visit_call_expression(self, call, span);
    }
}
