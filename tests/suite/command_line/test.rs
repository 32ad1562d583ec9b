//! `milliner test`.

use super::{Folder, program};
use expect_test::expect;

fn tests() -> Folder {
    let java = "import hat.test.annotation.HatTest; import hat.test.exceptions.*;
        public class Outcomes {
            int runs;
            @HatTest public void passes() { runs++; }
            @HatTest public void asserts() { HATAsserts.assertEquals(1, 2); }
            @HatTest public static void faults() { Stray.main(null); }
            @HatTest public void unsupported() { throw new HATExpectedFailureException(\"not here\"); }
            @HatTest public void imprecise() { throw new HATExpectedPrecisionError(\"off by a bit\"); }
            @HatTest public void sharesItsInstance() { HATAsserts.assertEquals(1, runs); }
        }";
    Folder::new()
        .with("Outcomes.java", java)
        .with("Stray.java", program("Stray", "NDRange.of1D(9)", "values.array(GIX(), 0);"))
}

#[test]
fn each_test_has_one_of_four_outcomes() {
    let ran = tests().run("test Outcomes.java --device cpu").exits(1).says(["Outcomes.java:5:", "Stray.java:2:"]);
    expect![[r#"
        Outcomes#passes ... passed
        Outcomes#asserts ... FAILED
        Outcomes#faults ... FAILED
        Outcomes#unsupported ... unsupported: not here
        Outcomes#imprecise ... precision error: off by a bit
        Outcomes#sharesItsInstance ... passed

        failed: Outcomes#asserts
        failed: Outcomes#faults
        2 passed, 2 failed, 1 unsupported, 1 precision error
    "#]]
    .assert_eq(&ran.stdout);
}

#[test]
fn a_filter_selects_tests_and_only_failures_fail_the_run() {
    let folder = tests();
    let ran = folder.run("test . --filter Outcomes#unsupported --filter imprecise --filter #passes").exits(0);
    assert!(ran.stdout.ends_with("1 passed, 0 failed, 1 unsupported, 1 precision error\n"), "{}", ran.stdout);
    folder.run("test . --filter Outcomes#pass").fails(2).says(["candidate: Outcomes#passes"]);
}
