//! Java's types, with generics. They are erased on the way to IR.

mod relations;
mod substitution;

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use super::Program;
use super::symbols::{ClassId, MethodId, TypeVariableId, known};
use crate::limits::MAX_TYPE_SIZE;
use crate::syntax::ast::{Name, Primitive};

pub(super) use relations::{promote, widens};
pub(super) use substitution::Substitution;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Null,
    Primitive(Primitive),
    /// With no arguments if raw, or not generic.
    Class(ClassId, Option<Rc<[Type]>>),
    Array(Rc<Type>),
    Variable(TypeVariableId),
    /// `?`, and so also a type argument that inference has not yet decided.
    Any,
    Wildcard(Variance, Rc<Type>),
    /// A class that the program does not have. Its values can be passed around, but not used.
    Unknown(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variance {
    Extends,
    Super,
}

impl Type {
    pub(crate) const BOOLEAN: Type = Type::Primitive(Primitive::Boolean);
    pub(crate) const INT: Type = Type::Primitive(Primitive::Int);

    /// The type of code that failed, about which nothing more is reported.
    pub(crate) fn failed() -> Type {
        Type::Unknown(Name::default())
    }

    pub(crate) fn raw(class: ClassId) -> Type {
        Type::Class(class, None)
    }

    /// Inference can double a type at each call, so one that grows past all reason becomes raw.
    pub(crate) fn generic(class: ClassId, arguments: Vec<Type>) -> Type {
        let size: usize = arguments.iter().map(Type::size).sum();
        Type::Class(class, (1..MAX_TYPE_SIZE).contains(&size).then(|| arguments.into()))
    }

    pub(crate) fn array(self) -> Type {
        Type::Array(Rc::new(self))
    }

    pub(crate) fn wildcard(variance: Variance, bound: Type) -> Type {
        match bound {
            Type::Any | Type::Wildcard(..) => match (variance, &bound) {
                (Variance::Super, Type::Wildcard(_, inner)) => Type::Wildcard(variance, inner.clone()),
                (Variance::Extends, Type::Wildcard(Variance::Extends, _)) => bound,
                _ => Type::Any,
            },
            _ => Type::Wildcard(variance, Rc::new(bound)),
        }
    }

    pub(crate) fn class(&self) -> Option<ClassId> {
        if let Type::Class(class, _) = self { Some(*class) } else { None }
    }

    pub(crate) fn arguments(&self) -> &[Type] {
        if let Type::Class(_, Some(arguments)) = self { arguments } else { &[] }
    }

    pub(crate) fn primitive(&self) -> Option<Primitive> {
        if let Type::Primitive(primitive) = self { Some(*primitive) } else { None }
    }

    pub(crate) fn element(&self) -> Option<&Type> {
        if let Type::Array(element) = self { Some(element) } else { None }
    }

    pub(crate) fn is_number(&self) -> bool {
        self.primitive().is_some_and(|primitive| primitive != Primitive::Boolean)
    }

    pub(crate) fn is_reference(&self) -> bool {
        !matches!(self, Type::Void | Type::Primitive(_))
    }

    /// The name of the unknown class that this type is, or is an array of.
    pub(crate) fn unknown(&self) -> Option<&Name> {
        match self {
            Type::Unknown(name) => Some(name),
            Type::Array(element) => element.unknown(),
            _ => None,
        }
    }

    /// Whether `test` holds for this type or any type inside it.
    pub(crate) fn any(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    fn parts(&self) -> &[Type] {
        match self {
            Type::Array(inner) | Type::Wildcard(_, inner) => core::slice::from_ref(inner),
            _ => self.arguments(),
        }
    }

    fn size(&self) -> usize {
        1 + self.parts().iter().map(Type::size).sum::<usize>()
    }
}

impl Program {
    /// A type as a message shows it.
    pub(crate) fn show(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Null => "null".into(),
            Type::Primitive(primitive) => known::keyword(*primitive).into(),
            Type::Class(class, _) if self[*class].name.is_empty() => String::from(&*self[*class].binary),
            Type::Class(class, _) => match ty.arguments().get(..self[*class].own_type_parameters()) {
                None | Some([]) => String::from(&*self[*class].name),
                Some(arguments) => format!("{}<{}>", self[*class].name, self.show_all(arguments)),
            },
            Type::Array(element) => self.show(element) + "[]",
            Type::Variable(variable) => String::from(&*self[*variable].name),
            Type::Any => "?".into(),
            Type::Wildcard(Variance::Extends, bound) => format!("? extends {}", self.show(bound)),
            Type::Wildcard(Variance::Super, bound) => format!("? super {}", self.show(bound)),
            Type::Unknown(name) => String::from(&**name),
        }
    }

    pub(crate) fn show_all(&self, types: &[Type]) -> String {
        types.iter().map(|ty| self.show(ty)).collect::<Vec<_>>().join(", ")
    }

    /// `name(int, float...)`.
    pub(crate) fn show_method(&mut self, method: MethodId) -> String {
        let signature = self.signature(method);
        let mut parameters = self.show_all(&signature.parameters);
        if signature.variadic {
            parameters = format!("{}...", parameters.strip_suffix("[]").unwrap_or(&parameters));
        }
        format!("{}({parameters})", self[method].name)
    }
}
