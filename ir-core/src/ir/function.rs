//! Functions, and the regions and instructions inside them.

use super::{Builtin, Loc, Op, Table, Type};
use crate::span::Span;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

id! {
    /// A function in [`Module::functions`](super::Module::functions).
    FuncId "@"
}

id! {
    /// A single-assignment value. It is visible after its definition, in the same region and those nested in it.
    Value "%"
}

id! {
    /// A variable that is read and written. It is visible after its `core.var`, as a value is.
    Var "$"
}

id! {
    /// Names a loop, switch or block for `core.break` and `core.continue`.
    Label "'"
}

id! {
    /// A basic block of a flat body. Block 0 is the entry.
    BlockId "^"
}

/// A value that an op defines for its regions, such as a loop's index.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Def(pub Value);

/// The type of a value or variable, and the name of the Java local that it stands for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub ty: Type,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// The method's simple name.
    pub name: String,
    /// The binary name of its class.
    pub owner: String,
    /// The method's name in its declaration.
    pub span: Span,
    /// `this` comes first.
    pub params: Vec<Value>,
    pub result: Type,
    /// The positions in `params` that the source marks `@RO`. They are never trusted: lowering only warns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read_only: Vec<u32>,
    pub builtin: Option<Builtin>,
    pub body: Body,
    pub values: Table<Value, Slot>,
    pub vars: Table<Var, Slot>,
    /// The labels' names in Java, where they have one.
    pub labels: Table<Label, Option<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// The function is only its [`Builtin`].
    #[default]
    None,
    /// A `void` function may run off the end.
    Nested(Region),
    Flat(Table<BlockId, Block>),
}

/// Instructions that run in order. Nothing follows one that [leaves](Op::leaves).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub insts: Vec<Inst>,
    /// What the region yields: a loop's test, or an arm of `?:`, `&&` or `||`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
}

/// Its last instruction [leaves](Op::leaves).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    /// Where an exception thrown in this block goes, as that block's one parameter; without it, to the caller.
    pub handler: Option<BlockId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inst {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    pub op: Op,
    pub loc: Loc,
}

impl Function {
    pub fn new_value(&mut self, ty: impl Into<Type>) -> Value {
        self.values.push(Slot { ty: ty.into(), name: None })
    }

    pub fn new_param(&mut self, name: &str, ty: Type) -> Value {
        let param = self.values.push(Slot { ty, name: Some(name.into()) });
        self.params.push(param);
        param
    }

    pub fn new_var(&mut self, name: Option<&str>, ty: Type) -> Var {
        self.vars.push(Slot { ty, name: name.map(String::from) })
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(None)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The nested body, if the function has one.
    pub fn region(&self) -> Option<&Region> {
        match &self.body {
            Body::Nested(region) => Some(region),
            Body::None | Body::Flat(_) => None,
        }
    }

    /// The nested body, or an empty region.
    pub fn nested(&self) -> &Region {
        static EMPTY: Region = Region { insts: Vec::new(), result: None };
        self.region().unwrap_or(&EMPTY)
    }

    /// Lends the nested body to `edit` apart from the function, so that it can make new values as it goes.
    pub fn edit_body<R: Default>(&mut self, edit: impl FnOnce(&mut Function, &mut Region) -> R) -> R {
        let Body::Nested(region) = &mut self.body else { return R::default() };
        let mut region = core::mem::take(region);
        let outcome = edit(self, &mut region);
        self.body = Body::Nested(region);
        outcome
    }
}

impl Region {
    /// Takes the instructions out, and leaves room to put as many back.
    pub fn take_insts(&mut self) -> Vec<Inst> {
        let room = Vec::with_capacity(self.insts.len());
        core::mem::replace(&mut self.insts, room)
    }
}

impl From<Vec<Inst>> for Region {
    fn from(insts: Vec<Inst>) -> Self {
        Self { insts, result: None }
    }
}
