//! Short names for what is asked of every node of clang's tree. An offset is into the parsed text.

use clang::source::SourceLocation;
use clang::{Entity, EntityKind, Type};

pub trait Syntax<'a>: Sized {
    fn start(self) -> usize;
    fn end(self) -> usize;
    fn name(self) -> String;
    /// With its typedefs resolved.
    fn ty(self) -> Option<Type<'a>>;
    /// The expressions and statements among its children.
    fn parts(self) -> Vec<Self>;
    fn body(self) -> Option<Self>;
    /// What is inside a node that nobody wrote: a conversion, or the making of a temporary.
    fn implied(self) -> Option<Self>;
    /// Without parentheses and what nobody wrote.
    fn bare(self) -> Self;
}

pub fn offset(location: SourceLocation) -> usize {
    location.get_file_location().offset as usize
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

impl<'a> Syntax<'a> for Entity<'a> {
    fn start(self) -> usize {
        self.get_range().map_or(0, |range| offset(range.get_start()))
    }

    fn end(self) -> usize {
        self.get_range().map_or(0, |range| offset(range.get_end()))
    }

    fn name(self) -> String {
        self.get_name().unwrap_or_default()
    }

    fn ty(self) -> Option<Type<'a>> {
        self.get_type().map(|ty| ty.get_canonical_type())
    }

    fn parts(self) -> Vec<Self> {
        self.get_children().into_iter().filter(|child| child.is_expression() || child.is_statement()).collect()
    }

    fn body(self) -> Option<Self> {
        self.parts().pop().filter(|last| matches!(last.get_kind(), EntityKind::CompoundStmt | EntityKind::TryStmt))
    }

    fn implied(self) -> Option<Self> {
        let inner = if self.get_kind() == EntityKind::UnexposedExpr { self.parts() } else { return None };
        let [only] = inner[..] else { return None };
        (only.get_range() == self.get_range()).then_some(only)
    }

    fn bare(self) -> Self {
        let inner = if self.get_kind() == EntityKind::ParenExpr { self.parts().pop() } else { self.implied() };
        inner.map_or(self, Syntax::bare)
    }
}
