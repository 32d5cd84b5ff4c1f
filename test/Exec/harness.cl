// The harness fails a test that expects the wrong value, or nothing.
// RUN: split-file %s %t
// RUN: not %exec %t/wrong.cl 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not %exec %t/empty.cl 2>&1 | FileCheck %s --check-prefix=EMPTY
// WRONG: wrong.cl", line 2
// WRONG: [1] is 2.0, not 2.5
// EMPTY: the test expects nothing

//--- wrong.cl
// HOST: expect(f32([1, np.nan]), [1.01, np.nan], rtol=0.1)
// HOST: expect(f32([1, 2]), [1, 2.5], rtol=0.1)
//--- empty.cl
// HOST: random(i32, 4)
