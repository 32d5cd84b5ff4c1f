// RUN: rm -f %t
// RUN: not gen-mc %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not test -e %t

//.const x
//.kernel k
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: unknown instruction 'frob'
frob (16) r1:d r2:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction has an execution size that is not a power of two
mov (3) r1:d r2:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction has a channel offset that is not a multiple of 8
mov (4|M4) r1:d r2:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: expected a register
mov (16) r256:d r2:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the destination has an offset that cannot be encoded
mov (16) r1.16:d r2:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the destination has a region that cannot be encoded
mov (16) r1<3>:d r2:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src0 has a region that cannot be encoded
mov (16) r1:d r2<3;1,0>:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src0 has a type that cannot be encoded
mov (16) r1:d 1:b
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: this is not a value of type :w
mov (16) r1:d 65536:w
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: this is not a value of type :f
mov (16) r1:f 1e99:f
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src0 has a type that cannot be encoded
mov (4) r1:f 0x0:vf
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src0 cannot be an immediate
add (16) r1:d 1:d r2:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src1 has no room for a 64-bit immediate
add (16) r1:q r2:q 1:q
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src1 has an offset that cannot be encoded
add (16) r1:d r2:d r3.1:ub
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction names different flags
(f0.0) cmp (16) (eq)f1.0 null:d r2:d r3:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src1 cannot be an immediate
mad (16) r1:f r2:f 1:hf r3:f
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src0 must be a register or a 16-bit immediate
mad (16) r1:f 1.0:f r2:f r3:f
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src0 and the destination mix integers with floats
mad (16) r1:f r2:d r2:f r3:f
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src0 has a region that cannot be encoded
mad (16) r1:f r2<2;0>:f r2:f r3:f
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction takes only the conditions eq, gt and lt
bfn.0x1 (16) (ne)f0.0 r1:d r2:d r3:d r4:d
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction cannot combine this distance with this token
mov (16) r1:d r2:d {F@1,$2.dst}
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction waits for the scalar pipe
mov (16) r1:d r2:d {S@1}
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction has no compacted form
mov (16) r1:d 0x12345:d {Compacted}
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: the instruction cannot end the thread
mov (16) r1:d r2:d {EOT}
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: src1 needs a length
send.ugm (16) r1 r2 r3 0x0 0x0
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: ExDesc has bits below bit 11
send.ugm (16) r1 r2 null 0x40 0x0
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: ExDesc cannot have an immediate part here
send.tgm (16) r1 r2 null:0 0x1000:a0.2 0x0
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: an address needs a 32-bit zero to replace
mov (1) r1:ud 1:ud //.low x
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: there is no variable 'missing'
mov (1) r1:ud 0:ud //.low missing
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: this kernel has no label 'elsewhere'
jmpi elsewhere
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: unknown directive 'frob'
//.frob
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: unknown device 'a770'
//.device a770
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: data belongs after
//.long 1
// CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: 'k' is already defined
//.kernel k
elsewhere:
