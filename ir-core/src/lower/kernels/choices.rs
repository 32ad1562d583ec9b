//! Where values of different forms meet: the arms of a branch, and the cases of a [`Form::Either`].

use super::Lowered;
use super::form::{Form, Operand, Parts};
use super::snapshots::Place;
use super::translator::{Arm, Translator};
use crate::ir::{Check, CompareOp, Const, CoreOp, GpuOp, Pointee, Region, Scalar, Space, Type, Value};
use crate::limits;
use alloc::vec::Vec;
use core::mem::swap;

type Action<'f, T> = &'f mut dyn FnMut(&mut T, &[Operand]) -> Lowered<Operand>;

impl Translator<'_, '_> {
    pub(super) fn join(&self, first: &Form, second: &Form) -> Lowered<Form> {
        let joined = if first == second || *first == Form::Unset { second.clone() } else { first.join(second) };
        if joined.cases().len() <= limits::MAX_FORMS {
            return Ok(joined);
        }
        Err(match joined.cases()[0] {
            Form::Text(_) => self.refuse_with_help("build a string in steps", "print each part as it is known"),
            _ => self.too_large("choose among", limits::MAX_FORMS, "kinds of reference"),
        })
    }

    /// `test ? arm(true) : arm(false)`. F16 references meet as snapshots if there is a `place` to remember that by.
    pub(super) fn branch(
        &mut self,
        test: Value,
        place: Option<Place>,
        arm: &mut dyn FnMut(&mut Self, bool) -> Lowered<Operand>,
    ) -> Lowered<Operand> {
        let since = self.clock.now();
        let mut build_arm = |translator: &mut Self, holds| {
            translator.region(false, &mut |translator| {
                let value = arm(translator, holds)?;
                match place {
                    Some(place) if !translator.has_left() => translator.admit(place, value).map(Some),
                    _ => Ok(Some(value)),
                }
            })
        };
        let arms = [build_arm(self, true)?, build_arm(self, false)?];
        let mut merged = self.merge(test, arms)?;
        if let Some(place) = place {
            merged.snapshot = self.snapshot_at(place, since);
        }
        Ok(merged)
    }

    fn merge(&mut self, test: Value, mut arms: [Arm; 2]) -> Lowered<Operand> {
        let mut merged = Operand::default();
        for value in arms.iter().filter_map(|(_, value)| value.as_ref()) {
            merged.form = self.join(&merged.form, &value.form)?;
            merged.is_element |= value.is_element;
            merged.scope = merged.scope.max(value.scope);
            merged.snapshot = merged.snapshot.or(value.snapshot);
        }
        if merged.scope > self.scopes.len() {
            self.hoist_private();
            merged.scope = self.scopes.len();
        }
        let types = merged.form.parts();
        // A region yields one value, so several parts travel in variables.
        let carried = if types.len() > 1 { &types[..] } else { &[] };
        let vars = carried.iter().map(|&(ty, _)| self.build.function.new_var(None, ty)).collect::<Vec<_>>();
        for (region, value) in &mut arms {
            let Some(value) = value.take() else { continue };
            swap(&mut self.build.insts, &mut region.insts);
            let parts = self.coerce(value, &merged.form)?.parts;
            vars.iter().zip(&parts).for_each(|(&var, &part)| self.build.write(var, part));
            swap(&mut self.build.insts, &mut region.insts);
            region.result = parts.first().copied().filter(|_| vars.is_empty());
        }
        let [(then, _), (otherwise, _)] = arms;
        let both_leave = [&then, &otherwise].into_iter().all(Region::leaves);
        let op = CoreOp::If { test, then, otherwise };
        if let [(ty, _)] = types[..] {
            merged.parts.push(self.build.value(op, ty));
        } else {
            vars.iter().for_each(|&var| self.build.effect(CoreOp::Declare { var, init: None }));
            self.build.effect(op);
            merged.parts.extend(vars.iter().map(|&var| self.build.read(var)));
        }
        if both_leave {
            self.build.effect(CoreOp::Unreachable);
        }
        Ok(merged)
    }

    /// Runs `action` on each combination of the operands' cases, under a test for it, and merges the results.
    pub(super) fn for_each_case(&mut self, operands: &[Operand], action: Action<Self>) -> Lowered<Operand> {
        self.spend(1)?;
        let choice = operands.iter().enumerate().find(|(_, operand)| matches!(operand.form, Form::Either(_)));
        let Some((position, choice)) = choice else { return action(self, operands) };
        let (cases, mut chosen) = (choice.split(choice.form.cases(), 1), operands.to_vec());
        self.cases_from(0, choice.parts[0], cases.len(), &mut |translator, index| {
            chosen[position] = cases[index].clone();
            translator.for_each_case(&chosen, action)
        })
    }

    /// `case(kind)`, for a `kind` from `first` to below `count`.
    pub(super) fn cases_from(
        &mut self,
        first: usize,
        kind: Value,
        count: usize,
        case: &mut dyn FnMut(&mut Self, usize) -> Lowered<Operand>,
    ) -> Lowered<Operand> {
        if first + 1 == count {
            return case(self, first);
        }
        let test = self.build.compare_to(CompareOp::Eq, kind, first as i64);
        self.branch(test, None, &mut |translator, holds| {
            if holds { case(translator, first) } else { translator.cases_from(first + 1, kind, count, case) }
        })
    }

    /// `value` in the wider `form`.
    pub(super) fn coerce(&mut self, value: Operand, form: &Form) -> Lowered<Operand> {
        if value.form == *form {
            return Ok(value);
        }
        self.for_each_case(&[value], &mut |translator, value| {
            let (value, mut parts) = (&value[0], Parts::new());
            let holder = form.cases().iter().position(|case| case.join_simply(&value.form).as_ref() == Some(case));
            if matches!(form, Form::Either(_)) {
                parts.push(translator.constant(holder.unwrap_or(0) as i32));
            }
            for (index, case) in form.cases().iter().enumerate() {
                if holder == Some(index) && value.form != Form::Null {
                    parts.extend_from_slice(&value.parts);
                    continue;
                }
                for (ty, _) in case.parts() {
                    parts.push(translator.zero(ty)?);
                }
            }
            Ok(Operand { form: form.clone(), parts, ..*value })
        })
    }

    fn zero(&mut self, ty: Type) -> Lowered<Value> {
        match ty {
            Type::Scalar { scalar } => Ok(self.constant(Const::zero(scalar))),
            Type::Vector { element, lanes } => {
                let lanes = (0..lanes).map(|_| self.constant(Const::zero(element))).collect();
                Ok(self.build.value(GpuOp::Pack { lanes }, ty))
            }
            Type::Ptr { .. } => Ok(self.build.value(CoreOp::Null, ty)),
            _ => Err(self.refuse("use `null` in place of a tile or a shape")),
        }
    }

    /// A value of the Java type `ty`, for code that never gets to use it.
    pub(super) fn nothing(&mut self, ty: Type) -> Lowered<Operand> {
        match self.lowering.device_type(ty) {
            None => Ok(Operand::new(Form::Null, &[])),
            Some(Type::Void) => Ok(Operand::erased()),
            Some(ty) => self.zero(ty).map(|zero| self.operand_of(zero)),
        }
    }

    /// The fault of using `null`, in place of a result of the Java type `ty`.
    pub(super) fn fault_on_null(&mut self, ty: Type) -> Lowered<Operand> {
        let null = self.zero(Type::Ptr { space: Space::Global, pointee: Scalar::Byte.into() })?;
        self.check(null, Check::NotNull);
        self.nothing(ty)
    }

    /// The device value of a scalar, a vector or a tile of the Java type `ty`. A reference to an F16 is read.
    pub(super) fn plain(&mut self, value: Operand, ty: Type) -> Lowered<Value> {
        if let Some(snapshot) = value.snapshot {
            self.use_snapshot(snapshot);
        }
        if let Form::Plain(_) = value.form {
            return Ok(value.parts[0]);
        }
        let held = value.form.cases().iter().find_map(|case| match *case {
            Form::Plain(ty) => Some(ty),
            Form::Reference { pointee: Pointee::Scalar { scalar }, .. } => Some(scalar.into()),
            _ => None,
        });
        let plain = self.for_each_case(&[value], &mut |translator, value| match value[0].form {
            Form::Reference { pointee: Pointee::Scalar { .. }, .. } => {
                let (base, index) = translator.address(&value[0]);
                let loaded = translator.build.load(base, index);
                Ok(translator.operand_of(loaded))
            }
            Form::Null | Form::Unset => translator.fault_on_null(held.unwrap_or(ty)),
            _ => Ok(value[0].clone()),
        })?;
        match plain.form {
            Form::Plain(_) => Ok(plain.parts[0]),
            _ => Err(self.not_a_value(&plain.form)),
        }
    }

    pub(super) fn compare_references(&mut self, op: CompareOp, sides: [Operand; 2]) -> Lowered<Operand> {
        self.for_each_case(&sides, &mut |translator, sides| {
            let pointer = |side: &Operand| match side.form {
                Form::Reference { pointee: Pointee::Struct { .. }, .. } | Form::Array { .. } => Some(side.parts[0]),
                _ => None,
            };
            let is_null = |side: &Operand| matches!(side.form, Form::Null | Form::Unset);
            let other = &sides[usize::from(is_null(&sides[0]))];
            let compared = match (pointer(&sides[0]), pointer(&sides[1])) {
                (Some(lhs), Some(rhs)) if translator.build.type_of(lhs) == translator.build.type_of(rhs) => {
                    translator.build.compare(op, lhs, rhs)
                }
                (Some(_), Some(_)) => translator.constant(op == CompareOp::Ne),
                _ if !sides.iter().any(is_null) => {
                    return Err(
                        translator.refuse_with_help("compare these objects by identity", "compare their values")
                    );
                }
                _ if matches!(other.form, Form::Reference { .. }) => {
                    let null = translator.zero(translator.build.type_of(other.parts[0]))?;
                    translator.build.compare(op, other.parts[0], null)
                }
                _ => translator.constant(is_null(other) == (op == CompareOp::Eq)),
            };
            Ok(translator.operand_of(compared))
        })
    }
}
