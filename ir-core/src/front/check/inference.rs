//! Inferring a generic call's type arguments, from its arguments, its target and what its lambdas return.
//!
//! Bounds flow from left to right and nothing is tried twice. That is less than Java's full inference, and it is linear.

use super::calls::Argument;
use super::expressions::require_value;
use super::lambdas::FunctionType;
use super::overloads::Choice;
use super::*;
use crate::front::symbols::{TypeVariable, TypeVariableId};
use crate::front::types::{Substitution, Variance};
use crate::sort;

#[derive(Default)]
pub(super) struct Inference {
    /// The method's own variables come first, then those of a class that `new C<>(..)` creates.
    unknowns: Vec<Unknown>,
    own: usize,
}

struct Unknown {
    /// Fresh, since the caller's types may hold the declared variable itself.
    variable: TypeVariableId,
    equal: Option<Type>,
    lower: Option<Type>,
    upper: Option<Type>,
}

/// How a parameter's type, which holds the unknowns, must lie relative to an actual type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Above,
    Below,
    Same,
}

impl Inference {
    /// Also gives what turns the method's declared types into those of this call. `C<?>` as the receiver of a
    /// constructor stands for `C<>`.
    pub(super) fn begin(program: &mut Program, method: MethodId, receiver: &Type) -> (Inference, Substitution) {
        let class = program[method].class;
        let mut declared = program[method].type_parameters.to_vec();
        let own = declared.len();
        let mut substitution = Substitution::default();
        if program[method].is_constructor && receiver.arguments().contains(&Type::Any) {
            declared.extend(program[receiver.class().unwrap_or(class)].type_parameters.iter());
        } else if !program[method].is_static {
            substitution = Substitution::for_member(program, receiver, class);
        }
        let mut unknowns = Vec::new();
        for &original in &declared {
            let variable = TypeVariable::bounded(program[original].name.clone(), Rc::default()).add_to(program);
            substitution.bind(original, Type::Variable(variable));
            unknowns.push(Unknown { variable, equal: None, lower: None, upper: None });
        }
        for (&original, unknown) in declared.iter().zip(&unknowns) {
            let bounds = program.bounds(original);
            let bounds = bounds.iter().map(|bound| program.readable(substitution.apply(bound), bound)).collect();
            program[unknown.variable] = TypeVariable::bounded(program[original].name.clone(), bounds);
        }
        (Inference { unknowns, own }, substitution)
    }

    /// The type that a constructor of `class` makes.
    pub(super) fn created(&self, class: &Type) -> Type {
        let open: Vec<Type> = self.unknowns[self.own..].iter().map(|it| Type::Variable(it.variable)).collect();
        class.class().filter(|_| !open.is_empty()).map_or_else(|| class.clone(), |class| Type::generic(class, open))
    }

    /// Takes the type arguments that a call spells out.
    pub(super) fn fix_all(&mut self, explicit: Vec<Type>) {
        for (unknown, ty) in self.unknowns.iter_mut().zip(explicit) {
            unknown.equal = Some(ty);
        }
    }

    pub(super) fn is_open(&self, ty: &Type) -> bool {
        !self.unknowns.is_empty() && ty.any(&|part| self.position(part).is_some())
    }

    fn position(&self, ty: &Type) -> Option<usize> {
        self.unknowns.iter().position(|unknown| *ty == Type::Variable(unknown.variable))
    }

    fn relate(&mut self, program: &mut Program, formal: &Type, relation: Relation, actual: &Type) {
        if !self.is_open(formal) {
            return;
        }
        match (formal, actual) {
            (_, Type::Any | Type::Null | Type::Void) => {}
            (Type::Class(..), Type::Unknown(_)) if relation == Relation::Above => {
                let open =
                    self.unknowns.iter_mut().filter(|it| formal.any(&|part| *part == Type::Variable(it.variable)));
                open.for_each(|unknown| unknown.lower = Some(actual.clone()));
            }
            (Type::Wildcard(variance, formal), _) => {
                let actual = if let Type::Wildcard(_, bound) = actual { bound } else { actual };
                let relation = if *variance == Variance::Extends { Relation::Above } else { Relation::Below };
                self.relate(program, formal, relation, actual);
            }
            (_, Type::Wildcard(Variance::Extends, bound)) => self.relate(program, formal, Relation::Below, bound),
            (_, Type::Wildcard(Variance::Super, bound)) => self.relate(program, formal, Relation::Above, bound),
            (Type::Variable(_), _) => self.bound(program, formal, relation, actual),
            (Type::Array(formal), Type::Array(actual)) if actual.is_reference() => {
                self.relate(program, formal, relation, actual);
            }
            (Type::Class(class, _), _) => {
                let boxed = program.boxed(actual);
                let pair = match (relation, actual.class()) {
                    (Relation::Below, Some(wanted)) => program.as_super(formal, wanted).zip(Some(boxed)),
                    _ => Some(formal.clone()).zip(program.as_super(&boxed, *class)),
                };
                let Some((formal, actual)) = pair else { return };
                for (formal, actual) in formal.arguments().iter().zip(actual.arguments()) {
                    self.relate(program, formal, Relation::Same, actual);
                }
            }
            _ => {}
        }
    }

    fn bound(&mut self, program: &mut Program, variable: &Type, relation: Relation, actual: &Type) {
        let Some(position) = self.position(variable) else { return };
        let (unknown, actual) = (&mut self.unknowns[position], program.boxed(actual));
        let is_vague = actual.any(&|part| *part == Type::Any);
        match relation {
            Relation::Same if !is_vague => unknown.equal = unknown.equal.take().or(Some(actual)),
            Relation::Above => {
                unknown.lower = Some(program.least_upper_bound(unknown.lower.as_ref().unwrap_or(&Type::Null), &actual));
            }
            Relation::Same | Relation::Below => {
                if unknown.upper.as_ref().is_none_or(|upper| program.is_subtype(&actual, upper)) {
                    unknown.upper = Some(actual);
                }
            }
        }
    }

    /// Lets `C extends Collection<T>` tell about `T`.
    fn propagate(&mut self, program: &mut Program) {
        for position in 0..self.unknowns.len() {
            let Unknown { variable, equal, lower, .. } = &self.unknowns[position];
            let (variable, Some(found)) = (*variable, equal.clone().or(lower.clone())) else { continue };
            for bound in program.bounds(variable).iter() {
                if !bound.any(&|part| *part == Type::Variable(variable)) {
                    self.relate(program, bound, Relation::Above, &found);
                }
            }
        }
    }

    fn substitution(&self, mut decide: impl FnMut(&Unknown) -> Type) -> Substitution {
        let mut substitution = Substitution::default();
        for unknown in &self.unknowns {
            substitution.bind(unknown.variable, decide(unknown));
        }
        substitution
    }

    /// The best guess at each unknown, and `?` where there is none.
    fn guesses(&self) -> Substitution {
        self.substitution(|it| {
            it.equal.as_ref().or(it.lower.as_ref()).or(it.upper.as_ref()).cloned().unwrap_or(Type::Any)
        })
    }

    /// What is sure of each unknown, as a target for the code that will say more.
    fn requirements(&self, program: &mut Program) -> Substitution {
        let guesses = self.guesses();
        self.substitution(|unknown| {
            let declared =
                program.bounds(unknown.variable).first().filter(|it| it.class().is_some()).map(|it| guesses.apply(it));
            let upper = unknown.upper.clone().or(declared).map(|upper| Type::wildcard(Variance::Extends, upper));
            unknown.equal.clone().or(upper).unwrap_or(Type::Any)
        })
    }

    /// As the requirements, but an unknown with only a lower bound passes that on to the call that will decide it.
    fn hints(&self, program: &mut Program) -> Substitution {
        let required = self.requirements(program);
        self.substitution(|unknown| match (required.apply(&Type::Variable(unknown.variable)), &unknown.lower) {
            (Type::Any, Some(lower)) => Type::wildcard(Variance::Super, lower.clone()),
            (required, _) => required,
        })
    }

    pub(super) fn solve(&mut self, program: &mut Program) -> Substitution {
        self.propagate(program);
        let guesses = self.guesses();
        self.substitution(|unknown| {
            let variable = Type::Variable(unknown.variable);
            let bound = program.bounds(unknown.variable).first().map_or(Type::Any, |bound| guesses.apply(bound));
            let guess = guesses.apply(&variable);
            let only_hinted = unknown.equal.is_none() && unknown.lower.is_none();
            let is_too_wide = only_hinted && bound != Type::Any && program.is_subtype(&bound, &guess);
            program.readable(if guess == Type::Any || is_too_wide { bound } else { guess }, &variable)
        })
    }

    /// Whether the types of a lambda's parameters are known yet.
    fn is_ready(&self, function: &FunctionType) -> bool {
        let guesses = self.guesses();
        function.parameters.iter().all(|parameter| !self.is_open(parameter) || guesses.apply(parameter) != Type::Any)
    }
}

impl Checker<'_> {
    /// Checks the arguments that were waiting for their parameters, and learns from all of them.
    pub(super) fn infer(
        &mut self,
        inference: &mut Inference,
        choice: &Choice,
        arguments: Vec<Argument>,
        target: Option<&Type>,
    ) -> Checked<Vec<Expr>> {
        if inference.unknowns.is_empty() {
            let check = |(position, argument)| match argument {
                Argument::Typed(value) => Ok(value),
                argument => self.deferred(inference, choice.parameter(position), argument),
            };
            return arguments.into_iter().enumerate().map(check).collect();
        }
        if let Some(target) = target.filter(|target| target.is_reference()) {
            inference.relate(self.program, &choice.result, Relation::Below, target);
        }
        let (mut done, mut waiting) = (Vec::new(), Vec::new());
        for (position, argument) in arguments.into_iter().enumerate() {
            match argument {
                Argument::Typed(value) => {
                    inference.relate(self.program, choice.parameter(position), Relation::Above, &value.ty);
                    done.push((position, value));
                }
                argument => waiting.push((position, argument)),
            }
        }
        // A lambda whose parameters are still unknown gets one more chance, after the others.
        for is_last_round in [false, true] {
            for (position, argument) in core::mem::take(&mut waiting) {
                let formal = choice.parameter(position);
                inference.propagate(self.program);
                let function = matches!(argument, Argument::Function(_)).then(|| self.program.function_type(formal));
                if !is_last_round && function.flatten().is_some_and(|function| !inference.is_ready(&function)) {
                    waiting.push((position, argument));
                } else {
                    done.push((position, self.deferred(inference, formal, argument)?));
                }
            }
        }
        // A primitive target says only what the arguments have left open: `long x = id(1)` widens an `Integer`.
        if let Some(target) = target.filter(|target| target.primitive().is_some()) {
            inference.relate(self.program, &choice.result, Relation::Below, target);
        }
        sort::by_key(&mut done, |(position, _)| *position);
        Ok(done.into_iter().map(|(_, value)| value).collect())
    }

    fn deferred(&mut self, inference: &mut Inference, formal: &Type, argument: Argument) -> Checked<Expr> {
        let is_nested = matches!(argument, Argument::Generic(_)) && formal.class().is_some();
        let required = if is_nested { inference.hints(self.program) } else { inference.requirements(self.program) };
        let target = match required.apply(formal) {
            Type::Wildcard(_, bound) => (*bound).clone(),
            target => target,
        };
        let value = match argument {
            Argument::Typed(value) => value,
            Argument::Generic(call) => self.complete(call, Some(&target)).and_then(require_value)?,
            Argument::Choice(expr) => self.value_for(expr, Some(&target))?,
            Argument::Function(function) => {
                let Some(open) = self.program.function_type(formal) else {
                    let target = self.program.writable(inference.guesses().apply(formal), formal);
                    return self.implement_type(function, &target);
                };
                let guesses = inference.guesses();
                let parameters = open.parameters.iter().map(|parameter| guesses.apply(parameter)).collect();
                let wanted = FunctionType { parameters, result: required.apply(&open.result), ..open };
                let lambda = self.implement(function, wanted)?;
                for (formal, actual) in open.parameters.iter().zip(&lambda.parameters) {
                    inference.relate(self.program, formal, Relation::Same, actual);
                }
                for actual in &lambda.returned {
                    inference.relate(self.program, &open.result, Relation::Above, actual);
                }
                return Ok(lambda.value);
            }
        };
        inference.relate(self.program, formal, Relation::Above, &value.ty);
        Ok(value)
    }
}
