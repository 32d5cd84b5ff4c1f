// The image functions.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Images.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *lowerImage(BuiltinCall &C, ImageOp Op) {
  if (!ImageType::get(C[0]->getType()))
    return nullptr;
  CallInst *Call = createImageOp(C, Op, C.getResultType(), C.Args, C.Sig.Name);
  // This keeps the optimiser from merging calls, which would make it a choice
  // at run time which image and sampler they take.
  if (Call && C.Call.isConvergent())
    Call->getCalledFunction()->setConvergent();
  return Call;
}

#define GEN_IMAGE(NAME, ARGUMENTS, OP)                                         \
  GEN_BUILTIN(NAME, ARGUMENTS, lowerImage(C, ImageOp::OP))

ArrayRef<Builtin> Gen::getImageBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_IMAGE("read_image*", "..?vvv", Read),
      GEN_IMAGE("write_image*", ".vv?v", Write),
      GEN_IMAGE("intel_sub_group_block_read*", ".v", BlockRead),
      GEN_IMAGE("intel_sub_group_block_write*", ".vv", BlockWrite),
      GEN_IMAGE("get_image_width", ".", Width),
      GEN_IMAGE("get_image_height", ".", Height),
      GEN_IMAGE("get_image_depth", ".", Depth),
      GEN_IMAGE("get_image_array_size", ".", ArraySize),
      GEN_IMAGE("get_image_channel_order", ".", ChannelOrder),
      GEN_IMAGE("get_image_channel_data_type", ".", ChannelType),
      GEN_IMAGE("get_image_num_mip_levels", ".", MipLevels),
      GEN_IMAGE("get_image_dim", ".", Dimensions),
      GEN_IMAGE("gen_get_image_size", ".s", LevelSize),
  };
  return Table;
}
