// Results at the edges: rounding, denormals, saturation and the accumulator.
// RUN: %run-cases %s | FileCheck %s

// -3 * 0x12345678 is 0xffffffff_c962fc98.
//--- wide_product
(W) mov (1|M0) r6.0<1>:d -3:w
(W) mov (1|M0) r7.0<1>:d 0x12345678:d
(W) mul (1|M0) acc0.0<1>:d r6.0<0;1,0>:d r7.0<0;1,0>:uw {I@1}
(W) mach (1|M0) r10.0<1>:d r6.0<0;1,0>:d r7.0<0;1,0>:d
(W) mov (1|M0) r10.1<1>:d acc0.0<0;1,0>:d
// CHECK: wide_product: ffffffff c962fc98 0

//--- carry
addc (16|M0) r6.0<1>:ud r2.0<1;1,0>:ud 0xFFFFFFFE:ud
mov (16|M0) r10.0<1>:ud acc0.0<1;1,0>:ud
// CHECK: carry: 0 0 1 1

//--- saturation
add (16|M0) (sat)r10.0<1>:d r2.0<1;1,0>:d 0x7FFFFFFD:d
// CHECK: saturation: 7ffffffd 7ffffffe 7fffffff 7fffffff

//--- bits
(W) mov (1|M0) r6.0<1>:ud 0x00F00010:ud
(W) lzd (1|M0) r10.0<1>:ud r6.0<0;1,0>:ud {I@1}
(W) fbl (1|M0) r10.1<1>:ud r6.0<0;1,0>:ud
(W) cbit (1|M0) r10.2<1>:ud r6.0<0;1,0>:ud
(W) bfrev (1|M0) r10.3<1>:ud r6.0<0;1,0>:ud
(W) ror (1|M0) r10.4<1>:ud r6.0<0;1,0>:ud 8:uw
(W) shl (1|M0) r10.5<1>:ud r6.0<0;1,0>:ud 33:uw
(W) bfe (1|M0) r10.6<1>:d r2.4<0;0>:d r2.1<0;0>:d r6.0<0>:d
(W) fbh (1|M0) r10.7<1>:ud r2.0<0;1,0>:ud
// CHECK: bits: 8 4 5 8000f00 1000f000 1e00020 fffffff8 ffffffff

//--- float_to_integer
(W) mov (1|M0) r10.0<1>:d -2.75:f
(W) mov (1|M0) r10.1<1>:ud -2.75:f
(W) mov (1|M0) r10.2<1>:d 0x4F800000:f
(W) mov (1|M0) r10.3<1>:d 0x7FC00000:f
// CHECK: float_to_integer: fffffffe 0 7fffffff 0

// 2^24 + 1 and 2^24 + 3 lie halfway between floats.
//--- rounding_modes
(W) mov (1|M0) r10.0<1>:f 0x1000001:d
(W) mov (1|M0) r10.1<1>:f 0x1000003:d
(W) mov (1|M0) cr0.0<1>:ud 0x10:uw {A@1}
(W) mov (1|M0) r10.2<1>:f 0x1000001:d {A@1}
(W) mov (1|M0) cr0.0<1>:ud 0x20:uw {A@1}
(W) mov (1|M0) r10.3<1>:f -16777217:d {A@1}
(W) mov (1|M0) cr0.0<1>:ud 0x30:uw {A@1}
(W) mov (1|M0) r10.4<1>:f 0x1000003:d {A@1}
(W) mov (1|M0) r10.10<2>:hf 100000.0:f
// CHECK: rounding_modes: 4b800000 4b800002 4b800001 cb800001 4b800001 7bff

//--- denormals_flush
add (16|M0) r10.0<1>:f r2.0<1;1,0>:f r2.0<1;1,0>:f
// CHECK: denormals_flush: 0 0 0 0

//--- denormals_kept
(W) mov (1|M0) cr0.0<1>:ud 0x80:uw {A@1}
add (16|M0) r10.0<1>:f r2.0<1;1,0>:f r2.0<1;1,0>:f {A@1}
// CHECK: denormals_kept: 0 2 4 6

//--- denormals_copied
mov (16|M0) r10.0<1>:f r2.0<1;1,0>:f
// CHECK: denormals_copied: 0 1 2 3

// (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46 only if the product is not rounded.
//--- fused
(W) mov (1|M0) r6.0<1>:f 0x3F800001:f
(W) mov (1|M0) r6.1<1>:f 0x3F800002:f
(W) mad (1|M0) r10.0<1>:f -r6.1<0;0>:f r6.0<0;0>:f r6.0<0>:f {F@1}
// CHECK: fused: 28800000

//--- minimum
(W) mov (1|M0) r6.0<1>:f 0x7FC00000:f
(W) sel (1|M0) (lt)f0.0 r10.0<1>:f r6.0<0;1,0>:f 2.0:f {F@1}
(W) sel (1|M0) (lt)f0.0 r10.1<1>:f r2.0<0;1,0>:f 0x80000000:f
// CHECK: minimum: 40000000 80000000

// 3 * 2^-149 / 2 is a tie between denormals; the steps on the way are smaller still.
//--- division_macro
(W) mov (1|M0) cr0.0<1>:ud 0x80:uw {A@1}
mov (16|M0) r6.0<1>:f 2.0:f {A@1}
mov (16|M0) r7.0<1>:f 0.0:f
mov (16|M0) r8.0<1>:f 1.0:f
math.invm (16|M0) (eo)f0.0 r20.mme0:f r2.nomme:f r6.nomme:f {F@1}
madm (16|M0) r21.mme1:f r7.nomme:f r2.nomme:f r20.mme0:f {M@1}
madm (16|M0) r22.mme2:f r2.nomme:f -r6.nomme:f r21.mme1:f {F@1}
(~f0.0) madm (16|M0) r10.nomme:f r21.mme1:f r22.mme2:f r20.mme0:f {F@1}
// CHECK: division_macro: 0 0 1 2 2 2 3 4

// Each sum is 32 products of 2 and -1, plus the lane's number.
//--- integer_dpas
(W) mov (32|M0) r20.0<1>:d -1:w
(W) mov (32|M0) r22.0<1>:d -1:w
(W) mov (32|M0) r24.0<1>:d -1:w
(W) mov (32|M0) r26.0<1>:d -1:w
(W) mov (8|M0) r30.0<1>:ud 0x02020202:ud
sync.nop null {I@1}
dpas.8x1 (16|M0) r10:d r2:d r20:b r30.0:ub {$1}
// CHECK: integer_dpas: ffffffc0 ffffffc1

//--- gather
shl (16|M0) r6.0<2>:w r2.0<1;1,0>:d 2:w
add (16|M0) a0.0<1>:uw -r6.0<2;1,0>:w 0xBC:uw {A@1}
mov (16|M0) r10.0<1>:d r[a0.0]<1,0>:d
// CHECK: gather: f e d c
