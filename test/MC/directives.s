// RUN: gen-mc %s -o %t.zebin
// RUN: llvm-objcopy --dump-section .ze_info=- %t.zebin /dev/null | FileCheck %s
// RUN: gen-mc -disassemble %t.zebin | tee %t.s | FileCheck %s --check-prefix=BACK
// RUN: gen-mc %t.s -o - | gen-mc -disassemble | diff - %t.s
// RUN: %exec %s -d pvc --binary %t.zebin

// HOST: out = garbage(i32, 1)
// HOST: run('null', 1, 1, out, i32(5))
// HOST: expect(out, np.array([5 + 30], i32))

//.device pvc
//.kernel null
//.env inline_data_payload_size=32
//.buffer 0
//.value 8
//.arg_info index=0 name=yes type_name="int*;8"
//.arg_info index=1 name=n type_name="int;4"
//.file "a b.cl"
//.loc 3 7
(W) mov (1) r2.0:ud 0:ud //.low table+8
(W) mov (1) r2.1:ud 0:ud //.high table+8
(W) send.ugm (1) r3 r2 null 0x0 0x02108580 {A@1,$0}
//.loc 4
(W) add (1) r4.0:d r3.0:d r1.2:d {$0.dst}
(W) send.ugm (1) null r1 r4:1 0x0 0x02008584 {A@1,$1}
(W) mov (16) r127:ud r0:ud
(W) send.gtwy (1) null r127 null 0x0 0x02000010 {EOT,A@1,$2}
nop

//.kernel "a: b"
//.thread_arg arg_type=local_id offset=0 size=64
(W) mov (1) r2:ud 0:ud
//.second_entry
(W) mov (1) r3:ud 0:ud

//.const table align=8
//.long 10, 20, 0x1E

// CHECK:      - name: null
// CHECK-NEXT:   execution_env:
// CHECK-NEXT:     simd_size: 16
// CHECK:        - arg_type: arg_byvalue
// CHECK-NEXT:     offset: 8
// CHECK-NEXT:     size: 4
// CHECK-NEXT:     arg_index: 1
// CHECK:      - name: 'a: b'
// CHECK:          offset_to_skip_per_thread_data_load: 64
// CHECK:      kernels_misc_info:
// CHECK:          name: yes
// CHECK-NEXT:     type_name: 'int*;8'

// BACK: //.file "a b.cl"
// BACK-NEXT: //.loc 3 7
// BACK-NEXT: //.low table+8
// BACK: //.loc 4 0
// BACK-NEXT: add
// BACK: //.kernel "a: b"
// BACK-COUNT-3: nop
// BACK-NEXT: mov (1|M0) r3.0
