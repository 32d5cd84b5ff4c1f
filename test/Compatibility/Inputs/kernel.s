//.device bmg

//.kernel k
//.attributes intel_reqd_workgroup_walk_order=0,1,2
//.env simd_size=32 grf_count=128 eu_thread_count=8 disable_mid_thread_preemption=true inline_data_payload_size=32 offset_to_skip_per_thread_data_load=64 barrier_count=1
//.arg arg_type=arg_bypointer offset=0 size=8 arg_index=0 addrmode=stateless addrspace=global access_type=readwrite
//.arg arg_type=arg_bypointer offset=8 size=4 arg_index=1 addrmode=slm addrspace=local access_type=readwrite slm_alignment=16
//.arg arg_type=arg_byvalue offset=12 size=4 arg_index=2
//.thread_arg arg_type=local_id offset=0 size=64
//.arg_info index=0 name=out address_qualifier=__global access_qualifier=NONE type_name="int*;8" type_qualifiers=NONE
//.arg_info index=1 name=shared address_qualifier=__local access_qualifier=NONE type_name="int*;8" type_qualifiers=NONE
//.arg_info index=2 name=bias address_qualifier=__private access_qualifier=NONE type_name="int;4" type_qualifiers=NONE
(W)       and (1|M0)                r125.0<1>:d   r0.0<0;1,0>:d     -64:w             {Compacted}
(W)       mul (1|M0)                r125.1<1>:ud  r0.8<0;1,0>:ub    0x40:uw
(W)       mov (8|M0)                r2.0<1>:ud    r1.0<1;1,0>:ud                      {Compacted}
(W)       add3 (1|M0)               r125.0<1>:ud  r125.0<0;0>:ud    r125.1<0;0>:ud    0x0:uw {I@2}
(W)       send.ugm (1|M0)           r1 r125 null:0 0xFF000000       0x6219D500        {I@1,$0} // load.ugm.d32x16t.a32.ca.cc r1:1 bti[255][r125:1]
          and (32|M0)               r4.0<1>:ud    r1.0<1;1,0>:uw    0x3:ud            {$0.dst}
(W)       mov (1|M0)                r2.4<1>:ud    0x0:ud //.low primes
(W)       mov (1|M0)                r2.5<1>:ud    0x0:ud //.high primes
          shl (16|M0)               r8.0<2>:d     r4.0<1;1,0>:d     0x2:ud            {I@3}
          shl (16|M16)              r10.0<2>:d    r5.0<1;1,0>:d     0x2:ud
          add (16|M0)               r12.0<1>:q    r8.0<2;1,0>:ud    r2.2<0;1,0>:q     {I@2}
          add (16|M16)              r14.0<1>:q    r10.0<2;1,0>:ud   r2.2<0;1,0>:q     {I@2}
          send.ugm (32|M0)          r16 r12 null:0 0x0              0x08200580        {I@1,$1} // load.ugm.d32.a64 r16:2 flat[r12:4]
          shl (32|M0)               r18.0<1>:d    r1.0<1;1,0>:uw    0x2:ud
          mov (32|M0)               r20.0<1>:d    r1.0<1;1,0>:uw
(W)       mov (1|M0)                r22.2<1>:ud   0x100:ud                            {Compacted}
(W)       mov (2|M0)                r22.10<1>:ub  r0.11<0;1,0>:ub
(W)       mov (16|M0)               r112.0<1>:ud  r0.0<1;1,0>:ud                      {Compacted}
          add (32|M0)               r24.0<1>:d    r2.2<0;1,0>:d     r18.0<1;1,0>:d    {Compacted,I@5}
          add (32|M0)               r26.0<1>:d    -r20.0<1;1,0>:d   23:d              {I@5}
          mov (16|M0)               r28.0<2>:ud   r18.0<1;1,0>:ud                     {Compacted}
          mov (16|M16)              r30.0<2>:ud   r19.0<1;1,0>:ud                     {Compacted}
          mad (32|M0)               r32.0<1>:d    r2.2<0;0>:d       r26.0<1;0>:d      0x4:uw {I@3}
          add (16|M0)               r36.0<1>:q    r28.0<2;1,0>:ud   r2.0<0;1,0>:q     {I@3}
          add (16|M16)              r38.0<1>:q    r30.0<2;1,0>:ud   r2.0<0;1,0>:q     {I@3}
          send.slm (32|M0)          null r24 r16:2 0x0              0x04000504        {$1} // store.slm.d32.a32 flat[r24:2] r16:2
(W)       send.slm (1|M0)           r40 r0 null:0 0x0               0x0210001F        {$2} // fence.slm.none.group
(W)       send.gtwy (1|M0)          null r22 null:0 0x0             0x02000004        {$2} // signal barrier
(W)       sync.bar                  0x0
          send.slm (32|M0)          r42 r32 null:0 0x0              0x04200500        {I@3,$3} // load.slm.d32.a32 r42:2 flat[r32:2]
          add (32|M0)               r44.0<1>:d    r42.0<1;1,0>:d    r2.3<0;1,0>:d     {Compacted,$3.dst}
          send.ugm (32|M0)          null r36 r44:2 0x0              0x08000584        {I@1,$4} // store.ugm.d32.a64 flat[r36:4] r44:2
(W)       send.gtwy (1|M0)          null r112 null:0 0x0            0x02000010        {EOT,$5} // end of thread

//.const primes align=4
//.long 2                               // 0x2
//.long 3                               // 0x3
//.long 5                               // 0x5
//.long 7                               // 0x7
