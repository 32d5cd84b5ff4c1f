// The keys of .ze_info that Intel's driver knows, and the values that it takes
// for each. It refuses a binary with any other.

#include "MC/KernelInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
enum class Form : uint8_t { Text, Number, Triple, Choice, GRFCount };

struct KeyGroup {
  InfoKind Kind;
  /// This and Choices are lists of words.
  StringLiteral Keys;
  Form Values;
  StringLiteral Choices = "";
};
} // namespace

static constexpr StringLiteral Booleans = "true false";
static constexpr StringLiteral SamplerModes =
    "none repeat clamp_edge clamp_border mirror";
static constexpr StringLiteral Filters = "nearest linear";

static constexpr KeyGroup KeyGroups[] = {
    {InfoKind::Attributes,
     "intel_reqd_sub_group_size intel_reqd_thread_group_dispatch_size",
     Form::Number},
    {InfoKind::Attributes,
     "intel_reqd_workgroup_walk_order reqd_work_group_size "
     "work_group_size_hint",
     Form::Triple},
    {InfoKind::Attributes, "invalid_kernel vec_type_hint", Form::Text},

    {InfoKind::Environment, "simd_size", Form::Choice, "1 16 32"},
    {InfoKind::Environment, "grf_count", Form::GRFCount},
    {InfoKind::Environment, "slm_alloc_mode", Form::Choice, "0 1"},
    {InfoKind::Environment, "thread_scheduling_mode", Form::Choice,
     "age_based round_robin round_robin_stall"},
    {InfoKind::Environment,
     "actual_kernel_start_offset barrier_count eu_thread_count "
     "hw_preemption_mode indirect_stateless_count inline_data_payload_size "
     "offset_to_skip_per_thread_data_load offset_to_skip_set_ffid_gp "
     "private_size required_sub_group_size slm_size spill_size",
     Form::Number},
    {InfoKind::Environment,
     "required_work_group_size work_group_walk_order_dimensions", Form::Triple},
    {InfoKind::Environment,
     "disable_mid_thread_preemption has_4gb_buffers has_bindless_image_read "
     "has_dpas has_fence_for_image_access has_global_atomics "
     "has_indirect_calls has_lsc_stores_with_non_default_l1_cache_controls "
     "has_multi_scratch_spaces has_no_stateless_write has_printf_calls "
     "has_rtcalls has_sample has_stack_calls require_assert_buffer "
     "require_disable_eufusion require_iab require_sync_buffer "
     "subgroup_independent_forward_progress",
     Form::Choice, Booleans},

    {InfoKind::Argument, "arg_type", Form::Choice,
     "arg_bypointer arg_byvalue assert_buffer buffer_address buffer_offset "
     "buffer_size const_base enqueued_local_size global_base global_id_offset "
     "global_size group_count image_array_size image_channel_data_type "
     "image_channel_order image_depth image_height image_num_mip_levels "
     "image_num_samples image_width implicit_arg_buffer indirect_data_pointer "
     "inline_sampler local_size printf_buffer private_base_stateless "
     "rt_global_buffer sampler_address sampler_normalized sampler_snap_wa "
     "scratch_pointer sync_buffer work_dimensions"},
    {InfoKind::Argument,
     "arg_index bti_value offset sampler_index size slm_alignment "
     "source_offset",
     Form::Number},
    {InfoKind::Argument, "addrmode", Form::Choice,
     "stateless stateful bindless slm"},
    {InfoKind::Argument, "addrspace", Form::Choice,
     "global local constant image sampler"},
    {InfoKind::Argument, "access_type", Form::Choice,
     "readonly writeonly readwrite"},
    {InfoKind::Argument, "image_type", Form::Choice,
     "image_buffer image_1d image_1d_array image_2d image_2d_array "
     "image_2d_depth image_2d_array_depth image_2d_msaa image_2d_msaa_depth "
     "image_2d_array_msaa image_2d_array_msaa_depth image_2d_media "
     "image_2d_media_block image_3d image_cube image_cube_array"},
    {InfoKind::Argument, "sampler_type", Form::Text},
    {InfoKind::Argument, "sampler_desc_addrmode", Form::Choice, SamplerModes},
    {InfoKind::Argument, "sampler_desc_filtermode", Form::Choice, Filters},
    {InfoKind::Argument,
     "image_transformable is_pipe is_ptr sampler_desc_normalized", Form::Choice,
     Booleans},

    {InfoKind::ThreadArgument, "arg_type", Form::Choice,
     "local_id packed_local_ids"},
    {InfoKind::ThreadArgument, "offset size", Form::Number},
    {InfoKind::Binding, "arg_index bti_value", Form::Number},

    {InfoKind::ThreadMemory, "type", Form::Choice, "global scratch"},
    {InfoKind::ThreadMemory, "usage", Form::Choice,
     "private_space spill_fill_space single_space"},
    {InfoKind::ThreadMemory, "size", Form::Number},
    {InfoKind::ThreadMemory, "slot", Form::Choice, "0 1"},
    {InfoKind::ThreadMemory, "is_simt_thread", Form::Choice, Booleans},

    {InfoKind::Properties,
     "has_non_kernel_arg_load has_non_kernel_arg_store "
     "has_non_kernel_arg_atomic",
     Form::Number},

    {InfoKind::InlineSampler, "sampler_index", Form::Number},
    {InfoKind::InlineSampler, "addrmode", Form::Choice, SamplerModes},
    {InfoKind::InlineSampler, "filtermode", Form::Choice, Filters},
    {InfoKind::InlineSampler, "normalized", Form::Choice, Booleans},

    {InfoKind::ArgumentName, "index", Form::Number},
    {InfoKind::ArgumentName,
     "name address_qualifier access_qualifier type_name type_qualifiers",
     Form::Text}};

/// -1 stands for a value that does not apply.
static bool isNumber(StringRef Text) {
  int32_t Value;
  return !Text.getAsInteger(10, Value) && Value >= -1;
}

Error Gen::checkEntry(InfoKind Kind, const InfoRecord::Entry &E,
                      const Device &D) {
  const KeyGroup *Group = find_if(KeyGroups, [&](const KeyGroup &G) {
    return G.Kind == Kind && is_contained(split(G.Keys, " "), E.Key);
  });
  if (Group == std::end(KeyGroups))
    return createStringError(getInfoKinds()[unsigned(Kind)].YAMLKey +
                             " has no key '" + E.Key + "'");
  auto Require = [&](size_t Count, bool AreValid, const Twine &Wanted) {
    if (E.Values.size() == Count && AreValid)
      return Error(Error::success());
    return createStringError(E.Key + " must be " + Wanted + ", not '" +
                             join(E.Values, ",") + "'");
  };
  auto RequireOneOf = [&](const auto &Choices) {
    return Require(1, is_contained(Choices, E.Values.front()),
                   "one of " + join(Choices, ", "));
  };
  switch (Group->Values) {
  case Form::Text:
    return Require(1, true, "one word or string");
  case Form::Number:
    return Require(1, isNumber(E.Values.front()), "a decimal number");
  case Form::Triple:
    return Require(3, all_of(E.Values, isNumber), "three decimal numbers");
  case Form::Choice:
    return RequireOneOf(SmallVector<StringRef>(split(Group->Choices, " ")));
  case Form::GRFCount:
    return RequireOneOf(to_vector(map_range(
        D.getGRFCounts(), [](unsigned Count) { return utostr(Count); })));
  }
  llvm_unreachable("unknown form of value");
}
