//! `milliner bench`: the shape of its results. Speed is for the benchmarks to judge.

use super::{Folder, program, squares};
use crate::harness::devices;

#[test]
fn each_main_gives_a_row_for_each_kernel() {
    let folder = Folder::new().with("A.java", squares("A")).with("B.java", squares("B"));
    for device in devices() {
        let rows = folder.run(&format!("bench A.java B.java --json --device {device}")).exits(0).json();
        assert_eq!(rows.as_array().unwrap().len(), 2);
        let row = &rows[1];
        assert_eq!((&row["file"], &row["kernel"], &row["agree"]), (&"B.java".into(), &"B#kernel".into(), &true.into()));
        assert!(row["device"].as_str().unwrap().starts_with(device.as_str()));
        let [literal, optimized, speedup] =
            ["literal_ms", "optimized_ms", "speedup"].map(|key| row[key].as_f64().unwrap());
        assert!(optimized > 0.0 && (speedup * optimized / literal - 1.0).abs() < 1e-9, "{row}");
    }
}

#[test]
fn timing_and_tuning_are_unseen_by_the_kernel_and_the_program() {
    // A second run on the same values would leave the buffer.
    let kernel = "values.array(GIX(), values.array(values.array(GIX())) + 100);";
    let folder = Folder::new().with("A.java", program("A", "NDRange.of1D(8)", kernel));
    for device in devices() {
        assert!(folder.run(&format!("bench A.java --device {device}")).exits(0).stdout.contains("A#kernel"));
        folder.run(&format!("run A.java --tune --device {device}")).prints("107\n");
    }
}

#[test]
fn a_lone_kernel_is_timed_and_its_fault_is_reported() {
    let folder = Folder::new().with("A.java", squares("A"));
    let rows = folder.run("bench A.java --json --device cpu --global 64 --arg values=random:64").exits(0).json();
    assert_eq!(rows[0]["agree"], true);
    folder.run("bench A.java --device cpu --global 65 --arg values=random:64").fails(1).says(["out of bounds"]);
}
