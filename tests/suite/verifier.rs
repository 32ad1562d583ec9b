//! The verifier names what is wrong with IR text, and what it lets through is safe to compile.

use crate::stages::kernel_stages;
use ir_core::emit::{self, Target};
use ir_core::ir::text::{self, Locations};
use ir_core::ir::{Module, Stage};
use ir_core::verify::verify;
use ir_core::{flat, lower, optimize};
use std::panic::catch_unwind;
use std::path::Path;

const VALID: &str = r#"milliner ir 1 stage gpu float default
layout 0 { name "Ints" is_union false members ({ name "length" ty int extent size offset 0 pad 0 },
    { name "array" ty int extent bound (0) * 1 offset 4 pad 0 }) size 4 align 4 lead 0 }
kernel 0 { name "Test#run" function @1 kind items has_barrier false added () facts none geometry none }
function 0 "Test" "twice" (%0: int) -> int {
  %1: int = java.add %0, %0
  java.return %1
}
function 1 "Test" "run" (%0: ptr global struct !0) -> void {
  %1: int = gpu.id global x
  %2: int = gpu.size %0, 0
  %3: ptr global int = gpu.member %0, 1
  core.for '0 %4: int = %1 lt %2 step %2 {
    %5: int = core.call @0 (%4)
    gpu.store %3, %4 = %5
  }
  gpu.barrier
}
"#;

#[test]
fn each_broken_rule_is_named() {
    verify(&text::parse(VALID).unwrap()).unwrap();
    for (valid, broken, rule) in [
        ("gpu.barrier", "gpu.store %3, %1 = %5", "a value is used out of its scope"),
        ("gpu.barrier", "%1: int = gpu.id local x", "a value is listed, and defined once"),
        ("gpu.barrier", "core.break '0", "`break` is in the body of its target"),
        ("gpu.barrier", "java.return none gpu.barrier", "nothing follows an op that leaves"),
        ("gpu.barrier", "java.throw %1", "the op does not belong in this stage"),
        ("gpu.barrier", "%6: int = core.read $0", "an id names nothing"),
        ("gpu.store %3, %4 = %5", "gpu.store %3, %4 = %3", "an operand has the wrong type"),
        ("gpu.store %3, %4 = %5", "%6: ptr local int = gpu.alloc 1 align 4", "allocated at the top level of a kernel"),
        ("%1: int = gpu.id", "%1: long = gpu.id", "the result has the wrong type"),
        ("gpu.size %0, 0", "gpu.size %0, 1", "the member is not a buffer's size"),
        ("gpu.member %0, 1", "gpu.member %0, 2", "the struct has no such member"),
        ("core.call @0 (%4)", "core.call @0 ()", "the number of operands is wrong"),
        ("java.add %0, %0", "core.call @0 (%0)", "device code has no recursion"),
        ("java.return %1", "", "it can end without a result"),
        ("function @1", "function @0", "a kernel has a body, and no result"),
        ("offset 4", "offset 2", "a member's offset does not follow"),
        ("bound (0)", "bound (1)", "a bound array names size members"),
        ("ty int extent bound", "ty struct !0 extent bound", "a member names only earlier layouts"),
        ("geometry none", "geometry { items (1, 1, 1) group (0, 1, 1) }", "a group is empty"),
        ("stage gpu", "stage flat", "only the flat stage has blocks"),
    ] {
        assert!(VALID.contains(valid), "{valid}");
        let error = verify(&text::parse(&VALID.replace(valid, broken)).unwrap()).err();
        assert!(error.as_ref().is_some_and(|error| error.message.contains(rule)), "{broken}: {error:?}");
    }
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}

/// Drops a line, or replaces a word by a like one from nearby or by an extreme number.
fn mutate(text: &str, random: &mut Random) -> String {
    const NUMBERS: [&str; 7] = ["0", "1", "3", "255", "2147483647", "4294967295", "68719476736"];
    if random.below(8) == 0 {
        let dropped = random.below(text.lines().count());
        return text
            .split_inclusive('\n')
            .enumerate()
            .filter(|&(index, _)| index != dropped)
            .map(|(_, line)| line)
            .collect();
    }
    let mut words = text.split_inclusive([' ', '\n', ',', '(', ')']).collect::<Vec<_>>();
    let kind = |word: &str| {
        word.chars().next().map(|first| {
            if first.is_ascii_digit() {
                '0'
            } else if first.is_alphabetic() {
                'a'
            } else {
                first
            }
        })
    };
    let at = core::iter::repeat_with(|| random.below(words.len())).find(|&at| words[at].len() > 1).unwrap();
    let nearby = &words[at.saturating_sub(200)..words.len().min(at + 200)];
    let alike = nearby.iter().filter(|word| kind(word) == kind(words[at])).collect::<Vec<_>>();
    let other = if kind(words[at]) == Some('0') {
        NUMBERS[random.below(NUMBERS.len())]
    } else {
        alike[random.below(alike.len())]
    };
    let replaced =
        format!("{}{}", other.trim_end_matches([' ', '\n', ',', '(', ')']), &words[at][words[at].len() - 1..]);
    words[at] = &replaced;
    words.concat()
}

/// Takes a verified module as far as it goes. Each stage may refuse it, but what a stage returns must verify.
fn compile(mut module: Module) {
    if module.stage == Stage::Java {
        let mut flat = module.clone();
        flat::flatten(&mut flat);
        module = lower::kernels(&module, &module.kernels.ids().collect::<Vec<_>>()).0;
    }
    if module.stage == Stage::Gpu
        && optimize::optimize(&mut module, &optimize::Options::default(), &mut |_, _| {}).is_err()
    {
        return;
    }
    verify(&module).unwrap();
    if module.stage == Stage::Optimized {
        [Target::Cuda, Target::OpenCl].into_iter().for_each(|target| drop(emit::emit(&module, target)));
        flat::flatten(&mut module);
        verify(&module).unwrap();
    }
}

/// `MUTATIONS` raises the number of tries for each text.
#[test]
fn damaged_text_is_refused_or_compiles() {
    let tries = std::env::var("MUTATIONS").map_or(40, |count| count.parse().unwrap());
    let (mut random, mut accepted, mut failures) = (Random(1), 0, Vec::new());
    for name in ["ReferencesAcrossMemories", "HalfReferences", "StaticTables", "KernelStrings", "SwitchForms"] {
        for mut module in kernel_stages(Path::new(&format!("tests/programs/{name}.java"))) {
            module.compact();
            let original = text::print(&module, Locations::Hidden);
            for _ in 0..tries {
                let damaged = mutate(&original, &mut random);
                let Some(module) = text::parse(&damaged).ok().filter(|module| verify(module).is_ok()) else { continue };
                accepted += 1;
                if catch_unwind(|| compile(module)).is_err() {
                    let change = original.lines().zip(damaged.lines()).find(|(before, after)| before != after);
                    failures.push(format!("{name}: {change:?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(accepted > tries, "only {accepted} damaged texts verified");
}
