// Chooses the source of a launch's local IDs, and lays them out in memory.

#include "LocalIDs.h"
#include "sim/Device.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace gensim;

constexpr uint32_t TileWidth = 4;

static bool isPowerOf2(uint32_t Value) { return !(Value & (Value - 1)); }

std::optional<WalkOrder> gensim::findHardwareWalk(const KernelInfo &Kernel,
                                                  Size3 Group) {
  const char *Choice = std::getenv("GEN_SIM_LOCAL_IDS");
  if (Choice && std::string_view(Choice) == "memory")
    return std::nullopt;
  unsigned IDs = Kernel.LocalIDCount;
  for (unsigned Axis = IDs; Axis != 3; ++Axis)
    if (Group[Axis] > 1)
      return std::nullopt;
  if (IDs == 1 && !isPowerOf2(Group[0]))
    return std::nullopt;

  const Size3 &Wanted = Kernel.WalkOrder;
  constexpr WalkOrder Orders[] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                  {2, 0, 1}, {1, 2, 0}, {2, 1, 0}};
  for (const WalkOrder &Order : Orders) {
    auto Position = [&](uint32_t Axis) {
      return std::find(Order.begin(), Order.end(), Axis);
    };
    if (Kernel.RequiresWalkOrder && IDs != 1 &&
        (IDs == 3 ? Order[0] != Wanted[0] || Order[1] != Wanted[1]
                  : Position(Wanted[0]) > Position(Wanted[1])))
      continue;
    if (isPowerOf2(Group[Order[0]]) && isPowerOf2(Group[Order[1]]))
      return Order;
  }
  return std::nullopt;
}

static bool getsTiles(const KernelInfo &Kernel, Size3 Group) {
  auto Takes = [&](ParameterInfo::Kind Kind) {
    return std::any_of(Kernel.Parameters.begin(), Kernel.Parameters.end(),
                       [&](const ParameterInfo &P) { return P.Is == Kind; });
  };
  return Takes(ParameterInfo::Kind::Image) &&
         !Takes(ParameterInfo::Kind::Buffer) && Group[0] % TileWidth == 0 &&
         Group[1] % 4 == 0 && Group[2] == 1;
}

/// The IDs of a group, tile by tile and in each tile row by row.
static std::vector<Size3> listItems(Size3 Group, uint32_t Width,
                                    uint32_t Height) {
  std::vector<Size3> Items;
  for (uint32_t Z = 0; Z != Group[2]; ++Z)
    for (uint32_t Top = 0; Top < Group[1]; Top += Height)
      for (uint32_t Left = 0; Left != Group[0]; Left += Width)
        for (uint32_t Y = Top; Y != std::min(Top + Height, Group[1]); ++Y)
          for (uint32_t X = Left; X != Left + Width; ++X)
            Items.push_back({X, Y, Z});
  return Items;
}

std::optional<std::vector<uint8_t>>
gensim::writeLocalIDs(const KernelInfo &Kernel, Size3 Group) {
  uint32_t Lanes = Kernel.SIMDWidth;
  // With tiles, the driver heeds neither the declared IDs nor the size of a
  // GRF.
  bool IsTiled = getsTiles(Kernel, Group);
  size_t Rows = IsTiled ? 3 : Kernel.LocalIDCount;
  size_t RowBytes = IsTiled ? Lanes * sizeof(uint16_t) : GRFBytes;
  size_t DeclaredBytes = size_t(Kernel.LocalIDCount) * GRFBytes;
  if (Rows * RowBytes > DeclaredBytes)
    return std::nullopt;

  std::vector<Size3> Items =
      IsTiled ? listItems(Group, TileWidth, Lanes / TileWidth)
              : listItems(Group, Group[0], Group[1]);
  size_t Threads = (Items.size() + Lanes - 1) / Lanes;
  std::vector<uint8_t> Bytes(Threads * DeclaredBytes);
  for (size_t I = 0; I != Threads * Lanes; ++I)
    for (size_t Axis = 0; Axis != Rows; ++Axis) {
      uint16_t ID = Items[I % Items.size()][Axis];
      std::memcpy(
          &Bytes[(I / Lanes * Rows + Axis) * RowBytes + I % Lanes * sizeof(ID)],
          &ID, sizeof(ID));
    }
  return Bytes;
}
