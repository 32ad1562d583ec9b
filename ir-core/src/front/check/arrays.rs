//! Array creation and access.

use alloc::boxed::Box;

use super::variables::Variable;
use super::*;

impl Checker<'_> {
    pub(super) fn element(&mut self, array: &ast::Expr, index: &ast::Expr) -> Checked<Variable> {
        // Both are checked even if one fails, so that a broken kernel is still seen to use its ids.
        let (array, index) = (self.value(array), self.expect(index, &Type::INT));
        let array = array?;
        let Some(element) = array.ty.element().cloned() else {
            self.require_present(&array.ty, array.span)?;
            let message = format!("cannot index `{}`, which is not an array", self.show(&array.ty));
            return Err(Diagnostic::error(array.span, message).or_help(self.advice_on_indexing(&array.ty)).into());
        };
        let place = Place::Element(Box::new(array), Box::new(index?));
        Ok(Variable { place, ty: element.clone(), declared: element, constant: None })
    }

    pub(super) fn new_array(&mut self, ty: &ast::Type, lengths: &[ast::Expr], span: Span) -> Checked<Expr> {
        let ty = self.resolve(ty);
        let element = core::iter::successors(Some(&ty), |ty| ty.element()).last().unwrap_or(&ty);
        let own = element.class().map_or(0, |class| self.program[class].own_type_parameters());
        if matches!(element, Type::Variable(_)) || element.arguments().iter().take(own).any(|it| *it != Type::Any) {
            let error =
                Diagnostic::error(span, format!("cannot create an array of the generic `{}`", self.show(element)));
            let erased = self.program.erasure(&ty);
            return Err(error.with_help(format!("create `{}`, and cast it", self.show(&erased))).into());
        }
        let lengths = lengths.iter().map(|length| self.expect(length, &Type::INT)).collect::<Checked<_>>()?;
        Ok(ExprKind::NewArray(lengths).typed(ty, span))
    }

    pub(super) fn array_initializer(
        &mut self,
        written: Option<&ast::Type>,
        elements: &[ast::Expr],
        target: Option<&Type>,
        span: Span,
    ) -> Checked<Expr> {
        let ty = written.map(|written| self.resolve(written)).or(target.cloned());
        let Some(element) = ty.as_ref().and_then(Type::element).cloned() else {
            return invalid(span, "an array initialiser needs an array type");
        };
        let elements = elements.iter().map(|it| self.expect(it, &element)).collect::<Checked<_>>()?;
        Ok(ExprKind::ArrayOf(elements).typed(element.array(), span))
    }
}
