//! Java's variables. One that never changes is just its first value, and any other has a device variable for each part.

use super::Lowered;
use super::form::{Form, Operand};
use super::snapshots::Place;
use super::translator::{Frame, Translator};
use crate::ir::{CoreOp, FuncId, Pointee, Slot, Space, Type, Value, Var};
use crate::span::Span;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// What earlier attempts at a function have learnt.
#[derive(Default)]
pub(super) struct Guesses {
    pub places: HashMap<Place, Guess>,
    /// The id of each inlined call, by its caller's id, its target and its place.
    pub frames: HashMap<(usize, FuncId, Span), usize>,
    /// Whether private memory is used after the region that allocates it has ended.
    pub hoists_private: bool,
    pub must_inline: bool,
    /// Whether the current attempt has built on a guess that has since changed.
    pub were_wrong: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Guess {
    pub form: Form,
    /// The deepest [`Operand::scope`] that arrives.
    pub scope: usize,
    /// The types of element that the variable copies.
    pub copies: Vec<Pointee>,
    /// Whether an F16 or BF16 reference must stay one.
    pub is_exact: bool,
    /// If the place holds snapshots: for each [`Space`], whether a change there can outdate them.
    pub watches: Option<[bool; 3]>,
}

impl Guesses {
    pub(super) fn at(&mut self, place: Place) -> &mut Guess {
        self.places.entry(place).or_default()
    }

    pub(super) fn form(&self, place: Place) -> Form {
        self.places.get(&place).map(|guess| guess.form.clone()).unwrap_or_default()
    }

    pub(super) fn is_exact(&self, place: Place) -> bool {
        self.places.get(&place).is_some_and(|guess| guess.is_exact)
    }
}

#[derive(Clone)]
pub(super) enum Binding {
    /// A primitive has one form, so there is nothing to guess.
    FixedScalar(Value),
    Scalar(Var),
    Fixed(Rc<Operand>),
    Changing(Rc<Variable>),
}

pub(super) struct Variable {
    place: Place,
    /// The guess that `parts` were declared by.
    guess: Guess,
    parts: Vec<Var>,
    /// The private memory for each of the guess's `copies`.
    storage: Vec<Value>,
    scope: usize,
    declared_at: u32,
}

/// The types and names of the parts of a variable or parameter.
pub(super) fn slots(form: &Form, name: Option<&str>) -> impl Iterator<Item = Slot> {
    form.parts().into_iter().map(move |(ty, suffix)| Slot { ty, name: name.map(|name| [name, suffix].concat()) })
}

impl Translator<'_, '_> {
    pub(super) fn declare_variable(&mut self, frame: &mut Frame, var: Var, init: Option<Operand>) -> Lowered<()> {
        let (place, source) = (Place::Variable(frame.id, var), frame.source);
        let Slot { ty, name } = &source.function.vars[var];
        let holds_tile = !source.is_library && self.lowering.device_type(*ty) == Some(Type::Tile);
        let is_fixed = !source.reassigned[var];
        let binding = match init {
            Some(init) if is_fixed && ty.scalar().is_some() => {
                let value = self.plain(init, *ty)?;
                self.name_value(frame, value, name);
                Binding::FixedScalar(value)
            }
            Some(init) if is_fixed && source.is_library => Binding::Fixed(init.into()),
            Some(init) if is_fixed && !holds_tile => {
                let mut held = self.admit(place, init)?;
                if held.is_element {
                    held =
                        self.for_each_case(&[held], &mut |translator, case| translator.copy_element(&case[0], None))?;
                }
                self.name(frame, &held, name);
                Binding::Fixed(held.into())
            }
            init => self.declare(place, *ty, name.as_deref(), init)?,
        };
        frame.variables[var] = Some(binding);
        Ok(())
    }

    /// A variable that changes, of the Java type `ty`.
    pub(super) fn declare(
        &mut self,
        place: Place,
        ty: Type,
        name: Option<&str>,
        init: Option<Operand>,
    ) -> Lowered<Binding> {
        if ty.scalar().is_some() {
            let (init, var) =
                (init.map(|init| self.plain(init, ty)).transpose()?, self.build.function.new_var(name, ty));
            self.build.effect(CoreOp::Declare { var, init });
            return Ok(Binding::Scalar(var));
        }
        let init = init.map(|init| self.admit(place, init)).transpose()?;
        let scope = self.scopes.len();
        match (&init, self.lowering.device_type(ty)) {
            (Some(init), _) => self.expect(place, init, scope)?,
            (None, Some(Type::Void)) => self.expect(place, &Operand::erased(), scope)?,
            (None, Some(ty)) if !self.guesses.is_exact(place) => {
                self.expect(place, &Operand::new(Form::Plain(ty), &[]), scope)?
            }
            (None, _) => {}
        }
        let guess = self.guesses.at(place).clone();
        let storage = guess.copies.iter().map(|&pointee| self.allocate_copy(pointee)).collect::<Vec<_>>();
        for &copy in &storage {
            self.build.function.values[copy].name = name.map(|name| format!("{name}_copy"));
        }
        let parts = slots(&guess.form, name).map(|slot| self.build.function.vars.push(slot)).collect();
        let variable = Variable { place, guess, parts, storage, scope, declared_at: self.clock.now() };
        let values = init.map(|init| self.stored_parts(&variable, init)).transpose()?;
        for (index, &var) in variable.parts.iter().enumerate() {
            self.build.effect(CoreOp::Declare { var, init: values.as_ref().map(|values| values.parts[index]) });
        }
        Ok(Binding::Changing(variable.into()))
    }

    /// Widens the guess at `place` to hold `value`.
    fn expect(&mut self, place: Place, value: &Operand, scope: usize) -> Lowered<()> {
        let mut guess = self.guesses.at(place).clone();
        guess.scope = guess.scope.max(value.scope.min(scope));
        for case in value.form.cases() {
            let mut held = case.clone();
            if let Form::Reference { space: space @ (Space::Local | Space::Private), pointee, .. } = &mut held
                && value.is_element
            {
                (*space, guess.scope) = (Space::Private, scope);
                if !guess.copies.contains(pointee) {
                    guess.copies.push(*pointee);
                }
            }
            guess.form = self.join(&guess.form, &held)?;
        }
        *self.guesses.at(place) = guess;
        Ok(())
    }

    fn stored_parts(&mut self, variable: &Variable, mut value: Operand) -> Lowered<Operand> {
        if value.is_element {
            value = self.for_each_case(&[value], &mut |translator, case| {
                let Form::Reference { pointee, .. } = case[0].form else { return Ok(case[0].clone()) };
                let index = variable.guess.copies.iter().position(|&copied| copied == pointee);
                translator.copy_element(&case[0], index.map(|index| variable.storage[index]))
            })?;
        }
        self.coerce(value, &variable.guess.form)
    }

    pub(super) fn write_variable(&mut self, frame: &Frame, var: Var, value: Operand) -> Lowered<()> {
        let binding = frame.binding(var);
        let is_array = value.form.cases().iter().any(|case| matches!(case, Form::Array { .. } | Form::List(_)));
        if let Binding::Changing(variable) = binding
            && is_array
            && self.scopes.get(variable.scope..value.scope).is_some_and(|between| between.contains(&true))
        {
            return Err(self.refuse_with_help(
                "keep an array from one round of a loop to the next",
                "make the array before the loop, or declare its variable inside",
            ));
        }
        self.write(binding, value)
    }

    pub(super) fn write(&mut self, binding: &Binding, value: Operand) -> Lowered<()> {
        let variable = match *binding {
            Binding::Scalar(var) => {
                let value = self.plain(value, self.build.function.vars[var].ty)?;
                self.build.write(var, value);
                return Ok(());
            }
            Binding::Changing(ref variable) => variable,
            Binding::FixedScalar(_) | Binding::Fixed(_) => unreachable!("a variable that is written is reassigned"),
        };
        let value = self.admit(variable.place, value)?;
        if value.scope > variable.scope && !value.is_element {
            self.hoist_private();
        }
        self.expect(variable.place, &value, variable.scope)?;
        if *self.guesses.at(variable.place) != variable.guess {
            self.guesses.were_wrong = true;
            return Ok(());
        }
        let value = self.stored_parts(variable, value)?;
        variable.parts.iter().zip(value.parts).for_each(|(&var, part)| self.build.write(var, part));
        Ok(())
    }

    pub(super) fn read_variable(&mut self, frame: &Frame, var: Var) -> Lowered<Operand> {
        self.read(frame.binding(var), frame.source.function.vars[var].ty)
    }

    pub(super) fn read(&mut self, binding: &Binding, ty: Type) -> Lowered<Operand> {
        let variable = match binding {
            Binding::FixedScalar(value) => return Ok(self.operand_of(*value)),
            Binding::Scalar(var) => {
                let value = self.build.read(*var);
                return Ok(self.operand_of(value));
            }
            Binding::Fixed(operand) => return Ok(Operand::clone(operand)),
            Binding::Changing(variable) => variable,
        };
        let guess = self.guesses.at(variable.place).clone();
        let parts = match guess.form {
            Form::Unset => return self.nothing(ty),
            _ if guess.form == variable.guess.form => variable.parts.iter().map(|&var| self.build.read(var)).collect(),
            // This attempt is lost, but the next can learn more from it if it goes on with the wider form.
            _ => guess.form.parts().into_iter().map(|(ty, _)| self.build.function.new_value(ty)).collect(),
        };
        let snapshot = self.snapshot_at(variable.place, variable.declared_at);
        Ok(Operand { form: guess.form, parts, is_element: !guess.copies.is_empty(), scope: guess.scope, snapshot })
    }

    pub(super) fn hoist_private(&mut self) {
        self.guesses.were_wrong |= !self.guesses.hoists_private;
        self.guesses.hoists_private = true;
    }
}
