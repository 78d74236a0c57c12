//! Calls. A function's body is written out at each, so its bytes follow the objects that it is handed.

use std::rc::Rc;

use anyhow::Result;
use clang::{Entity, EntityKind};

use super::expressions::{Term, Wanted};
use super::places::{Contents, Operand, Place};
use super::types::{Type, is_reference};
use super::{Books, Lowerer};
use crate::intensity::ir::{Expr, Label, Stmt, walk};
use crate::intensity::source::{Line, Syntax};

pub const NO_FUNCTION_POINTERS: &str = "function pointers are not counted; call the function by name";

/// A function whose body is being inlined.
pub struct Frame<'a> {
    function: Entity<'a>,
    pub called_at: Line,
    /// `*this`
    pub object: Option<Place>,
    pub end: Label,
    /// Where the value goes, or for a reference its address.
    result: Place,
    /// Where a reference to a `const` number is returned, that number's value.
    copy: Option<Place>,
    /// The contents of each object that a reference is returned to.
    returned: Vec<Contents>,
    pub break_to: Option<Label>,
    pub continue_to: Option<Label>,
}

/// A call, with its object evaluated and its arguments not yet.
pub struct Call<'a> {
    pub node: Entity<'a>,
    pub callee: Entity<'a>,
    pub object: Option<Term>,
    pub arguments: Vec<Entity<'a>>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn call(&mut self, node: Entity<'a>) -> Result<Term> {
        let (began, mut arguments) = (self.block.len(), node.get_arguments().unwrap_or_default());
        // A copy of a temporary, which is never made.
        if let (None, Some(original)) = (node.get_reference(), arguments.first())
            && node.parts().first().is_some_and(|first| first.start() == original.start())
        {
            return self.term(*original, Wanted::Value);
        }
        let callee = self.callee(node)?;
        if self.is_printing(node, callee) {
            return self.print(node).map(|()| Term::Value(Operand::void()));
        }
        let object = self.object_of_call(node, callee, &mut arguments)?;
        let mut call = Call { node, callee, object, arguments };
        self.fill_in_defaults(&mut call)?;
        if let Some(constant) = self.constant(node) {
            return self.constant_call(call, constant, began).map(Term::Value);
        }
        match callee.get_kind() {
            EntityKind::Constructor => self.construct(call),
            EntityKind::Method if callee.is_defaulted() => self.assign_whole(call),
            _ => self.invoke(call),
        }
    }

    /// The function that a call names, or that a helper was handed.
    fn callee(&mut self, node: Entity<'a>) -> Result<Entity<'a>> {
        use EntityKind::{Constructor, ConversionFunction, FunctionDecl, Method};
        let is_function =
            |it: &Entity| matches!(it.get_kind(), FunctionDecl | Method | Constructor | ConversionFunction);
        if let Some(callee) = node.get_reference().filter(is_function) {
            return Ok(callee);
        }
        let target = node.parts().first().map(|target| self.tracked_value(*target)).transpose()?;
        match target.map(|target| target.contents) {
            Some(Contents::Function(index)) => Ok(self.functions[index]),
            _ => Err(self.error(node.start(), NO_FUNCTION_POINTERS)),
        }
    }

    /// Evaluates the object that a method is called on. An operator's is taken off the front of its arguments.
    fn object_of_call(
        &mut self,
        node: Entity<'a>,
        callee: Entity<'a>,
        arguments: &mut Vec<Entity<'a>>,
    ) -> Result<Option<Term>> {
        use EntityKind::{ConversionFunction, MemberRefExpr, Method};
        let parameters = callee.get_arguments().map_or(0, |all| all.len());
        let named = node.parts().first().map_or(node, |first| first.bare());
        match callee.get_kind() {
            Method | ConversionFunction if callee.is_virtual_method() && node.is_dynamic_call() => {
                Err(self.error(node.start(), "virtual functions are not counted; use a template"))
            }
            Method if arguments.len() > parameters && !callee.is_variadic() => {
                self.term(arguments.remove(0), Wanted::Object).map(Some)
            }
            Method | ConversionFunction if !callee.is_static_method() => self.owner(named).map(Some),
            // A static method has no object, but what stands before its dot is still evaluated.
            Method if named.get_kind() == MemberRefExpr => self.owner(named).map(|_| None),
            _ => Ok(None),
        }
    }

    /// A default argument has no place in the text of the call, and only one declaration has it.
    fn fill_in_defaults(&self, Call { node, callee, arguments, .. }: &mut Call<'a>) -> Result<()> {
        for (index, argument) in arguments.iter_mut().enumerate() {
            if argument.get_range().is_none() && argument.get_kind() == EntityKind::UnexposedExpr {
                let default = |function: Entity<'a>| self.initializer(*function.get_arguments()?.get(index)?);
                *argument = default(*callee)
                    .or(default(callee.get_canonical_entity()))
                    .ok_or_else(|| self.not_counted(*node))?;
            }
        }
        Ok(())
    }

    /// A call that clang has worked out. Its arguments still cost what they do, and it is a constant only if nothing
    /// in the block from `began` on has a cost.
    fn constant_call(&mut self, call: Call<'a>, value: Operand, began: usize) -> Result<Operand> {
        self.source.check(call.callee.get_definition().unwrap_or(call.callee))?;
        let parameters = call.callee.get_arguments().unwrap_or_default();
        for (index, argument) in call.arguments.into_iter().enumerate() {
            let by_reference = parameters.get(index).is_some_and(|parameter| is_reference(parameter.get_type()));
            if by_reference { self.place(argument).map(drop)? } else { self.discard(argument)? }
        }
        let mut is_constant = true;
        walk(&mut self.block[began..], &mut |it| is_constant &= !matches!(it, Stmt::Count(..) | Stmt::Transfer(_)));
        Ok(Operand { is_constant, ..value })
    }

    pub(super) fn invoke(&mut self, call: Call<'a>) -> Result<Term> {
        let definition = call.callee.get_definition().filter(|it| it.body().is_some());
        let Some(function) = definition.filter(|_| !self.is_builtin(&call)) else {
            return self.builtin(call);
        };
        let object = call.object.map(|term| self.object(term)).map(|place| self.referent(place));
        let mut passed = Vec::new();
        for (parameter, argument) in function.get_arguments().unwrap_or_default().into_iter().zip(&call.arguments) {
            passed.push(match is_reference(parameter.get_type()) {
                true => self.place(*argument).map(|place| self.referent(place))?,
                false => {
                    let (value, ty) = (self.tracked_value(*argument)?, self.type_of(parameter));
                    self.pass(&value, &ty.decayed())
                }
            });
        }
        call.arguments[passed.len()..].iter().try_for_each(|further| self.discard(*further))?;
        self.inline(function, object, passed, call.node.start())
    }

    pub(super) fn inline(
        &mut self,
        function: Entity<'a>,
        object: Option<Place>,
        arguments: Vec<Place>,
        at: usize,
    ) -> Result<Term> {
        self.source.check(function)?;
        if let Some(first) = self.frames.iter().position(|frame| frame.function == function) {
            let chain: Vec<String> =
                self.frames[first..].iter().map(|frame| frame.function).chain([function]).map(Syntax::name).collect();
            return Err(self
                .error(at, format_args!("recursion is not counted ({}); write it as a loop", chain.join(" calls "))));
        }
        let parameters = function.get_arguments().unwrap_or_default();
        if let Some(parameter) = parameters.get(arguments.len()) {
            return Err(self.error(at, format_args!("this call has no argument for '{}'", parameter.name())));
        }
        self.objects.extend(parameters.into_iter().zip(arguments));
        // A lambda's `this` is that of the place where it was written.
        let object = function.get_semantic_parent().and_then(|class| self.objects.get(&class).cloned()).or(object);

        let (returns, by_reference) = (function.get_result_type(), is_reference(function.get_result_type()));
        let ty = self.convert(returns);
        let is_const =
            returns.and_then(|it| it.get_canonical_type().get_pointee_type()).is_some_and(|it| it.is_const_qualified());
        let copy = (by_reference && is_const && ty.scalar().is_some()).then(|| self.local(&ty));
        let result = self.local(&if by_reference { ty.clone().pointer() } else { ty.clone() });
        let is_wiring =
            function.get_children().iter().any(|it| it.get_kind() == EntityKind::AnnotateAttr && it.name() == "wiring");
        let frame = self.scope(|this, end| {
            copy.iter().chain([&result]).for_each(|place| this.clear(&place.contents));
            let (called_at, returned) = (this.line(at), Vec::new());
            this.frames.push(Frame {
                function,
                called_at,
                object,
                end,
                result,
                copy,
                returned,
                break_to: None,
                continue_to: None,
            });
            this.booking(if is_wiring { Books::Bytes } else { Books::All }, |this| {
                this.initialize_members(function)?;
                this.statement(this.last_part(function)?)
            })?;
            this.frames.pop().ok_or_else(|| this.not_counted(function))
        })?;
        if !by_reference {
            return Ok(Term::Value(frame.result.peek()));
        }
        let contents = match (frame.copy, &frame.returned[..]) {
            (_, [only]) => only.clone(),
            // As with a range, the value holds only until it is bound to another name.
            (Some(copy), _) => Contents::Bits(Contents::Data.into(), copy.peek().expr),
            (None, several) => {
                several.iter().for_each(|contents| self.escape(contents));
                Contents::Data
            }
        };
        Ok(Term::Object(Place { ty, address: frame.result.peek().expr, contents }))
    }

    /// What `return` does with its expression.
    pub(super) fn return_value(&mut self, expression: Entity<'a>) -> Result<()> {
        let Some(Frame { function, result, copy, .. }) = self.frames.last() else { return Ok(()) };
        let (result, copy) = (result.clone(), copy.clone());
        if !is_reference(function.get_result_type()) {
            // Its captures are bound anew at each call of this function.
            if expression.ty().is_some_and(|ty| ty.get_display_name().contains("(lambda ")) {
                return Err(self.not_counted(expression));
            }
            let value = self.value(expression)?;
            self.copy(&result, &value.converted(&result.ty));
            return Ok(());
        }
        let place = self.place(expression).map(|place| self.referent(place))?;
        copy.iter().for_each(|copy| self.copy(copy, &place.peek().converted(&copy.ty)));
        self.copy(&result, &place.clone().address_of());
        self.frames.last_mut().into_iter().for_each(|frame| frame.returned.push(place.contents.clone()));
        Ok(())
    }

    /// The object that a place names now, whatever becomes of the pointers and subscripts in it.
    pub(super) fn referent(&mut self, mut place: Place) -> Place {
        let mut keep = |expr: &mut Expr, is_pointer| {
            let kept = self.variable(is_pointer);
            self.emit(Stmt::Set(kept, std::mem::replace(expr, Expr::Variable(kept))));
        };
        if !matches!(place.address, Expr::Constant(_)) {
            keep(&mut place.address, true);
        }
        match &mut place.contents {
            Contents::Table(_, index) => keep(index, false),
            Contents::Bits(_, value) => *value = Expr::DATA,
            _ => {}
        }
        place
    }

    /// A helper's copy of an argument. Through `&x` or a `const` table's name, the helper's uses of it are still followed.
    fn pass(&mut self, argument: &Operand, ty: &Type) -> Place {
        let mut place = self.addressed(ty);
        self.copy(&place, &argument.clone().converted(ty));
        let same_target = argument.ty.target().zip(ty.target()).is_some_and(|(given, taken)| given.is(taken));
        match (&place.contents, &argument.contents) {
            (_, function @ Contents::Function(_)) => place.contents = function.clone(),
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
