//! The helpers for `wgmma`, which name each of up to 128 registers and so are generated.

use super::Target;
use super::prelude::Definition;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

const GROUP_MMA: &str = "group_mma_64x";

pub(super) fn group_mma_name(columns: u32) -> String {
    format!("{GROUP_MMA}{columns}")
}

/// One for each width that `code` uses.
pub(super) fn definitions(code: &str) -> impl Iterator<Item = Definition> {
    let has_any = code.contains(GROUP_MMA);
    let widths =
        (8..=256).step_by(8).filter(move |&columns| has_any && code.contains(&(group_mma_name(columns) + "<")));
    widths.map(group_mma)
}

fn group_mma(columns: u32) -> Definition {
    let (name, count) = (group_mma_name(columns), columns / 2);
    let lines = |per_line: usize, between: &str, item: fn(u32) -> String| {
        let items: Vec<_> = (0..count).map(item).collect();
        items.chunks(per_line).map(|line| line.join(", ")).collect::<Vec<_>>().join(between)
    };
    let registers = lines(16, ",\"\n                 \" ", |sum| format!("%{sum}"));
    let operands = lines(6, ",\n                   ", |sum| format!("\"+f\"(sums[{sum}])"));
    let [a, b, a_across, b_across] = [0, 1, 2, 3].map(|input| count + input);
    let function = Target::Cuda.spelling().function;
    let text = format!(
        r#"template <int aAcross, int bAcross> {function} void {name}(float *sums, long long a, long long b) {{
    asm volatile("wgmma.mma_async.sync.aligned.m64n{columns}k16.f32.f16.f16 {{"
                 " {registers} }},"
                 " %{a}, %{b}, 1, 1, 1, %{a_across}, %{b_across};"
                 : {operands}
                 : "l"(a), "l"(b), "n"(aAcross), "n"(bAcross));
}}"#
    );
    Definition { name: name.into(), text }
}
