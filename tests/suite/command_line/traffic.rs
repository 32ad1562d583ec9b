//! How often a program makes its device compile and transfer, as `--profile` counts it.

use super::{Folder, IMPORTS};
use crate::harness::devices;

/// Runs `steps` among the declarations below, and gives the counts of compiles, uploads and downloads.
fn counts(steps: &str, expected: &str, device: &str) -> [u32; 3] {
    let java = format!(
        "{IMPORTS} class A {{
            static Accelerator accelerator = new Accelerator(MethodHandles.lookup());
            static S32Array ones = S32Array.createFrom(accelerator, new int[] {{1, 1, 1, 1}});
            static S32Array sums = S32Array.create(accelerator, 4);
            @Reflect static void add(S32Array from, S32Array to, int times) {{
                to.array(GIX(), to.array(GIX()) + times * from.array(GIX()));
            }}
            @Reflect static void compute(ComputeContext cc, S32Array from, S32Array to, int times) {{
                cc.dispatchKernel(NDRange.of1D(4), () -> add(from, to, times));
            }}
            static void step(int times) {{
                accelerator.compute((@Reflect Accelerator.Compute) cc -> compute(cc, ones, sums, times));
            }}
            public static void main(String[] args) {{ {steps} System.out.print(sums.array(0) * ones.array(0)); }}
        }}"
    );
    let ran = Folder::new().with("A.java", java).run(&format!("run A.java --profile --device {device}"));
    let profile = ran.prints(expected).stderr;
    ["device compile", "upload", "download"].map(|stage| count(&profile, stage))
}

#[test]
fn only_what_changed_moves() {
    for device in devices() {
        assert_eq!(counts("for (int i = 0; i < 100; i++) step(1);", "100", device), [1, 2, 1]);
        assert_eq!(counts("step(1); step(1); ones.array(0, 2); step(1); step(1);", "12", device), [1, 3, 1]);
    }
}

#[test]
fn changing_arguments_cause_no_storm_of_compiles() {
    assert_eq!(counts("for (int i = 0; i < 100; i++) step(i % 2);", "50", "cpu")[0], 2);
    assert_eq!(counts("for (int i = 0; i < 100; i++) step(i);", "4950", "cpu")[0], 4);
}

#[test]
fn tile_kernels_keep_their_shapes_and_give_up_only_numbers() {
    let compiles = |size: &str| {
        let java = format!(
            "{IMPORTS} import hat.types.Tile; import static hat.TileContext.*; class A {{
                @Reflect static void fill(TensorF32 t, int value) {{ store(t, BIDX(), Tile.full(shape(4), value)); }}
                public static void main(String[] args) {{
                    var accelerator = new Accelerator(MethodHandles.lookup());
                    for (int i = 1; i <= 9; i++) {{
                        var t = TensorF32.create(accelerator, {size});
                        int value = i;
                        accelerator.compute((@Reflect Accelerator.Compute) cc ->
                                cc.dispatchTile(NDRange.of1D(t.m(), 4), () -> fill(t, value)));
                        System.out.print((int) t.array(t.m() - 1));
                    }}
                }}
            }}"
        );
        let ran = Folder::new().with("A.java", java).run("run A.java --profile --device cpu");
        count(&ran.prints("123456789").stderr, "device compile")
    };
    assert_eq!((compiles("4 * i"), compiles("8")), (9, 5));
}

fn count(profile: &str, stage: &str) -> u32 {
    let row = profile.lines().find_map(|line| line.strip_prefix(stage));
    row.map_or(0, |row| row.split_whitespace().next().unwrap().parse().unwrap())
}
