// One instruction of each form, as gen-mc prints it.
nop {I@1}
sync.nop null {$3.dst}
sync.allrd ($1,$31)
(W) sync.bar 0x0
sync.bar f0.0:ud
mov (1|M0) r1.0<1>:w -2:w
mov (1|M0) r1.1<1>:hf 0x3C00:hf {A@7}
mov (16|M16) (sat)r1.0<1>:f -1.5:f {F@2}
mov (1|M0) r1.0<1>:q 0x1122334455667788:q
mov (1|M0) r1.0<1>:df 0x3FB999999999999A:df {L@3}
mov (8|M8) r1.0<1>:w 0x76543210:v
mov (16|M0) r255.0<2>:bf r2.0<1;1,0>:f {Breakpoint}
mov (16|M0) r1.3<4>:ub r2.63<32;16,2>:b
mov (16|M0) r1.0<1>:d r[a0.2,-6]<1,0>:d
mov (16|M0) r[a0.2,7]<1>:ub r[a0.15,1001]<1;1,0>:ub
(W) mov (1|M0) f1.1<1>:uw sr0.1<0;1,0>:uw {A@1,$2.dst}
(~f3.1) and (16|M0) (ne)f3.1 null<1>:d ~r2.0<1;1,0>:d ce0.0<0;1,0>:ud {@1,$2.src}
(W&f0.0.any) add (32|M0) acc2.0<1>:f -(abs)r2.0<1;1,0>:f r4.15<0;1,0>:f {M@4}
sel (16|M0) (lt)f0.0 r1.0<1>:d r2.0<1;1,0>:d 0:w
cmp (16|M0) (un)f2.0 null<1>:f r2.0<1;1,0>:f 0x7FC00000:f
math.rsqt (16|M0) r2.0<1>:f r3.0<1;1,0>:f
math.invm (16|M0) (eo)f2.0 r64.mme1:df r100.nomme<1;1,0>:df r116.mme3<1;1,0>:df
madm (16|M0) r44.mme3:df r24.nomme:df -r48.mme2:df r40.mme1:df
mad (16|M0) r1.0<2>:hf 0x3C00:hf r2.0<4;2>:hf -r4.1<4>:hf
add3 (16|M0) r1.0<1>:d r3.0<8;4>:w (abs)r2.1<0;0>:d -3:w
bfn.0xCA (16|M0) (lt)f0.1 r1.0<1>:ud r3.0<1;0>:ud r2.0<1;0>:ud r4.0<1>:ud
dpas.8x8 (16|M0) r44:f null:f r35:hf r111.0:hf {Atomic,@2,$1}
dpas.8x2 (16|M0) r44:d r44:d r35:s4 r111.32:u4
send.ugm (16|M0) r2 r4 r6:2 a0.2 0x42100500 {I@3,$1}
send.tgm (16|M0) r2 r4 r6 a0.2 0x62100502 {$1}
send.slm (16|M0) r2 r4 null:0 0x0 a0.0 {$1}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,$4}
add (16|M0) r1.0<1>:q r3.0<1;1,0>:q r5.0<0;1,0>:q {Compacted}
shl (16|M0) r1.0<1>:d r3.0<1;1,0>:d -2048:w {Compacted,I@1}
mad (16|M0) r1.0<1>:f r3.0<1;0>:f r2.0<1;0>:f r4.0<1>:f {Compacted}
dpas.8x8 (16|M0) r44:f r44:f r69:hf r87.0:hf {Compacted,$6}
L544:
(~f0.0) goto (32|M0) L576 L608
(f0.0) goto.b (32|M0) L576 L544
L576:
join (32|M0) L608
(W&f1.1) jmpi L544
L608:
call (16|M0) r3.0 L576
ret (16|M0) r3.2
(W) jmpi r1.2
