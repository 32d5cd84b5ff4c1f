// RUN: gen-mc -compact -S -mcpu=bmg %s | FileCheck %s --check-prefixes=CHECK,XE2
// RUN: gen-mc -compact -S -mcpu=pvc %s | FileCheck %s --check-prefixes=CHECK,HPC

// An immediate has twelve bits: the low ones of an integer, the high ones of a float.

// CHECK: 2047:w {Compacted}
add (16) r2:d r4:d 2047:w
// CHECK-NEXT: r4.0<1;1,0>:ud 0x800:uw {Compacted}
add (16) r2:d r4:d 2048:w
// CHECK-NEXT: 4096:w{{$}}
add (16) r2:d r4:d 4096:w
// CHECK-NEXT: -2048:w {Compacted}
add (16) r2:d r4:d -2048:w
// CHECK-NEXT: -2049:w{{$}}
add (16) r2:d r4:d -2049:w
// XE2-NEXT: 1.125:f {Compacted}
// HPC-NEXT: 1.125:f{{$}}
mul (16) r2:f r4:f 1.125:f
// CHECK-NEXT: 1.0625:f{{$}}
mul (16) r2:f r4:f 1.0625:f

// The generations have different tables.

// XE2-NEXT: r4.0<1;1,0>:f {Compacted}
// HPC-NEXT: r4.0<1;1,0>:f{{$}}
(f0.1) mov (16) r2:f r4:f

// A shift to the right, and an accumulator, keep their types.

// CHECK-NEXT: shr (16|M0) r2.0<1>:ud r4.0<1;1,0>:d r6.0<1;1,0>:ud{{$}}
shr (16) r2:ud r4:d r6:ud
// CHECK-NEXT: add (16|M0) acc0.0<1>:ud r4.0<1;1,0>:d r6.0<1;1,0>:ud{{$}}
add (16) acc0:ud r4:d r6:ud

// A relocation needs the long form.

// CHECK-NEXT: 0x0:ud //.low x
mov (16) r2:ud 0:ud //.low x
//.const x
//.long 1
