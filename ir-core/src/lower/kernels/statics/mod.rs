//! `static final` fields that are not compile-time constants: computed scalars, F16 and vector values, and tables.
//!
//! The compiler runs their class's initializer as far as it can, and writes the values into the kernel. At a dispatch,
//! the host has primitives at hand, however they were computed.

mod changes;
mod evaluate;

use super::form::{Form, Operand, Shape};
use super::instance::Shared;
use super::source::is_library;
use super::translator::Translator;
use super::{Lowered, Lowering};
use crate::ir::{ClassId, Const, Global, GlobalId, GpuOp, Pointee, Scalar, Space, Type, Value};
use crate::limits;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// What the initializers that have run left behind.
#[derive(Default)]
pub(super) struct Statics {
    started: HashSet<ClassId>,
    globals: HashMap<GlobalId, Static>,
    /// An array is `None` once code that the compiler cannot run may have changed it. A null element is `None` too.
    arrays: Vec<Option<Vec<Option<Static>>>>,
    /// The arrays that have been shown never to change.
    tables: HashMap<GlobalId, Table>,
}

#[derive(Clone, PartialEq)]
enum Static {
    Scalar(Const),
    Vector(Vec<Const>),
    /// A place in [`Statics::arrays`].
    Array(usize),
}

/// An array of primitives, or the equal rows of one with two dimensions.
#[derive(Clone)]
struct Table {
    element: Scalar,
    values: Vec<Const>,
    lengths: Vec<usize>,
}

impl Statics {
    /// `array` and the arrays that it holds.
    fn with_rows(&self, array: usize) -> Vec<usize> {
        let row = |element: &Option<Static>| if let Some(Static::Array(row)) = *element { Some(row) } else { None };
        self.arrays[array].iter().flatten().filter_map(row).chain([array]).collect()
    }

    fn scalars(&self, array: usize) -> Option<Vec<Const>> {
        let scalar =
            |element: &Option<Static>| if let Some(Static::Scalar(value)) = *element { Some(value) } else { None };
        self.arrays[array].as_ref()?.iter().map(scalar).collect()
    }
}

impl Lowering<'_> {
    fn table(&self, array: usize, ty: Type) -> Option<Table> {
        let (statics, outer) = (&self.statics, self.element_type(ty)?);
        if let Type::Scalar { scalar: element } = outer {
            return statics.scalars(array).map(|values| Table { element, lengths: [values.len()].into(), values });
        }
        let row = |row: &Option<Static>| if let Some(Static::Array(row)) = *row { statics.scalars(row) } else { None };
        let rows = statics.arrays[array].as_ref()?.iter();
        let (mut values, length) = (Vec::new(), rows.len());
        let mut columns = None;
        for row in rows.map(row) {
            let row = row.filter(|row| row.len() == *columns.get_or_insert(row.len()))?;
            values.extend(row);
            if values.len() > limits::MAX_PRIVATE_ARRAY as usize {
                return None;
            }
        }
        Some(Table { element: self.element_type(outer)?.scalar()?, values, lengths: [length, columns?].into() })
    }
}

impl Translator<'_, '_> {
    pub(super) fn read_static(&mut self, global: GlobalId) -> Lowered<Operand> {
        let java = self.lowering.java;
        let Global { ref name, class, ty, is_final } = java.globals[global];
        let device_type = self.lowering.device_type(ty);
        if device_type == Some(Type::Void) {
            return Ok(Operand::erased());
        }
        if !is_final {
            let help = "make it `final`, or pass its value as an argument";
            return Err(self.refuse_with_help(&format!("read the static field `{name}`, which can change"), help));
        }
        if let Some(constant) = (self.lowering.host)(global) {
            let value = self.constant(constant);
            return Ok(self.operand_of(value));
        }
        evaluate::initialize(self.lowering, class);
        let value = match self.lowering.statics.globals.get(&global).cloned() {
            Some(Static::Scalar(constant)) if device_type == Some(constant.ty().into()) => self.constant(constant),
            Some(Static::Vector(lanes)) if let Some(vector @ Type::Vector { .. }) = device_type => {
                let lanes = lanes.into_iter().map(|lane| self.constant(lane)).collect();
                self.build.value(GpuOp::Pack { lanes }, vector)
            }
            Some(Static::Array(array)) => return self.read_table(global, array),
            // Such as `JavaType.FLOAT`, which only picks an overload.
            _ if device_type.is_none() && self.is_library_class(class) => return Ok(Operand::erased()),
            _ => {
                let action = format!("read the static field `{name}`, whose value only the host knows");
                let help = match ty {
                    Type::Scalar { .. } => {
                        "pass it as an argument; only `run` and `test` take it from the host, once that has used its class"
                    }
                    _ => "pass what the kernel needs of it as numbers, or in a buffer",
                };
                return Err(self.refuse_with_help(&action, help));
            }
        };
        Ok(self.operand_of(value))
    }

    fn is_library_class(&self, class: ClassId) -> bool {
        let java = self.lowering.java;
        java.classes[class].initializer.is_none_or(|initializer| is_library(java, &java.functions[initializer]))
    }

    fn read_table(&mut self, global: GlobalId, array: usize) -> Lowered<Operand> {
        if !self.lowering.statics.tables.contains_key(&global) {
            let table = self.steady_table(global, array)?;
            self.lowering.statics.tables.insert(global, table);
        }
        let Table { element, values, lengths } = &self.lowering.statics.tables[&global];
        let (element, size, lengths) = (Pointee::from(*element), values.len(), lengths.clone());
        if !self.shared.iter().any(|&(shared, _)| shared == Shared::Table(global)) {
            self.spend(size)?;
        }
        let first = self.shared_memory(Shared::Table(global), Type::Ptr { space: Space::Private, pointee: element });
        self.build.named(&self.lowering.java.globals[global].name, first);
        let shape = if lengths.len() == 1 { Shape::Flat } else { Shape::Matrix };
        let mut table = Operand::new(Form::Array { space: Space::Private, element, shape }, &[first]);
        table.parts.extend(lengths.into_iter().map(|length| self.constant(length as i32)));
        Ok(table)
    }

    fn steady_table(&self, global: GlobalId, array: usize) -> Lowered<Table> {
        let (java, statics) = (self.lowering.java, &self.lowering.statics);
        let Global { ref name, ty, .. } = java.globals[global];
        let table = self.lowering.table(array, ty).ok_or_else(|| {
            let action = format!("read the static array `{name}`, which is not a known rectangle of primitives");
            self.refuse_with_help(&action, "pass it in a buffer")
        })?;
        let parts = HashSet::<_>::from_iter(statics.with_rows(array));
        let overlaps = |other: &GlobalId| match statics.globals.get(other) {
            Some(&Static::Array(other)) => statics.with_rows(other).iter().any(|part| parts.contains(part)),
            _ => false,
        };
        let Some(change) = java.globals.ids().filter(overlaps).find_map(|alias| changes::first_change(java, alias))
        else {
            return Ok(table);
        };
        let action = format!("read the static array `{name}`, whose elements can change");
        Err(self.refuse_with_help(&action, "pass it in a buffer").with_label(change, "this can change it").into())
    }

    /// Private memory of type `ty` with the elements of a table that has been read.
    pub(super) fn fill_table(&mut self, global: GlobalId, ty: Type) -> Value {
        let Table { element, values, .. } = self.lowering.statics.tables[&global].clone();
        let first = self.build.value(self.allocation(element.into(), values.len().max(1) as u32), ty);
        for (index, value) in (0i32..).zip(values) {
            let (index, value) = (self.constant(index), self.constant(value));
            self.build.store(first, index, value);
        }
        first
    }
}
