//! Each pass fires where it should, holds back where it must, and keeps the results.
//!
//! The kernels in `kernels` carry their tests in comments:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `//! name global=64,64 local=8,8 a=random:4096 n=64` | A launch of the kernel `name`; `float=fast` sets the mode |
//! | `//+ pass: text` | For the launch above, the pass applied itself, with `text` in its remark |
//! | `//- pass: text` | It did not |
//! | `//? pass: text` | It declined, and said so |
//!
//! Every launch runs as written and under every plan, on the sanitizing interpreter, and all must end alike.

use ir_core::driver::{self, BoundLaunch, Input, Launch};
use ir_core::exec::{Failure, Interpreter};
use ir_core::ir::{DeviceLimits, FloatMode, KernelId, Module};
use ir_core::optimize::{self, PLANS, Remark};
use ir_core::source::Sources;
use ir_core::verify::verify;

/// With one compute unit, a small range gets the plan of a large one.
const SMALL_GPU: DeviceLimits = DeviceLimits { compute_units: 1, ..DeviceLimits::CUDA_GPU };

macro_rules! files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check_file(include_str!(concat!("kernels/", stringify!($name), ".java")));
        }
    )*};
}

files!(scalar reshape items staging groups vectors reductions);

fn check_file(text: &str) {
    let mut failures = Vec::new();
    let (mut launch, mut remarks) = ("", Vec::new());
    for line in text.lines().filter_map(|line| line.trim().strip_prefix("//")) {
        let (mark, rest) = line.split_once(' ').unwrap_or_default();
        if mark == "!" {
            launch = rest;
            let case = Case::new(text, rest);
            remarks = case.optimized(0).1;
            failures.extend(case.disagreement().map(|what| format!("{launch}: {what}")));
        } else if let Some((pass, wanted)) = rest.split_once(':').filter(|_| ["+", "-", "?"].contains(&mark)) {
            let says = |remark: &Remark| remark.pass == pass && remark.message.contains(wanted.trim());
            if remarks.iter().any(|remark| says(remark) && remark.applied == (mark != "?")) == (mark == "-") {
                let all: Vec<_> = remarks.iter().map(|remark| format!("{}: {}", remark.pass, remark.message)).collect();
                failures.push(format!("{launch}: expected `{line}`, among {all:#?}"));
            }
        }
    }
    assert!(!launch.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

struct Case {
    module: Module,
    launch: BoundLaunch,
    float: FloatMode,
}

/// The buffers after a launch, or the line of its fault.
type Outcome = Result<Vec<Vec<u8>>, String>;

impl Case {
    fn new(text: &str, description: &str) -> Self {
        let mut words = description.split_whitespace();
        let (kernel, mut launch, mut float) = (words.next().map(String::from), Launch::default(), FloatMode::Exact);
        for (name, value) in words.map(|word| word.split_once('=').unwrap()) {
            let sizes = || value.split(',').map(|size| size.parse().unwrap()).collect();
            match name {
                "global" => launch.global = sizes(),
                "local" => launch.local = sizes(),
                "float" => float = FloatMode::from_word(value).unwrap(),
                _ => launch.arguments.push((name.into(), Input::Text(value.into()))),
            }
        }
        let mut sources = Sources::default();
        sources.add("Kernels.java", text);
        let (output, module) = driver::load(sources, &driver::Options { kernel, ..Default::default() });
        let module = module.unwrap_or_else(|| panic!("{description}: {:#?}", output.diagnostics));
        Self { launch: launch.bind(&module, KernelId(0)).unwrap(), module, float }
    }

    fn options(&self, plan: u8) -> optimize::Options {
        optimize::Options { float: self.float, plan, ..Default::default() }
    }

    fn optimized(&self, plan: u8) -> (Module, Vec<Remark>) {
        let mut module = self.module.clone();
        let kernel = &mut module.kernels[KernelId(0)];
        kernel.facts = Some(self.launch.facts(kernel, SMALL_GPU));
        let mut observe = |pass, module: &Module| {
            verify(module)
                .unwrap_or_else(|error| panic!("{} after {pass}: {error:?}", module.kernels[KernelId(0)].name));
        };
        let remarks = optimize::optimize(&mut module, &self.options(plan), &mut observe).unwrap();
        (module, remarks)
    }

    fn run(&self, plan: Option<u8>) -> Outcome {
        let mut launch = self.launch.allocate(self.module.clone(), KernelId(0)).unwrap();
        let mut device = Interpreter::new(|| 0).with_limits(SMALL_GPU).sanitizing(true);
        let ran = match plan {
            Some(plan) => launch.run(&mut device, &self.options(plan)),
            None => launch.run_as_is(&mut device),
        };
        match ran {
            Ok(_) => Ok(launch.buffers.iter().map(|buffer| buffer.bytes().to_vec()).collect()),
            Err(Failure::Fault(fault)) => {
                Err(format!("{:?} at {:?}", std::mem::discriminant(&fault.kind), fault.trace))
            }
            Err(other) => panic!("{other:?}"),
        }
    }

    fn disagreement(&self) -> Option<String> {
        let expected = self.run(None);
        let mut tried = Vec::new();
        (0..PLANS).find_map(|plan| {
            let module = self.optimized(plan).0;
            (!tried.contains(&module)).then(|| tried.push(module))?;
            let actual = self.run(Some(plan));
            let faults = (expected.as_ref().err(), actual.as_ref().err());
            (actual != expected).then(|| format!("plan {plan} ends differently; the faults are {faults:?}"))
        })
    }
}
