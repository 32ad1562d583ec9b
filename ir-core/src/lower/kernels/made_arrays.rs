//! Recognises array initialisers and `new T[rows][columns]`, which the java stage spells out as stores and loops.

use crate::ir::{CoreOp, Def, Function, JavaOp, Op, Region, Table, Value};

/// How each array of a method is made.
#[derive(Default)]
pub(super) struct MadeArrays(Table<Value, Making>);

#[derive(Clone, Copy, Default, PartialEq)]
enum Making {
    #[default]
    Plainly,
    /// So far its only uses have set each element in turn, in the region at `depth` that makes it.
    Listing {
        depth: u32,
        next: i64,
        length: i64,
    },
    Listed,
    Matrix {
        columns: Value,
    },
}

impl MadeArrays {
    /// Also removes the loops that make the rows of matrices.
    pub(super) fn find(function: &Function, body: &mut Region) -> MadeArrays {
        let mut search = Search { made: MadeArrays::default(), constants: function.values.side(None), open: 0 };
        search.region(body, 0);
        search.made
    }

    /// Whether an initialiser gives every element.
    pub(super) fn is_listed(&self, array: Value) -> bool {
        self.0.get(array) == Some(&Making::Listed)
    }

    /// The length of each row, if the array is a matrix.
    pub(super) fn columns(&self, array: Value) -> Option<Value> {
        if let Making::Matrix { columns } = *self.0.get(array)? { Some(columns) } else { None }
    }
}

struct Search {
    made: MadeArrays,
    constants: Table<Value, Option<i64>>,
    /// How many arrays are [`Making::Listing`].
    open: usize,
}

impl Search {
    fn region(&mut self, region: &mut Region, depth: u32) {
        // An array and its length, while only constants have followed it.
        let mut newest = None;
        region.insts.retain_mut(|inst| {
            let mut progress = None;
            match (inst.result, &inst.op) {
                (Some(result), Op::Core(CoreOp::Constant { value })) => {
                    self.constants[result] = value.as_integer();
                    return true;
                }
                (Some(array), &Op::Java(JavaOp::NewArray { length })) => {
                    progress = self.constants[length].map(|length| (array, 0, length));
                    newest = Some((array, length));
                }
                (_, Op::Core(CoreOp::For { index: Def(counter), end, body, .. }))
                    if let [row, set] = &body.insts[..]
                        && let (Some(value), &Op::Java(JavaOp::NewArray { length: columns })) =
                            (row.result, &row.op)
                        && let Some((array, _)) = newest.take_if(|&mut (_, rows)| rows == *end)
                        && set.op == (JavaOp::ArraySet { array, index: *counter, value }).into() =>
                {
                    self.close(array);
                    *self.made.0.entry(array) = Making::Matrix { columns };
                    return false;
                }
                (_, &Op::Java(JavaOp::ArraySet { array, index, .. }))
                    if let Some(&Making::Listing { depth: made_at, next, length }) = self.made.0.get(array)
                        && made_at == depth
                        && self.constants[index] == Some(next) =>
                {
                    (progress, newest) = (Some((array, next + 1, length)), None);
                }
                _ => newest = None,
            }
            if self.open > 0 {
                inst.op.operands().into_iter().for_each(|operand| self.close(operand));
            }
            if let Some((array, next, length)) = progress {
                self.open += usize::from(next != length);
                *self.made.0.entry(array) =
                    if next == length { Making::Listed } else { Making::Listing { depth, next, length } };
            }
            inst.op.regions_mut().into_iter().for_each(|inner| self.region(inner, depth + 1));
            true
        });
    }

    /// Notes a use of `value`, which ends any listing of it.
    fn close(&mut self, value: Value) {
        if let Some(Making::Listing { .. }) = self.made.0.get(value) {
            self.made.0[value] = Making::Plainly;
            self.open -= 1;
        }
    }
}
