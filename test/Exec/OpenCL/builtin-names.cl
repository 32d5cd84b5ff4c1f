// Nothing that a program declares or defines hides a built-in of the same name, or changes it.
// RUN: %exec %s --variants

/* HOST
x = np.array([0.5, -0.25, 3, -7], f32)
def compute(source, options="", kernel="k"):
    build(source, options)
    out = garbage(f32, 4)
    run(kernel, 4, 4, out, x)
    return out
def body(expression, before="", locals="", kernel="k"):
    return f"""{before}
      kernel void {kernel}(global float *out, global const float *in) {{
        float x = in[get_global_id(0)]; {locals}
        out[get_global_id(0)] = {expression};
      }}"""
OVERLOAD = "__attribute__((overloadable))"

for standard in "-cl-std=CL1.2", "-cl-std=CL3.0", "-cl-std=CLC++":
    for linkage in "", "static", "inline":
        own = f"{linkage} int {OVERLOAD} sign(int n) {{ return 10 * n; }}"
        expect(compute(body("sign(x) + sign(2) + (sign)(x)", own), standard), 2 * np.sign(x) + 20)

expect(compute(body("sign(x) + sign(2)", "int sign(int n) { return 10 * n; }")), np.sign(x) + 20)
expect(compute(body("fabs(x)", kernel="fabs"), kernel="fabs"), abs(x))
expect(compute(body("ctz(8) * x", kernel="ctz"), kernel="ctz"), 3 * x)

# Variables, at each scope.
expect(compute(body("step(step, x) + step", "constant float step = 2;")), (x >= 2) + f32(2))
expect(compute(body("step(step, x) + step", "constant float step = 2;", "float step = 0;")), f32(x >= 0))
expect(compute(body("sign + sign(2)", f"int {OVERLOAD} sign(int n) {{ return n; }}", "float sign = sign(x);")),
       np.sign(x) + 2)
expect(compute(body("min(x, (float)min)", "enum { min = 1 };")), np.minimum(x, 1))
expect(compute(body("(step)(x)", "typedef int step;")), np.trunc(x))

# Where the parameters are the same, the program's function is the one.
for head in f"float {OVERLOAD}", f"static float {OVERLOAD}", "static float", "float":
    own = head + " native_sin(float x) { return x + 1; }"
    expect(compute(body("native_sin(x) + native_sin((float2)0).x + native_sin((half2)0).x", own)), x + 1, 0, 1e-6)

# Macros reach the program, but not the headers.
precise = body("fabs(native_sqrt(2.0) * sqrt(2.0) - 2) < 1e-13")
expect(compute(precise, "-Dnative_sqrt=sqrt"), np.ones(4, f32))
expect(compute("#define native_sqrt sqrt\n" + precise), np.ones(4, f32))
expect(compute("#undef cl_khr_fp64\n" + body("fabs(sqrt(2.0) * sqrt(2.0) - 2) < 1e-13")), np.ones(4, f32))
expect(compute(body("fabs(sqrt(2.0) * sqrt(2.0) - 2) < 1e-13"), "-Ucl_khr_fp64"), np.ones(4, f32))
expect(compute(body("intel_sub_group_shuffle(x, 2) + M_PI_F"),
               "-Werror -Duint=float -Dconst= -Dconvergent=1 -DT=1 -Dfloat2=int -DM_PI_F=1"), np.full(4, 4, f32))
*/
