//! Vectors: their lanes, their arithmetic, and their loads and stores.

use super::super::Target;
use super::super::expression::{Expr, Level, list};
use super::super::types::Packing;
use super::Printer;
use super::arithmetic::{is_half, is_ring};
use crate::ir::{BinaryOp, FloatMode, Inst, JavaOp, MathOp, Scalar, Type, Value};
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use ecow::eco_format;

impl Printer<'_> {
    pub(super) fn pack_op(&mut self, inst: &Inst, lanes: &[Value]) {
        let Type::Vector { element, .. } = self.result_type(inst) else { return self.unprintable(inst) };
        let lanes: Vec<_> = lanes.iter().map(|&lane| self.operand(lane)).collect();
        let vector = self.pack(element, &lanes);
        self.define(inst, vector);
    }

    pub(super) fn lane_op(&mut self, inst: &Inst, vector: Value, lane: u8) {
        let Type::Vector { element, lanes } = self.type_of(vector) else { return self.unprintable(inst) };
        let vector = self.repeatable(vector);
        let lane = self.lane(&vector, element, lanes, lane);
        self.define_cheap(inst, lane);
    }

    /// An operand that is a scalar, such as a shift's count, serves every lane.
    pub(super) fn lane_by_lane(&mut self, inst: &Inst, op: &JavaOp, operands: &[Value]) {
        let (Some((from, lanes)), Some((to, _))) = (self.type_of(operands[0]).lanes(), self.result_type(inst).lanes())
        else {
            return self.unprintable(inst);
        };
        let vectors: Vec<_> =
            operands.iter().map(|&operand| (self.type_of(operand), self.repeatable(operand))).collect();
        if let (&JavaOp::Binary { op, .. }, [(_, lhs), (_, rhs)]) = (op, &vectors[..])
            && (from == Scalar::F16 || is_half(from) && self.target == Target::Cuda)
            && is_ring(op)
        {
            let Packing { parts, .. } = self.packing(from, lanes);
            let pair =
                |index| Expr::call(&format!("{from}x2_{op}"), &[part(lhs, parts, index), part(rhs, parts, index)]);
            return self.define(inst, self.join_parts(from, lanes, (0..parts).map(pair).collect()));
        }
        if let Some(helper) =
            self.whole_vector_helper(op, from, lanes).filter(|_| vectors.iter().all(|(ty, _)| ty.scalar().is_none()))
        {
            let args: Vec<_> = vectors.into_iter().map(|(_, vector)| vector).collect();
            return self.define(inst, Expr::call(helper, &args));
        }
        let mut results = Vec::new();
        for lane in 0..lanes {
            let arg = |(ty, vector): &(Type, Expr)| match *ty {
                Type::Vector { element, .. } => self.lane(vector, element, lanes, lane),
                _ => vector.clone(),
            };
            let args: Vec<_> = vectors.iter().map(arg).collect();
            let Some(result) = self.apply(op, from, to, &args) else { return self.unprintable(inst) };
            results.push(result);
        }
        let vector = self.pack(to, &results);
        self.define(inst, vector);
    }

    /// NVIDIA's own correctly rounded ops would branch for each lane.
    fn whole_vector_helper(&self, op: &JavaOp, element: Scalar, lanes: u8) -> Option<&'static str> {
        // General code keeps a Float4's plain operators.
        let is_for_gpu = self
            .unit
            .module
            .kernels
            .values()
            .any(|kernel| kernel.facts.as_ref().is_some_and(|facts| facts.device.is_gpu));
        let is_correctly_rounded = self.unit.module.float != FloatMode::Fast && !self.unit.divides_in_double;
        match op {
            _ if !is_for_gpu || !is_correctly_rounded || (element, lanes) != (Scalar::Float, 4) => None,
            JavaOp::Binary { op: BinaryOp::Div, .. } => Some("float4_div"),
            JavaOp::Math { op: MathOp::Sqrt, .. } => Some("float4_sqrt"),
            _ => None,
        }
    }

    pub(super) fn load_vector(&mut self, base: Value, index: Value, element: Scalar, lanes: u8, aligned: bool) -> Expr {
        if aligned && is_one_access(element, lanes) {
            let (place, as_bytes) = self.vector_place(base, index, element, lanes, true);
            let ty = self.unit.types.name(Type::Vector { element, lanes }, false);
            return if as_bytes { Expr::call(&format!("as_{ty}"), &[place]) } else { place };
        }
        let places = self.lane_places(base, index, lanes);
        self.pack(element, &places)
    }

    pub(super) fn store_vector(&mut self, [base, index, value]: [Value; 3], element: Scalar, lanes: u8, aligned: bool) {
        if aligned && is_one_access(element, lanes) {
            let (place, as_bytes) = self.vector_place(base, index, element, lanes, false);
            let value = self.operand(value);
            let bytes = element.size() * u32::from(lanes);
            return self.store(
                base,
                &place,
                &if as_bytes { Expr::call(&format!("as_uchar{bytes}"), &[value]) } else { value },
            );
        }
        let (places, vector) = (self.lane_places(base, index, lanes), self.repeatable(value));
        for (lane, place) in (0..).zip(&places) {
            let lane = self.lane(&vector, element, lanes, lane);
            self.store(base, place, &lane);
        }
    }

    /// Also says whether the place is a vector of bytes: in OpenCL a vector may alias anything, and a word may not.
    fn vector_place(&mut self, base: Value, index: Value, element: Scalar, lanes: u8, is_const: bool) -> (Expr, bool) {
        let as_bytes = self.target == Target::OpenCl && self.packing(element, lanes).parts == 1;
        let ty = match as_bytes {
            true => eco_format!("uchar{}", element.size() * u32::from(lanes)),
            false => self.unit.types.name(Type::Vector { element, lanes }, false),
        };
        let space = if let Type::Ptr { space, .. } = self.type_of(base) { self.spelling.space(space) } else { "" };
        let address = self.operand(base).element(&self.operand(index)).address();
        (address.cast(&format!("{space}{}{ty} *", if is_const { "const " } else { "" })).pointee(), as_bytes)
    }

    fn lane_places(&mut self, base: Value, index: Value, lanes: u8) -> Vec<Expr> {
        let (base, index) = (self.repeatable(base), self.repeatable(index));
        let offset = |lane: u8| match index.integer() {
            Some(first) => self.constant(first.wrapping_add(lane.into()).into()),
            None if lane == 0 => index.clone(),
            None => Expr::binary(index.unwidened(), "+", &Expr::name(lane.to_string())),
        };
        (0..lanes).map(|lane| base.element(&offset(lane))).collect()
    }

    fn lane(&mut self, vector: &Expr, element: Scalar, lanes: u8, lane: u8) -> Expr {
        let Packing { parts, lanes_per_part } = self.packing(element, lanes);
        let word = part(vector, parts, lane / lanes_per_part);
        let bits = match u32::from(lane % lanes_per_part) * 8 * element.size() {
            _ if lanes_per_part == 1 => return word,
            // The assembler sees through these, and not through a shift.
            shift if self.target == Target::Cuda && is_half(element) => {
                return Expr::call(if shift == 0 { "low_half" } else { "high_half" }, &[word]);
            }
            0 => word,
            shift => Expr::binary(&word, ">>", &Expr::name(shift.to_string())),
        };
        if element == Scalar::Bool { bits.cast("char") } else { bits }.cast(self.spelling.scalar(element))
    }

    fn pack(&mut self, element: Scalar, lanes: &[Expr]) -> Expr {
        let count = lanes.len() as u8;
        let Packing { lanes_per_part, .. } = self.packing(element, count);
        let part = |lanes: &[Expr]| match (lanes, element.size()) {
            ([lane], _) => lane.clone(),
            (_, 2) => Expr::call("pack_halves", lanes),
            ([low, high], _) => {
                let bytes = [low.clone(), high.clone(), Expr::name("0"), Expr::name("0")];
                Expr::call("pack_bytes", &bytes).cast(self.spelling.unsigned(Scalar::Short))
            }
            _ => Expr::call("pack_bytes", lanes),
        };
        self.join_parts(element, count, lanes.chunks(lanes_per_part.into()).map(part).collect())
    }

    fn join_parts(&self, element: Scalar, lanes: u8, mut parts: Vec<Expr>) -> Expr {
        let ty = self.unit.types.name(Type::Vector { element, lanes }, false);
        match self.target {
            _ if parts.len() == 1 => parts.remove(0),
            Target::Cuda => Expr::call(&format!("make_{ty}"), &parts),
            Target::OpenCl => Expr::new(format!("({ty})({})", list(&parts)), Level::Prefix),
        }
    }

    fn packing(&mut self, element: Scalar, lanes: u8) -> Packing {
        Packing::of(element, lanes).unwrap_or_else(|| {
            self.refuse(self.loc.span, &format!("a vector of {lanes} `{element}`s"));
            Packing { parts: 1, lanes_per_part: lanes.max(1) }
        })
    }
}

fn is_one_access(element: Scalar, lanes: u8) -> bool {
    matches!(element.size() * u32::from(lanes), 2 | 4 | 8 | 16)
}

fn part(vector: &Expr, parts: u8, index: u8) -> Expr {
    if parts == 1 { vector.clone() } else { vector.suffixed([".x", ".y", ".z", ".w"][usize::from(index % 4)]) }
}
