// Where a kernel finds its local IDs and its arguments.

#ifndef GEN_BASE_PAYLOAD_H
#define GEN_BASE_PAYLOAD_H

#include "Base/Device.h"
#include "Base/Kernel.h"

namespace llvm::Gen {

struct PayloadArgument {
  ArgKind Kind;
  unsigned Index;
  /// In bytes, within the cross-thread data.
  unsigned Offset;
  unsigned Size;
};

/// After the prologue, r0 is the thread header, r1 and up hold one dimension of
/// the local IDs each, and the cross-thread data follows.
struct Payload {
  unsigned GRFBytes;
  SmallVector<PayloadArgument> Arguments;
  /// 0 or 3: drivers disagree on where the IDs lie if a kernel declares fewer.
  unsigned NumLocalIDs = 0;
  /// The dimensions up to the last that the kernel reads.
  unsigned NumReadLocalIDs = 0;
  /// The leading cross-thread bytes that arrive in a GRF of their own: 0 or 32.
  unsigned InlineBytes = 0;
  /// The end of the last argument, rounded up to 32.
  unsigned CrossThreadBytes = 0;
  /// The same for the last argument that the kernel reads.
  unsigned ReadBytes = 0;

  /// Lays out what the signature and the llvm.gen.* calls of \p F ask for.
  Payload(const Function &F, const Device &D);

  const PayloadArgument *find(ArgKind Kind, unsigned Index) const;

  /// Where cross-thread byte \p Offset is, in bytes from the start of r0.
  unsigned getRegisterByte(unsigned Offset) const {
    bool SkipsGap = InlineBytes && Offset >= InlineBytes;
    return (1 + NumLocalIDs) * GRFBytes + Offset +
           (SkipsGap ? GRFBytes - InlineBytes : 0);
  }
};

} // namespace llvm::Gen

#endif
