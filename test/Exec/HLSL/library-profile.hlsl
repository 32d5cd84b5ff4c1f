// Each entry point of a library is a kernel with the resources that it uses.
// RUN: %exec %s '--flags=-T lib_6_5' --options= '--options=-Od -Zi'

cbuffer Settings : register(b0) { int Step; };
RWStructuredBuffer<int> First : register(u0);
RWStructuredBuffer<int> Second : register(u1);
static int Calls = 10;

int next() { return Calls += Step; }

[shader("compute")] [numthreads(2, 1, 1)]
void once(uint I : SV_GroupIndex) { First[I] = next(); }

[shader("compute")] [numthreads(1, 1, 1)]
void twice() {
  next();
  Second[0] = next();
}

/* HOST
first, second = garbage(i32, 2), garbage(i32, 1)
run("once", 2, 2, i32([3]), first)
run("twice", 1, 1, i32([3]), second)
expect([*first, *second], [13, 13, 16])
*/
