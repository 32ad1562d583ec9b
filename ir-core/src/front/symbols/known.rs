//! The library classes that the Java language itself refers to.

use crate::front::Program;
use crate::front::symbols::ClassId;
use crate::front::types::Type;
use crate::syntax::ast::Primitive;

pub(crate) const OBJECT: &str = "java.lang.Object";
pub(crate) const STRING: &str = "java.lang.String";
pub(crate) const MATH: &str = "java.lang.Math";
pub(crate) const CLASS: &str = "java.lang.Class";
pub(crate) const ENUM: &str = "java.lang.Enum";
pub(crate) const RECORD: &str = "java.lang.Record";
pub(crate) const ITERABLE: &str = "java.lang.Iterable";
pub(crate) const THROWABLE: &str = "java.lang.Throwable";
pub(crate) const EXCEPTION: &str = "java.lang.Exception";
pub(crate) const RUNTIME_EXCEPTION: &str = "java.lang.RuntimeException";
pub(crate) const ERROR: &str = "java.lang.Error";
pub(crate) const AUTO_CLOSEABLE: &str = "java.lang.AutoCloseable";
pub(crate) const CLONEABLE: &str = "java.lang.Cloneable";
pub(crate) const SERIALIZABLE: &str = "java.io.Serializable";
pub(crate) const OBJECTS: &str = "java.util.Objects";
pub(crate) const MATCH_EXCEPTION: &str = "java.lang.MatchException";
pub(crate) const ILLEGAL_ARGUMENT: &str = "java.lang.IllegalArgumentException";

/// The supertypes of users' classes that the library has in full.
pub(crate) const COMPLETE: [&str; 8] =
    [OBJECT, ENUM, RECORD, AUTO_CLOSEABLE, CLONEABLE, SERIALIZABLE, "java.lang.Comparable", "java.lang.Runnable"];

/// Each primitive type with its keyword and its box.
const PRIMITIVES: [(Primitive, &str, &str); 8] = [
    (Primitive::Boolean, "boolean", "java.lang.Boolean"),
    (Primitive::Byte, "byte", "java.lang.Byte"),
    (Primitive::Short, "short", "java.lang.Short"),
    (Primitive::Char, "char", "java.lang.Character"),
    (Primitive::Int, "int", "java.lang.Integer"),
    (Primitive::Long, "long", "java.lang.Long"),
    (Primitive::Float, "float", "java.lang.Float"),
    (Primitive::Double, "double", "java.lang.Double"),
];

pub(crate) fn keyword(primitive: Primitive) -> &'static str {
    PRIMITIVES[primitive as usize].1
}

impl Program {
    /// The raw type of a library class.
    pub(crate) fn known(&mut self, qualified: &str) -> Type {
        self.top_level_class(qualified).map_or_else(|| Type::Unknown(qualified.into()), Type::raw)
    }

    /// Compares by name, so that the class need not be read.
    pub(crate) fn is_known(&self, ty: &Type, qualified: &str) -> bool {
        ty.class().is_some_and(|class| self.is_class(class, qualified))
    }

    pub(crate) fn is_class(&self, class: ClassId, qualified: &str) -> bool {
        &*self[class].qualified == qualified
    }

    /// Whether `class` is the named class or a subtype of it.
    pub(crate) fn inherits(&mut self, class: ClassId, qualified: &str) -> bool {
        self.is_class(class, qualified) || self.supertypes(class).all.iter().any(|ty| self.is_known(ty, qualified))
    }

    /// The box of a primitive type; any other type is its own.
    pub(crate) fn boxed(&mut self, ty: &Type) -> Type {
        match ty {
            Type::Primitive(primitive) => self.known(PRIMITIVES[*primitive as usize].2),
            _ => ty.clone(),
        }
    }

    /// The primitive type that `ty` is, or unboxes to.
    pub(crate) fn unboxed(&mut self, ty: &Type) -> Option<Primitive> {
        if let Type::Primitive(primitive) = ty {
            return Some(*primitive);
        }
        let erased = self.erasure(ty);
        PRIMITIVES.iter().find(|(_, _, name)| self.is_known(&erased, name)).map(|(primitive, ..)| *primitive)
    }
}
