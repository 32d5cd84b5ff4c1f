// DEFINE: %{fail} = rm -f %t.zebin && not gen-dxc -Fo %t.zebin %s 2>%t.log
// DEFINE: %{check} = not ls %t.zebin && FileCheck %s --input-file=%t.log --check-prefix

// RUN: %{fail} -T ps_6_5 -DPIXEL && %{check}=PIXEL
// PIXEL: error: {{.*}}this is a pixel shader; only compute shaders are supported
// RUN: %{fail} -T lib_6_5 -DLIBRARY && %{check}=LIBRARY
// LIBRARY: error: the shader has no entry point
// RUN: %{fail} -T cs_6_6 -DATTRIBUTE='[WaveSize(64)]' && %{check}=WAVE
// WAVE: error: {{.*}}WaveSize must allow waves of 16 or 32 lanes
// RUN: %{fail} -T cs_6_5 -Od -DBODY='Open[0][0] = again(I)' && %{check}=RECURSION
// RECURSION: error: {{.*}}'again(unsigned int)' is recursive
// RUN: %{fail} -T cs_6_5 -DBODY='Open[16][0] = 1' && %{check}=UNBOUNDED
// UNBOUNDED: error: {{.*}}index 16 is past the 16 elements of 'Open'; raise -gen-unbounded-array-size
// RUN: %{fail} -T cs_6_5 -DBODY='Open[0][0] = Clash[0]' && %{check}=OVERLAP
// OVERLAP: error: {{.*}}the registers of 'Clash' overlap those of 'Open'
// RUN: %{fail} -T cs_6_5 -DBODY='Open[0][0] = Homeless[0]' && %{check}=FULL
// FULL: error: {{.*}}space 0 has no register left for 'Homeless'
// RUN: %{fail} -T cs_6_5 -Od -DBODY='RWBuffer<uint> None; None[0] = 1' && %{check}=UNBOUND
// UNBOUND: error: {{.*}}a resource is used that was never bound
// RUN: %{fail} -T cs_6_5 -DBODY='InterlockedAdd(Wide[0], 1)' && %{check}=ATOMIC
// ATOMIC: error: {{.*}}an atomic operation on a typed buffer or a texture needs elements that are one 32-bit integer
// RUN: %{fail} -T cs_6_5 -mcpu=dg2 && %{check}=DEVICE
// DEVICE: unknown device 'dg2'; the devices are bmg, lnl, ptl, pvc

RWStructuredBuffer<uint> Open[] : register(u0);
RWBuffer<uint> Clash : register(u40);
RWBuffer<uint> Homeless;
RWBuffer<uint64_t> Wide : register(u0, space1);

#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif
#ifndef BODY
#define BODY
#endif

#ifdef PIXEL
float4 main() : SV_Target { return 1; }
#elif !defined(LIBRARY)
uint again(uint I) { return I ? again(I - 1) * again(I / 2) : 2; }
ATTRIBUTE [numthreads(4, 1, 1)]
void main(uint I : SV_GroupIndex) { BODY; }
#endif
