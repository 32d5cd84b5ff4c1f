// Messages move the right bytes, and a bad address or descriptor stops the launch.
// RUN: %run-cases %s | FileCheck %s

//--- offset
send.ugm (16|M0) r10 r4 null:0 0x40000 0x04100580 {$1}
// CHECK: offset: 10 11 12 13

//--- vector
send.ugm (16|M0) r8 r4 null:0 0x0 0x04302580 {$1}
// CHECK: vector: 2 3 4 5

// The mask selects x and w.
//--- quad
send.ugm (16|M0) r9 r4 null:0 0x0 0x04209582 {$1}
// CHECK: quad: 3 4 5 6

//--- transposed
(W) send.ugm (1|M0) r10 r1 null:0 0x8000 0x0210D580 {$1}
// CHECK: transposed: 2 3 4 5

//--- short_block
mov (16|M0) r10.0<1>:d 7:w
(W) send.ugm (1|M0) r10 r1 null:0 0x8000 0x02109580 {I@1,$1}
// CHECK: short_block: 2 3 7 7

//--- block_past_the_end
(W) send.ugm (1|M0) r10 r1 null:0 0xFFFC000 0x02109580 {$1}
// CHECK: 'block_past_the_end'{{.*}} out-of-bounds load: 8 bytes

//--- out_of_bounds_store
send.ugm (16|M0) null r4 r2:1 0xFFF0000 0x04000584 {$1}
// CHECK: kernel 'out_of_bounds_store', offset 0x{{[0-9a-f]+}}, group (0,0,0), thread 0, lane 4: out-of-bounds store: 4 bytes at 0x{{[0-9a-f]+}} lie outside every buffer
// CHECK-NEXT: send.ugm (16|M0) null r4 r2:1 0xFFF0000 0x04000584 {$1}

//--- load_before_the_buffer
send.ugm (16|M0) r10 r4 null:0 0xFFFFC000 0x04100580 {$1}
// CHECK: 'load_before_the_buffer'{{.*}} lane 0: out-of-bounds load

//--- idle_lanes
(W) mov (1|M0) f0.0<1>:uw 0xF:uw
(f0.0) send.ugm (16|M0) r10 r4 null:0 0xFFF0000 0x04100580 {$1}
// CHECK: idle_lanes: 3ffc 3ffd 3ffe 3fff 0

//--- prefetch_outside
send.ugm (16|M0) null r4 null:0 0xFFFFC000 0x04000580 {$1}
// CHECK: prefetch_outside: 0

//--- tagged_slm slm_size=128
shl (16|M0) r6.0<1>:d r2.0<1;1,0>:d 2:w
or (16|M0) r7.0<1>:ud r6.0<1;1,0>:ud 0x10000000:ud {I@1}
send.slm (16|M0) null r7 r2:1 0x40000 0x02000504 {I@1,$1}
send.slm (16|M0) r10 r6 null:0 0x40000 0x02100500 {$2}
// CHECK: tagged_slm: 0 1 2 3

//--- negative_base slm_size=128
mov (16|M0) r6.0<1>:d -4:w
send.slm (16|M0) r10 r6 null:0 0x8000 0x02100500 {I@1,$1}
// CHECK: 'negative_base'{{.*}} lane 0: negative 32-bit base 0xfffffffc under the offset 8

//--- past_slm slm_size=1024
send.slm (16|M0) null r10 r2:1 0x400000 0x02000504 {$1}
// CHECK: 'past_slm'{{.*}} out-of-bounds store{{.*}} bytes of SLM

// Every lane adds its number to one word, and gets the sum before it.
//--- atomic_add
mov (16|M0) r6.0<1>:uq r1.0<0;1,0>:uq
send.ugm (16|M0) r10 r6 r2:1 0x0 0x0410058C {I@1,$1}
// CHECK: atomic_add: 0 0 1 3 6 a

// Only the word that holds 2 is replaced.
//--- compare_exchange
mov (16|M0) r6.0<1>:d 2:w
mov (16|M0) r7.0<1>:d 0x77:w
send.ugm (16|M0) null r4 r6:2 0x0 0x04000592 {I@1,$1}
send.ugm (16|M0) r10 r4 null:0 0x0 0x04100580 {$2}
// CHECK: compare_exchange: 0 1 77 3

//--- unaligned_atomic
add (16|M0) r6.0<1>:uq r4.0<1;1,0>:uq 2:uw
send.ugm (16|M0) r10 r6 r2:1 0x0 0x0410058C {I@1,$1}
// CHECK: 'unaligned_atomic'{{.*}} is not a multiple of 4

// A block of 4 x 4 dwords at (14, 1) of a surface 16 wide: two columns are outside.
//--- block_2d
(W) mov (1|M0) r6.0<1>:uq r1.0<0;1,0>:uq
(W) mov (4|M0) r6.2<1>:ud 63:uw
(W) mov (2|M0) r6.5<1>:ud 0:uw
(W) mov (1|M0) r6.7<1>:ud 0x303:uw
(W) send.ugm (1|M0) r10 r6 null:0 0x40E000 0x02100403 {I@1,$1}
// CHECK: block_2d: 1e 1f 0 0 2e 2f 0 0 3e 3f 0 0 4e 4f 0 0

//--- block_2d_transposed
(W) mov (1|M0) r6.0<1>:uq r1.0<0;1,0>:uq
(W) mov (4|M0) r6.2<1>:ud 63:uw
(W) mov (2|M0) r6.5<1>:ud 0:uw
(W) mov (1|M0) r6.7<1>:ud 0x303:uw
(W) send.ugm (1|M0) r10 r6 null:0 0x0 0x02108403 {I@1,$1}
// CHECK: block_2d_transposed: 0 10 20 30 1 11 21 31

//--- block_2d_narrow_surface
(W) mov (1|M0) r6.0<1>:uq r1.0<0;1,0>:uq
(W) mov (4|M0) r6.2<1>:ud 31:uw
(W) send.ugm (1|M0) r10 r6 null:0 0x0 0x02100403 {I@1,$1}
// CHECK: 'block_2d_narrow_surface'{{.*}} illegal 2D block: the surface width

//--- wrong_length
send.ugm (16|M0) r10 r4 null:0 0x0 0x04200580 {$1}
// CHECK: 'wrong_length'{{.*}} the destination length does not fit

//--- short_address
(W) send.ugm (1|M0) r10 r4 null:0 0x0 0x02100580 {$1}
// CHECK: 'short_address'{{.*}} the address length does not fit the addresses of 16 lanes

//--- short_result
(W) send.ugm (1|M0) r10 r4 null:0 0x0 0x04100780 {$1}
// CHECK: 'short_result'{{.*}} the destination length does not fit the data of 16 lanes

//--- short_data
(W) send.ugm (8|M0) null r4 r2:1 0x0 0x04000784 {$1}
// CHECK: 'short_data'{{.*}} the length of src1 does not fit the data of 16 lanes

//--- one_lane
(W) send.ugm (1|M0) r10 r4 null:0 0x14000 0x04100580 {$1}
// CHECK: one_lane: 5 0

//--- table_index_with_exbso
(W) mov (1|M0) a0.2<1>:ud 0:uw
send.tgm (16|M0) r20 r2 null:0 a0.2 0x62101502 {ExBSO,$1}
// CHECK: 'table_index_with_exbso'{{.*}} a binding table index in a0 excludes ExBSO

//--- three_transposed_columns
(W) mov (1|M0) r6.0<1>:uq r1.0<0;1,0>:uq
(W) mov (4|M0) r6.2<1>:ud 63:uw
(W) mov (2|M0) r6.5<1>:ud 0:uw
(W) mov (1|M0) r6.7<1>:ud 0x302:uw
(W) send.ugm (1|M0) r10 r6 null:0 0x0 0x02108403 {I@1,$1}
// CHECK: 'three_transposed_columns'{{.*}} a transposed block has 1, 2, 4 or 8 columns

//--- unaligned_offset
send.ugm (16|M0) r10 r4 null:0 0x2000 0x04100580 {$1}
// CHECK: 'unaligned_offset'{{.*}} an offset is a multiple of 4

//--- unknown_operation
send.ugm (16|M0) r10 r4 null:0 0x0 0x041005BF {$1}
// CHECK: 'unknown_operation'{{.*}} unknown encoding: LSC operation 0x3f

//--- descriptor_in_a0
(W) mov (1|M0) a0.0<1>:ud 0x04100580:ud
send.ugm (16|M0) r10 r4 null:0 0x4000 a0.0 {$1}
// CHECK: descriptor_in_a0: 1 2 3 4

//--- buffer_index_with_exbso device=pvc
(W) mov (1|M0) a0.2<1>:ud 0:uw
send.ugm (16|M0) r20 r2 null:0 a0.2 0x62100500 {ExBSO,$1}
// CHECK: 'buffer_index_with_exbso'{{.*}} a binding table index in a0 excludes ExBSO
