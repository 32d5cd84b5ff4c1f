// Intel's front end spells these constants with vectors of one element, and so
// declares SPV_EXT_long_vector.
// REQUIRES: intel-tools
// RUN: %exec %s --spirv --options= --options=-O0

kernel void constants(global float2 *floats, global short4 *shorts) {
  floats[0] = as_float2(7ul);
  shorts[0] = as_short4(0x0004000300020001ul);
}

/* HOST
floats, shorts = garbage(u32, 2), garbage(i16, 4)
run("constants", 1, 1, floats, shorts)
expect(floats, np.array([7, 0], u32))
expect(shorts, np.array([1, 2, 3, 4], i16))
*/
