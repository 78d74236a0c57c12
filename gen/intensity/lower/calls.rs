//! Calls. A function's body is written out at each, so its bytes follow the objects that it is handed.

use std::rc::Rc;

use anyhow::Result;
use lang_c::ast::{CallExpression, Declarator, DeclaratorKind, DerivedDeclarator, Expression, ParameterDeclaration};
use lang_c::span::{Node, Span};

use super::places::{Contents, Operand, Place};
use super::specifiers::Named;
use super::types::Type;
use super::{Binding, Frame, Lowerer};
use crate::intensity::functions::Function;
use crate::intensity::ir::{Expr, Stmt};
use crate::intensity::source::Mark;

pub enum Argument {
    Value(Operand),
    /// What a reference parameter names.
    Object(Place),
}

impl Lowerer<'_> {
    pub(super) fn call(&mut self, Node { node: call, span }: &Node<CallExpression>) -> Result<Operand> {
        let name = match &call.callee.node {
            Expression::Identifier(name) if matches!(self.lookup(&name.node.name), None | Some(Binding::Type(_))) => {
                &name.node.name
            }
            _ => return Err(self.error(*span, "function pointers are not counted; call the function by name")),
        };
        let Some(function) = self.functions.get(name) else { return self.builtin(name, &call.arguments, *span) };
        if let Some(first) = self.frames.iter().position(|frame| frame.name == *name) {
            let chain: Vec<&str> =
                self.frames[first..].iter().map(|frame| frame.name.as_str()).chain([name.as_str()]).collect();
            return Err(self.error(
                *span,
                format_args!("recursion is not counted ({}); write it as a loop", chain.join(" calls ")),
            ));
        }
        let (_, parameters) = self.signature(Type::Void, &function.definition.node.declarator)?;
        let mut arguments = Vec::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            arguments.push(
                match parameters.get(index).is_some_and(|taken| self.is_marked(taken.span, Mark::Reference)) {
                    true => Argument::Object(self.referent(argument)?),
                    false => Argument::Value(self.reference(argument)?),
                },
            );
        }
        self.inline(function, Some(arguments), *span)
    }

    /// With no arguments, the function is the kernel, and the host supplies them.
    pub(super) fn inline(&mut self, function: Function, arguments: Option<Vec<Argument>>, at: Span) -> Result<Operand> {
        let definition = &function.definition.node;
        let nothing = self.local(&Type::Void);
        self.with_names(|this| {
            this.scope(|this, end| {
                let (name, first_scope) = (function.name.to_owned(), this.scopes.len() - 1);
                this.frames.push(Frame { name, first_scope, end, result: nothing, break_to: None, continue_to: None });
                let base = this.declared_type(&definition.specifiers)?;
                let (ty, parameters) = this.signature(base, &definition.declarator)?;
                let result = this.local(&ty);
                this.clear(&result.contents);
                if let Some(frame) = this.frames.last_mut() {
                    frame.result = result.clone();
                }
                this.bind_parameters(parameters, arguments, at)?;
                this.statement(&definition.statement)?;
                this.frames.pop();
                Ok(result.peek())
            })
        })
    }

    fn signature<'a>(
        &self,
        mut returned: Type,
        declarator: &'a Node<Declarator>,
    ) -> Result<(Type, &'a [Node<ParameterDeclaration>])> {
        let is_plain = matches!(declarator.node.kind.node, DeclaratorKind::Identifier(_));
        for derived in &declarator.node.derived {
            match &derived.node {
                DerivedDeclarator::Pointer(_) => returned = returned.pointer(),
                DerivedDeclarator::Function(function) if is_plain => return Ok((returned, &function.node.parameters)),
                DerivedDeclarator::KRFunction(names) if is_plain && names.is_empty() => return Ok((returned, &[])),
                _ => break,
            }
        }
        Err(self.error(
            declarator.span,
            "write this function as `type name(type parameter, ...)`, with typedefs if need be",
        ))
    }

    fn bind_parameters(
        &mut self,
        parameters: &[Node<ParameterDeclaration>],
        arguments: Option<Vec<Argument>>,
        at: Span,
    ) -> Result<()> {
        let mut arguments = arguments.map(Vec::into_iter);
        for Node { node: parameter, span } in parameters {
            let base = self.declared_type(&parameter.specifiers)?;
            let Named { name, ty } = self.declarator(base, parameter.declarator.as_ref())?;
            if matches!(ty, Type::Void) {
                continue;
            }
            let place = match arguments.as_mut().map(Iterator::next) {
                None if ty.record().is_some() && self.is_marked(*span, Mark::Reference) => {
                    Place { ty, address: self.dram(&name, *span)?, contents: Contents::Data }
                }
                None => {
                    let place = self.addressed(&ty.decayed());
                    self.receive(&name, &place, *span)?;
                    place
                }
                Some(None) => return Err(self.error(at, format_args!("this call has no argument for '{name}'"))),
                Some(Some(Argument::Object(referent))) => self.refer(referent, &ty, at)?,
                Some(Some(Argument::Value(value))) => self.pass(&value, &ty.decayed()),
            };
            self.bind(&name, Binding::Object(place));
        }
        Ok(())
    }

    /// A helper's copy of an argument. Through `&x` or a `const` table's name, the helper's uses of it are still followed.
    fn pass(&mut self, argument: &Operand, ty: &Type) -> Place {
        let mut place = self.addressed(ty);
        self.copy(&place, &argument.clone().converted(ty));
        let same_target = argument.ty.target().zip(ty.target()).is_some_and(|(given, taken)| given.is(taken));
        match (&place.contents, &argument.contents) {
            (Contents::Variable(variable), target @ (Contents::Variable(_) | Contents::Fields(_))) if same_target => {
                place.contents = Contents::Alias(*variable, Rc::new(target.clone()));
            }
            (Contents::Variable(variable), Contents::Table(table, first)) if same_target => {
                let entry = self.variable(false);
                self.emit(Stmt::Set(entry, first.clone()));
                let target = Contents::Table(table.clone(), Expr::Variable(entry));
                place.contents = Contents::Alias(*variable, Rc::new(target));
            }
            (_, target) if argument.ty.target().is_some() => self.escape(target),
            _ => {}
        }
        place
    }
}
