// Every form of inline function has a definition, at every level and across a link.
// RUN: %exec %s --variants

/* HOST
BODY = "int f(int x) { return x * x; }"
KERNEL = "kernel void k(global int *out) { *out = f(*out); }"
def check(program, expected):
    out = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=i32([7]))
    program.k(queue, (1,), None, out)
    result = garbage(i32, 1)
    cl.enqueue_copy(queue, result, out)
    expect(result[0], expected)
def link(*sources):
    return cl.link_program(context, [cl.Program(context, source).compile() for source in sources])

FORMS = ["inline", "extern inline", "__inline__", "extern inline __attribute__((gnu_inline))",
         "inline __attribute__((noinline))", "inline int f(int);", "int f(int); inline"]
for form in FORMS + ["static inline"]:
    out = i32([7])
    build(f"{form} {BODY} {KERNEL}")
    run("k", 1, 1, out)
    expect(out[0], 49, what=form)
check(cl.Program(context, f"{BODY} inline {KERNEL}").build(), 49)

for form in FORMS:
    # The body is only in the other source; then it is in both.
    check(link(f"{form} {BODY}", f"int f(int); {KERNEL}"), 49)
    check(link(f"{form} {BODY}", f"{form} {BODY} {KERNEL}"), 49)
# Each source calls its own body.
check(link("inline int f(int x) { return 1; } int g(int x) { return f(x); }",
           f"inline {BODY} int g(int); kernel void k(global int *out) {{ *out = f(*out) + g(0); }}"), 50)
*/
