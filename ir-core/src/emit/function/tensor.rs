//! NVIDIA's tensor-core, copy-engine and `mbarrier` instructions.

use super::super::expression::Expr;
use super::super::tensor::group_mma_name;
use super::Printer;
use super::folding::Writes;
use crate::ir::{CudaOp, Inst, Scalar, Value};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

impl Printer<'_> {
    pub(super) fn cuda(&mut self, inst: &Inst, op: &CudaOp) {
        let number = |number: u32| Expr::name(number.to_string());
        let instruction = |text: &str| format!(r#"asm volatile("{text};" : : : "memory")"#);
        let text = match *op {
            CudaOp::Address { pointer } => {
                let address = Expr::call("__cvta_generic_to_shared", &[self.operand(pointer)]);
                return self.define(inst, address.cast("int"));
            }
            CudaOp::LoadMatrices { base, index, transposed } => {
                let row = self.operand(base).element(&self.operand(index)).address();
                let function = format!("load_{}_matrices<{transposed}>", self.result_type(inst).bytes() / 4);
                self.flush(&Writes::memory());
                return self.define_now(inst, Expr::call(&function, &[row]));
            }
            CudaOp::WarpMma { sums, at, a, b } => {
                let first = self.operand(sums).element(&self.operand(at)).address();
                let is_half = matches!(self.type_of(a).lanes(), Some((Scalar::F16, _)));
                let function = if is_half { "warp_mma_f16" } else { "warp_mma_tf32" };
                call(function, [&[first], &self.arguments(&[a, b])[..]].concat())
            }
            CudaOp::GroupMma { sums, at, columns, a, a_across, b, b_across } => {
                let first = self.operand(sums).element(&number(at)).address();
                let function = format!("{}<{}, {}>", group_mma_name(columns), u8::from(a_across), u8::from(b_across));
                call(&function, [&[first], &self.arguments(&[a, b])[..]].concat())
            }
            CudaOp::GroupFence => instruction("wgmma.fence.sync.aligned"),
            CudaOp::GroupCommit => instruction("wgmma.commit_group.sync.aligned"),
            CudaOp::GroupWait { pending } => instruction(&format!("wgmma.wait_group.sync.aligned {pending}")),
            CudaOp::Pin { sums, count } => call("pin_sums", [self.operand(sums), number(count)].into()),
            CudaOp::GateInit { gate, arrivals } => call("gate_init", [self.operand(gate), number(arrivals)].into()),
            CudaOp::GateArrive { gate } => call("gate_arrive", self.arguments(&[gate])),
            CudaOp::GateExpect { gate, bytes } => call("gate_expect", [self.operand(gate), number(bytes)].into()),
            CudaOp::GateWait { gate, parity } => call("gate_wait", self.arguments(&[gate, parity])),
            CudaOp::CopyBox { to, map, row, column, gate } => {
                call("copy_box", self.arguments(&[to, map, row, column, gate]))
            }
            CudaOp::WarpBarrier => call("__syncwarp", Vec::new()),
            CudaOp::PartBarrier { threads } => instruction(&format!("bar.sync 1, {threads}")),
            // It is part of the signature.
            CudaOp::Residents { .. } => return,
            CudaOp::Registers { count, more } => {
                instruction(&format!("setmaxnreg.{}.sync.aligned.u32 {count}", if more { "inc" } else { "dec" }))
            }
        };
        self.flush(&Writes::memory());
        self.statement(text);
    }

    fn arguments(&mut self, values: &[Value]) -> Vec<Expr> {
        values.iter().map(|&value| self.operand(value).assigned().clone()).collect()
    }
}

fn call(function: &str, arguments: Vec<Expr>) -> String {
    Expr::call(function, &arguments).text.into()
}
