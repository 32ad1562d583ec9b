//! Choosing a device, its limits, its queue, and the cache of its kernels.

use super::{Folder, program, squares};
use crate::harness::{devices, finish, milliner, repository};
use std::fs;
use std::path::{Path, PathBuf};

/// The devices that have a driver and its compiler.
fn driven_devices() -> impl Iterator<Item = &'static String> {
    devices().iter().filter(|device| *device != "cpu")
}

/// The devices under test whose entry in `milliner devices --json` is `wanted`.
fn listed(wanted: impl Fn(&serde_json::Value) -> bool) -> Vec<&'static String> {
    let listing = Folder::new().run("devices --json").json();
    let entries = listing["devices"].as_array().unwrap();
    devices()
        .iter()
        .filter(|id| entries.iter().any(|entry| entry["id"].as_str().unwrap().starts_with(*id) && wanted(entry)))
        .collect()
}

#[test]
fn a_missing_device_is_explained_and_never_replaced() {
    let folder = Folder::new().with("A.java", squares("A")).with("B.java", "void main() { System.out.println(1); }");
    let without_drivers = |line: &str| {
        let hidden = [("CUDA_VISIBLE_DEVICES", PathBuf::new()), ("OCL_ICD_VENDORS", folder.path("none"))];
        finish(folder.command(line).envs(hidden).env_remove("OCL_ICD_FILENAMES"))
    };
    let listing = without_drivers("devices").exits(0).stdout;
    for part in ["cpu", "cuda is not available", "opencl is not available", "help: install"] {
        assert!(listing.contains(part), "{listing}");
    }
    without_drivers("run A.java").prints("49\n").says(["running on cpu"]);
    for line in ["run A.java --device cuda", "run B.java --device opencl", "bench A.java --device opencl"] {
        without_drivers(line).fails(3).says(["cannot use"]);
    }
    folder.run("run A.java --device opencl:99").fails(3).says(["opencl:99"]);
}

#[test]
fn the_flag_overrides_a_backend_predicate_and_says_so() {
    let choosing =
        |name: &str| squares("A").replace("Backend.FIRST", &format!("it -> it.getName().contains(\"{name}\")"));
    Folder::new().with("A.java", choosing("Java")).run("run A.java").prints("49\n").says(["running on cpu"]);
    Folder::new().with("A.java", choosing("Cuda")).run("run A.java --device cpu").prints("49\n").says(["overrides"]);
}

#[test]
fn a_limit_is_named_with_both_numbers() {
    let tile = "interface Big extends hat.device.NonMappableIface { int array(long i); void array(long i, int v);
        hat.device.DeviceSchema<Big> schema = hat.device.DeviceSchema.of(Big.class, it -> it.withArray(\"array\", 8000000));
        static Big createLocal() { return null; } }";
    let kernel =
        "Big big = Big.createLocal(); big.array(values.array(LIX()), 1); barrier(); values.array(GIX(), big.array(1));";
    let arrays: String = ["a", "b", "c"]
        .map(|name| {
            format!(
                "int[] {name} = new int[60000]; {name}[values.array(0)] = 1; values.array(0, {name}[values.array(1)]);"
            )
        })
        .concat();
    let folder = Folder::new()
        .with("Private.java", program("Private", "NDRange.of1D(1)", &arrays))
        .with("Group.java", program("Group", "NDRange.of1D(65536, 65536)", "barrier(); values.array(0, 1);"))
        .with("Local.java", program("Local", "NDRange.of1D(8, 8)", kernel) + tile);
    for device in devices() {
        folder.run(&format!("run Group.java --device {device}")).fails(1).says(["65536", "Group.java:"]);
        folder.run(&format!("run Local.java --device {device}")).fails(1).says(["320000", "local memory"]);
        folder.run(&format!("run Private.java --device {device}")).fails(1).says([
            "720000",
            "private memory",
            "524288",
        ]);
    }
}

#[test]
fn a_buffer_may_exceed_two_gibibytes() {
    let kernel = "int i = values.length() - 1 - GIX(); values.array(i, values.array(i) + i);";
    let java = program("A", "NDRange.of1D(8)", kernel)
        .replace(
            "createFrom(accelerator, new int[] {0, 1, 2, 3, 4, 5, 6, 7});",
            "create(accelerator, 540_000_000); values.array(539_999_999, 2);",
        )
        .replace("values.array(7)", "values.array(539_999_999)");
    let folder = Folder::new().with("A.java", java);
    for device in listed(|device| device["memory"].as_u64().is_none_or(|bytes| bytes >= 9 << 30)) {
        folder.run(&format!("run A.java --device {device}")).prints("540000001\n");
    }
}

#[test]
fn a_driver_that_fails_is_explained() {
    let folder = Folder::new().with("A.java", squares("A"));
    // PoCL can be told to have little memory, and to spoil the code.
    for device in listed(|device| device["platform"].as_str().unwrap().starts_with("Portable")) {
        let launch = |length: u32| {
            folder.command(&format!("launch A.java --global 8 --arg values=zeros:{length} --device {device}"))
        };
        finish(launch(1 << 29).env("POCL_MEMORY_LIMIT", "1")).fails(3).says([
            "out of device memory",
            "2147483776",
            "1073741824",
        ]);
        let spoiled = [
            ("POCL_EXTRA_BUILD_FLAGS", "-DS32Array=1".into()),
            ("MILLINER_CACHE", PathBuf::new()),
            ("TMPDIR", folder.path("")),
        ];
        let ran = finish(launch(8).envs(spoiled)).fails(3).says(["a bug in Milliner", "saved in "]);
        let saved = ran.stderr.split("saved in ").nth(1).unwrap().lines().next().unwrap();
        assert!(fs::read_to_string(saved).unwrap().contains("__kernel"));
    }
}

#[test]
fn the_first_fault_among_queued_kernels_is_the_one_reported() {
    // Hundreds of launches alternate before the fault. The last kernel would never end on what the fault leaves.
    let dispatches = "for (int i = 0; i < 700; i++) { int round = i;
            cc.dispatchKernel(NDRange.of1D(1), () -> second(values, round));
            cc.dispatchKernel(NDRange.of1D(1), () -> first(values, round)); }
        cc.dispatchKernel(NDRange.of1D(1), () -> spin(values));
        cc.dispatchKernel(NDRange.of1D(8)";
    let kernels = "@Reflect static void first(S32Array v, int round) { v.array(v.array(1) * round / 600 * 100, 1); }
        @Reflect static void second(S32Array v, int round) { v.array(v.array(1) * round / 601 * 200, 1); }
        @Reflect static void spin(S32Array v) { int x = v.array(2); while (x != 1) x = x * 6 % 1024; v.array(2, x); }
        public static void main";
    let java = squares("A")
        .replace("cc.dispatchKernel(NDRange.of1D(8)", dispatches)
        .replace("public static void main", kernels);
    let folder = Folder::new().with("A.java", java);
    for device in devices() {
        folder.run(&format!("run A.java --device {device}")).fails(1).says(["index 100 out of bounds", "A#first"]);
    }
}

#[test]
fn conditional_barriers_need_no_checks_to_be_right() {
    let program = repository("tests/programs/ContinueAroundBarriers.java");
    let expected = fs::read_to_string(program.with_extension("expected")).unwrap();
    for device in driven_devices() {
        finish(milliner(["run", "--unchecked", "--device", device]).arg(&program)).prints(&expected);
    }
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    for device in driven_devices() {
        let folder = Folder::new().with("A.java", squares("A"));
        let run = || {
            let mut command = folder.command(&format!("run A.java --device {device}"));
            finish(command.env("MILLINER_CACHE", folder.path("cache"))).prints("49\n");
            files_under(&folder.path("cache"))
        };
        let [entry] = &run()[..] else { panic!("one kernel has one entry") };
        fs::write(entry, [7; 40]).unwrap();
        assert_eq!(run(), std::slice::from_ref(entry));
        assert!(fs::read(entry).unwrap().len() > 40);
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}
