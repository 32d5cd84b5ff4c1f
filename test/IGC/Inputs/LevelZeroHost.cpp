// usage: HOST OUTPUT OPTIONS MODULE...
// Links the SPIR-V modules, with 7 for the first's constant 1 if it has one,
// launches the kernel k on one buffer, and saves the binary.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <level_zero/ze_api.h>
#include <sstream>
#include <vector>

#define CHECK(CALL)                                                            \
  if (ze_result_t Error = CALL) {                                              \
    std::printf("%s gives 0x%x\n", #CALL, Error);                              \
    return 1;                                                                  \
  }

static int run(int Count, char **Arguments) {
  uint32_t One = 1;
  ze_driver_handle_t Driver;
  ze_device_handle_t Device;
  ze_context_handle_t Context;
  ze_context_desc_t ContextInfo = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  CHECK(zeInit(0));
  CHECK(zeDriverGet(&One, &Driver));
  CHECK(zeDeviceGet(Driver, &One, &Device));
  CHECK(zeContextCreate(Driver, &ContextInfo, &Context));

  std::vector<std::string> Files;
  for (int I = 3; I != Count; ++I) {
    std::stringstream Bytes;
    Bytes << std::ifstream(Arguments[I]).rdbuf();
    Files.push_back(Bytes.str());
  }
  std::vector<size_t> Sizes;
  std::vector<const uint8_t *> Inputs;
  for (const std::string &File : Files) {
    Sizes.push_back(File.size());
    Inputs.push_back(reinterpret_cast<const uint8_t *>(File.data()));
  }
  std::vector<const char *> Options(Files.size(), Arguments[2]);
  ze_module_program_exp_desc_t Program = {
      ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC,
      nullptr,
      uint32_t(Files.size()),
      Sizes.data(),
      Inputs.data(),
      Options.data()};
  const uint32_t Seven = 7;
  const void *Value = &Seven;
  ze_module_constants_t Constants = {1, &One, &Value};
  bool Links = Files.size() > 1;
  ze_module_desc_t ModuleInfo = {ZE_STRUCTURE_TYPE_MODULE_DESC,
                                 Links ? &Program : nullptr,
                                 ZE_MODULE_FORMAT_IL_SPIRV,
                                 Sizes[0],
                                 Inputs[0],
                                 Options[0],
                                 Links ? nullptr : &Constants};
  ze_module_handle_t Module;
  CHECK(zeModuleCreate(Context, Device, &ModuleInfo, &Module, nullptr));

  ze_kernel_desc_t KernelInfo = {ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0,
                                 "k"};
  ze_host_mem_alloc_desc_t MemoryInfo = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  ze_kernel_handle_t Kernel;
  void *Memory;
  CHECK(zeKernelCreate(Module, &KernelInfo, &Kernel));
  CHECK(zeMemAllocHost(Context, &MemoryInfo, 4096, 64, &Memory));
  CHECK(zeKernelSetArgumentValue(Kernel, 0, sizeof(Memory), &Memory));
  CHECK(zeKernelSetGroupSize(Kernel, 32, 1, 1));

  ze_command_list_desc_t ListInfo = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC};
  ze_command_queue_desc_t QueueInfo = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  QueueInfo.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  ze_group_count_t Groups = {2, 1, 1};
  ze_command_list_handle_t List;
  ze_command_queue_handle_t Queue;
  CHECK(zeCommandListCreate(Context, Device, &ListInfo, &List));
  CHECK(zeCommandListAppendLaunchKernel(List, Kernel, &Groups, nullptr, 0,
                                        nullptr));
  CHECK(zeCommandListClose(List));
  CHECK(zeCommandQueueCreate(Context, Device, &QueueInfo, &Queue));
  CHECK(zeCommandQueueExecuteCommandLists(Queue, 1, &List, nullptr));

  size_t Size = 0;
  CHECK(zeModuleGetNativeBinary(Module, &Size, nullptr));
  std::string Binary(Size, '\0');
  CHECK(zeModuleGetNativeBinary(Module, &Size,
                                reinterpret_cast<uint8_t *>(Binary.data())));
  std::ofstream(Arguments[1]) << Binary;
  std::puts("launched");
  return 0;
}

int main(int Count, char **Arguments) {
  int Status = run(Count, Arguments);
  std::fflush(stdout);
  // The driver would wait for work that never runs.
  std::_Exit(Status);
}
