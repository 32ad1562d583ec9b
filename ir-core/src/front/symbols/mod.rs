//! The program's classes, methods, fields and variables. Each is completed only when something asks for it.

mod access;
mod declare;
mod enter_members;
mod imports;
pub(super) mod known;
mod members;
mod names;
mod overriding;
mod signatures;
mod suggest;

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Program;
use super::typed::{Body, Constant};
use super::types::Type;
use crate::ir::{Id, Table};
use crate::span::{FileId, Span};
use crate::syntax::ast::{self, Name, TypeDeclKind};

pub(super) use access::Access;
pub(super) use names::{Qualifier, Scope};
pub(super) use suggest::did_you_mean;

#[derive(Default)]
pub(super) struct Symbols {
    pub files: Table<FileId, File>,
    /// By qualified name. `None` records that the library has no such class.
    pub top_level: HashMap<Name, Option<ClassId>>,
    pub classes: Table<ClassId, Class>,
    pub methods: Table<MethodId, Method>,
    pub fields: Table<FieldId, Field>,
    pub locals: Table<LocalId, Local>,
    pub type_variables: Table<TypeVariableId, TypeVariable>,
    /// The type arguments of users' classes that have yet to be compared with their parameters' bounds.
    pub written_arguments: Vec<(TypeVariableId, Type, Span)>,
}

macro_rules! symbol_ids {
    ($($id:ident => $table:ident: $symbol:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $id(pub(in crate::front) u32);

        impl Id for $id {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Program {
            type Output = $symbol;

            fn index(&self, id: $id) -> &$symbol {
                &self.symbols.$table[id]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $symbol {
                &mut self.symbols.$table[id]
            }
        }

        impl $symbol {
            pub(in crate::front) fn add_to(self, program: &mut Program) -> $id {
                program.symbols.$table.push(self)
            }
        }
    )*};
}

symbol_ids! {
    ClassId => classes: Class,
    MethodId => methods: Method,
    FieldId => fields: Field,
    LocalId => locals: Local,
    TypeVariableId => type_variables: TypeVariable,
}

impl Id for FileId {
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something that is worked out on first use, and may be found to depend on itself.
#[derive(Clone, Default)]
pub(crate) enum Lazy<T> {
    #[default]
    Pending,
    Running,
    Done(T),
}

#[derive(Default)]
pub(super) struct File {
    pub imports: Rc<imports::Imports>,
    /// What each simple type name has been found to mean.
    pub resolved: HashMap<Name, ClassId>,
    /// The types whose static members are imported on demand, once they have been needed.
    pub static_sources: Option<Rc<[Type]>>,
}

pub(crate) struct Class {
    pub name: Name,
    /// `p.Outer.Inner`.
    pub qualified: Name,
    /// `p.Outer$Inner`, `p.Outer$1`: unique in the program.
    pub binary: Name,
    /// `None` for the class of a lambda.
    pub decl: Option<Rc<ast::TypeDecl>>,
    pub span: Span,
    pub nesting: Nesting,
    /// The class whose members are in scope around this one.
    pub outer: Option<ClassId>,
    /// As `outer`, but counting lambdas.
    pub parent: Option<ClassId>,
    /// The block that declares a local class, which lends its scope while the class is checked.
    pub(super) block: Option<Scope>,
    pub this: LocalId,
    /// An inner class's own, then those of its outer class.
    pub type_parameters: Rc<[TypeVariableId]>,
    pub nested: HashMap<Name, ClassId>,
    pub supertypes: Lazy<Rc<Supertypes>>,
    members: Option<Rc<Members>>,
    methods: Methods,
    /// The variables of enclosing code that this class reads.
    pub uses: Vec<LocalId>,
    /// The local classes of enclosing code that this class instantiates or extends, whose variables it also needs.
    pub creates: Vec<ClassId>,
    pub(super) functional_method: Option<Option<MethodId>>,
    pub is_checked: bool,
    /// Whether its constants have been evaluated in order.
    pub constants_swept: bool,
    /// How many local classes and lambdas have been numbered inside this class.
    pub(super) numbered: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nesting {
    /// Top level, or nested with no access to enclosing instances and variables.
    Static,
    /// A member that belongs to an instance of its outer class.
    Inner,
    /// A local class, an anonymous class or a lambda.
    Capturing,
}

impl Class {
    pub(crate) fn kind(&self) -> TypeDeclKind {
        self.decl.as_ref().map_or(TypeDeclKind::Anonymous, |decl| decl.kind)
    }

    pub(crate) fn own_type_parameters(&self) -> usize {
        self.decl.as_ref().map_or(0, |decl| decl.type_parameters.len())
    }

    pub(crate) fn has_initializer_block(&self, wanted: bool) -> bool {
        let mut members = self.decl.iter().flat_map(|decl| &decl.members);
        members.any(|member| matches!(member, ast::Member::Initializer { is_static, .. } if *is_static == wanted))
    }

    pub(crate) fn is_interface(&self) -> bool {
        matches!(self.kind(), TypeDeclKind::Interface | TypeDeclKind::Annotation)
    }

    pub(crate) fn has(&self, modifier: ast::Modifier) -> bool {
        self.decl.as_ref().is_some_and(|decl| decl.modifiers.has(modifier))
    }

    pub(crate) fn annotation(&self, name: &str) -> Option<&ast::Annotation> {
        self.decl.as_ref()?.modifiers.annotation(name)
    }
}

#[derive(Default)]
pub(crate) struct Supertypes {
    /// `Object` for an interface too; `None` only for `Object`, and where the superclass is unknown.
    pub superclass: Option<ClassId>,
    /// Only the direct ones.
    pub interfaces: Vec<ClassId>,
    /// Every proper supertype, in terms of the class's own type parameters: superclasses first, nearest first.
    pub all: Vec<Type>,
    /// A supertype, direct or not, that the program does not have.
    pub unknown: Option<Name>,
}

/// The fields that a class itself declares, with those that Java implies, and the code that gives them their values.
#[derive(Default)]
pub(crate) struct Members {
    pub fields: Vec<FieldId>,
    pub static_initializer: Option<MethodId>,
    pub instance_initializer: Option<MethodId>,
    field_names: HashMap<Name, FieldId>,
}

/// The methods that a class itself declares, with those that Java implies.
#[derive(Default)]
struct Methods {
    in_order: Vec<MethodId>,
    by_name: HashMap<Name, Overloads>,
    constructors: Vec<MethodId>,
    /// Those of a library class that nothing has asked for yet. None is abstract.
    unread: Vec<ast::Ident>,
}

/// Methods of one name.
pub(crate) type Overloads = SmallVec<[MethodId; 4]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemberKind {
    Field,
    Method,
}

pub(crate) struct Method {
    pub class: ClassId,
    pub name: Name,
    pub span: Span,
    pub origin: MethodOrigin,
    pub is_static: bool,
    pub access: Access,
    pub is_abstract: bool,
    pub is_constructor: bool,
    pub type_parameters: Rc<[TypeVariableId]>,
    pub(super) signature: Option<Rc<Signature>>,
    pub body: Option<Rc<Body>>,
}

#[derive(Clone)]
pub(crate) enum MethodOrigin {
    Declared(Rc<ast::MethodDecl>),
    /// A lambda, a method reference or an anonymous class's constructor, made whole where it stands.
    Expression,
    /// The field initialisers and initialiser blocks of a class, static or not.
    Initializer,
    /// A constructor that is not written: with no parameters, or a record's canonical one.
    DefaultConstructor,
    RecordAccessor(FieldId),
    RecordToString,
    RecordHashCode,
    RecordEquals,
    EnumValues,
    EnumValueOf,
}

impl Method {
    pub(crate) fn decl(&self) -> Option<&Rc<ast::MethodDecl>> {
        match &self.origin {
            MethodOrigin::Declared(decl) => Some(decl),
            _ => None,
        }
    }

    pub(crate) fn annotation(&self, name: &str) -> Option<&ast::Annotation> {
        self.decl()?.modifiers.annotation(name)
    }

    pub(crate) fn is_reflected(&self) -> bool {
        self.annotation("Reflect").or(self.annotation("CodeReflection")).is_some()
    }
}

pub(crate) struct Signature {
    pub parameters: Rc<[Type]>,
    pub variadic: bool,
    pub result: Type,
}

pub(crate) struct Field {
    pub class: ClassId,
    pub name: Name,
    pub span: Span,
    pub origin: FieldOrigin,
    pub is_static: bool,
    pub is_final: bool,
    pub access: Access,
    pub(super) ty: Option<Type>,
    pub constant: Lazy<Option<Constant>>,
}

#[derive(Clone)]
pub(crate) enum FieldOrigin {
    Declared(Rc<ast::Variable>),
    Component(usize),
    /// With its ordinal.
    EnumConstant(usize),
}

impl Field {
    /// Whether it is final, and a constructor or an initialiser block must assign it.
    pub(crate) fn is_blank_final(&self) -> bool {
        match &self.origin {
            FieldOrigin::Declared(variable) => self.is_final && variable.initializer.is_none(),
            FieldOrigin::Component(_) => true,
            FieldOrigin::EnumConstant(_) => false,
        }
    }

    pub(crate) fn variable(&self) -> Option<&Rc<ast::Variable>> {
        match &self.origin {
            FieldOrigin::Declared(variable) => Some(variable),
            _ => None,
        }
    }
}

/// A local variable, a parameter, a class's `this`, or a temporary of the checker's (which has no name).
pub(crate) struct Local {
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    /// The class or lambda whose code declares it.
    pub owner: ClassId,
    pub is_final: bool,
    /// Whether its type is surely spelt out, and not inferred.
    pub has_written_type: bool,
    /// Whether anything but its declaration gives it a value.
    pub is_assigned: bool,
    pub constant: Option<Constant>,
}

impl Local {
    pub(crate) fn new(name: Name, ty: Type, span: Span, owner: ClassId) -> Local {
        Local { name, ty, span, owner, is_final: false, has_written_type: false, is_assigned: false, constant: None }
    }
}

/// A type parameter, or an intersection of types, which behaves as a variable with those bounds.
pub(crate) struct TypeVariable {
    pub name: Name,
    /// The class, and the method if any, that declares it, and its position there.
    pub(super) declared: Option<(ClassId, Option<MethodId>, usize)>,
    pub(super) bounds: Lazy<Rc<[Type]>>,
}

impl TypeVariable {
    /// Whether it is in the source, and not of the checker's making.
    pub(crate) fn is_declared(&self) -> bool {
        self.declared.is_some()
    }

    pub(crate) fn bounded(name: Name, bounds: Rc<[Type]>) -> TypeVariable {
        TypeVariable { name, declared: None, bounds: Lazy::Done(bounds) }
    }
}
