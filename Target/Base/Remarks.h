// Remarks that read well without debug information.

#ifndef GEN_BASE_REMARKS_H
#define GEN_BASE_REMARKS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

namespace llvm::Gen {

/// One of LLVM's kinds of remark, without "<unknown>:0:0" in llc and opt.
template <typename Kind> struct Remark final : Kind {
  using Kind::Kind;

  void print(DiagnosticPrinter &Printer) const override {
    if (this->isLocationAvailable())
      Kind::print(Printer);
    else
      Printer << this->getMsg();
  }
};

} // namespace llvm::Gen

#endif
