// RUN: %exec %s --flags=-enable-16bit-types %all-forms

Buffer<float4> Colors : register(t0);
Buffer<int16_t2> Shorts : register(t1);
RWBuffer<float4> Partial : register(u2);
RWBuffer<half> Halves : register(u3);
RWBuffer<double> Doubles : register(u4);

[numthreads(4, 1, 1)]
void main(uint I : SV_GroupIndex) {
  uint Count;
  Shorts.GetDimensions(Count);
  Partial[I][I] = Colors[I].y;
  Halves[I] = Shorts[I].y + (int)Count;
  Doubles[I] = Doubles[I] * 3;
}

/* HOST
def typed(order, kind, texels):
    memory = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=texels)
    format = cl.ImageFormat(getattr(cl.channel_order, order), getattr(cl.channel_type, kind))
    return cl.Image(context, 0, format, (len(texels),), buffer=memory), memory, texels
buffers = [
    typed("RGBA", "UNORM_INT8", u8([[9, 255, 9, 9], [9, 0, 9, 9]] * 2)),
    typed("RG", "SIGNED_INT16", i16([[1, -10], [2, -20], [3, 30], [4, 40], [5, 50]])),
    typed("RGBA", "FLOAT", np.full((4, 4), 7, f32)),
    typed("R", "HALF_FLOAT", np.zeros(4, f16)),
    typed("RG", "UNSIGNED_INT32", f64([0.1, -2, 1e300, 4])),
]
run("main", 4, 4, *(view for view, _, _ in buffers))
for _, memory, texels in buffers:
    cl.enqueue_copy(queue, texels, memory)
expect(buffers[2][2], 7 + np.diag([-6, -7, -6, -7]))
expect(buffers[3][2], [-5, -15, 35, 45])
expect(buffers[4][2], f64([0.1, -2, 1e300, 4]) * 3)
*/
