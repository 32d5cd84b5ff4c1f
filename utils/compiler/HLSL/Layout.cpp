// DXC's rules for the layout of buffers. Those of Direct3D follow its
// AlignBaseOffset, AlignCBufferOffset and DataLayout, and those of Vulkan its
// AlignmentSizeCalculator and RawBufferHandler.

#include "Layout.h"
#include "Modifiers.h"
#include "Repair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/Sequence.h"
#include <deque>
#include <map>

using namespace clang;
using namespace llvm::Gen;
using llvm::Align;

static constexpr uint64_t MaxCBufferBytes = 65536;
static constexpr Align Row = Align::Constant<16>();

namespace {
enum class Packing {
  /// Direct3D's cbuffers, which are made of 16-byte rows.
  Rows,
  /// All is aligned as its scalars are.
  Scalar,
  Std140,
  Std430,
  /// Vulkan's Load<T>: members lie as in a structured buffer, elements without
  /// gaps, and matrices by columns.
  VulkanBytes
};

struct KnownLayouts {
  std::deque<Layout> Storage;
  std::map<std::tuple<const Type *, Packing, bool>, const Layout *> ByType;
};

class LayoutBuilder {
public:
  LayoutBuilder(Shader &S, Packing Rule)
      : S(S), Rule(Rule), Known(S.get<KnownLayouts>()) {}

  const Layout &get(QualType T, bool IsRowMajor);
  const Layout &get(const DeclaratorDecl &D) {
    return get(D.getType(), isRowMajor(S, D.getTypeSourceInfo()->getTypeLoc(),
                                       D.getLocation()));
  }
  /// The first offset from \p End on at which \p Size bytes of \p L may lie.
  uint64_t place(uint64_t End, const Layout &L, uint64_t Size) const;

private:
  bool hasRows() const {
    return Rule == Packing::Rows || Rule == Packing::Std140;
  }
  bool isStandard() const {
    return Rule == Packing::Std140 || Rule == Packing::Std430;
  }
  Layout getVector(const Layout &Scalar, uint64_t Count) const;
  Layout getArray(const Layout &Element, uint64_t Count) const;
  Layout getMatrix(const ConstantMatrixType &T, bool IsRowMajor);
  Layout getStruct(const CXXRecordDecl &Record);
  uint64_t placeField(uint64_t End, const FieldDecl &Field, const Layout &L);

  Shader &S;
  Packing Rule;
  KnownLayouts &Known;
};
} // namespace

/// The command line defines a macro for each of its -fvk-use-*-layout.
static bool usesVulkanLayout(Shader &S, StringRef Name) {
  return S.AST.Idents.get(("__GEN_VK_USE_" + Name + "_LAYOUT").str())
      .hasMacroDefinition();
}

static Packing choosePacking(Shader &S, BufferKind Kind) {
  bool IsConstant = Kind == BufferKind::Constant;
  if (S.isVulkan() && Kind == BufferKind::ByteAddress)
    return Packing::VulkanBytes;
  if (!S.isVulkan() || usesVulkanLayout(S, "DX"))
    return IsConstant ? Packing::Rows : Packing::Scalar;
  if (usesVulkanLayout(S, "SCALAR"))
    return Packing::Scalar;
  return IsConstant ? Packing::Std140 : Packing::Std430;
}

static Layout repeat(const Layout &Element, uint64_t Count, uint64_t Stride) {
  Layout L;
  L.Element = &Element;
  L.Count = Count;
  L.Stride = Stride;
  L.Size = Count * Stride;
  L.ClangSize = Count * Element.ClangSize;
  L.Alignment = Element.Alignment;
  if (Count == 1)
    L.DenseSize = Element.DenseSize;
  else if (Stride == Element.DenseSize && Stride == Element.ClangSize)
    L.DenseSize = L.Size;
  return L;
}

Layout LayoutBuilder::getVector(const Layout &Scalar, uint64_t Count) const {
  Layout L = repeat(Scalar, Count, Scalar.Size);
  L.IsVector = true;
  if (isStandard())
    L.Alignment = Align(llvm::PowerOf2Ceil(L.Size));
  return L;
}

Layout LayoutBuilder::getArray(const Layout &Element, uint64_t Count) const {
  Align Alignment = std::max(Element.Alignment, hasRows() ? Row : Align());
  Layout L = repeat(Element, Count, alignTo(Element.Size, Alignment));
  L.Alignment = Alignment;
  if (Rule == Packing::Rows && Count)
    L.Size -= L.Stride - Element.Size;
  return L;
}

Layout LayoutBuilder::getMatrix(const ConstantMatrixType &T, bool IsRowMajor) {
  const Layout &Scalar = get(T.getElementType(), /*IsRowMajor=*/false);
  uint64_t Rows = T.getNumRows(), Columns = T.getNumColumns();
  // Vulkan has a vector for a matrix of one row or one column.
  if (isStandard() && std::min(Rows, Columns) == 1)
    IsRowMajor = Rows == 1;
  uint64_t Lines = IsRowMajor ? Rows : Columns;
  uint64_t Length = IsRowMajor ? Columns : Rows;
  Layout Line = getVector(Scalar, Length);
  Layout Whole = Lines == 1 ? Line : getArray(Line, Lines);

  const Layout &Column = Known.Storage.emplace_back(
      repeat(Scalar, Rows, IsRowMajor ? Whole.Stride : Scalar.Size));
  Layout L = repeat(Column, Columns, IsRowMajor ? Scalar.Size : Whole.Stride);
  L.IsMatrix = true;
  L.IsVector = Whole.IsVector;
  L.Alignment = Whole.Alignment;
  L.Size = Whole.Size;
  // DXC sets four bytes aside for each 16-bit scalar of the last line.
  if (Rule == Packing::Rows && Scalar.Size == 2 && !S.isVulkan())
    L.Size += Line.Size;
  return L;
}

uint64_t LayoutBuilder::place(uint64_t End, const Layout &L,
                              uint64_t Size) const {
  Align Alignment = L.Alignment;
  if (isStandard() && L.IsVector && !usesVulkanLayout(S, "GL")) {
    const Layout &Scalar = L.IsMatrix ? *L.Element->Element : *L.Element;
    Alignment = Scalar.Size <= 4 ? Scalar.Alignment : Alignment;
  }
  uint64_t Offset = alignTo(End, Alignment);
  bool Straddles = Offset % Row.value() + Size > Row.value();
  return Straddles && L.IsVector && (hasRows() || isStandard())
             ? alignTo(Offset, Row)
             : Offset;
}

uint64_t LayoutBuilder::placeField(uint64_t End, const FieldDecl &Field,
                                   const Layout &L) {
  const auto *Matrix = Field.getType()->getAs<ConstantMatrixType>();
  if (!Matrix || Rule != Packing::Rows || S.isVulkan())
    return place(End, L, L.Size);
  // Here DXC counts the lines in the default order, and measures the scalars.
  const Layout &Plain =
      get(Field.getType(), S.get<Modifiers>().IsRowMajorByDefault);
  return place(alignTo(End, Plain.Alignment), L, L.ClangSize);
}

Layout LayoutBuilder::getStruct(const CXXRecordDecl &Record) {
  if (Record.isUnion())
    S.refuse(Record.getLocation(), "a union in a buffer");
  LayoutBuilder Outer(S, Rule == Packing::VulkanBytes
                             ? choosePacking(S, BufferKind::Structured)
                             : Rule);
  const ASTRecordLayout &Clang = S.AST.getASTRecordLayout(&Record);
  Layout L;
  L.Alignment = hasRows() ? Row : Align();
  bool IsDense = true;
  auto Add = [&](const Layout &Room, Layout::Member M) {
    L.Size = M.Offset + Room.Size;
    L.Alignment = std::max(L.Alignment, Room.Alignment);
    if (!M.Type->Size)
      return;
    IsDense &= M.Type->DenseSize && M.Offset == L.DenseSize &&
               M.ClangOffset == L.DenseSize;
    L.DenseSize += M.Type->DenseSize;
    L.Members.push_back(M);
  };

  for (const CXXBaseSpecifier &Base : Record.bases()) {
    const Layout &Room = Outer.get(Base.getType(), /*IsRowMajor=*/false);
    uint64_t ClangOffset =
        Clang.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
            .getQuantity();
    Add(Room, {&get(Base.getType(), /*IsRowMajor=*/false),
               Outer.place(L.Size, Room, Room.Size), ClangOffset});
  }
  for (const FieldDecl *Field : Record.fields()) {
    const Layout &Room = Outer.get(*Field);
    uint64_t ClangOffset = Clang.getFieldOffset(Field->getFieldIndex()) / 8;
    if (Field->isBitField()) {
      // The member is the integer that this shares with its neighbours.
      ClangOffset = llvm::alignDown(ClangOffset, Room.Size);
      if (Field->isZeroLengthBitField() ||
          (!L.Members.empty() && L.Members.back().ClangOffset == ClangOffset))
        continue;
    }
    Add(Room, {Rule == Packing::VulkanBytes
                   ? &get(Field->getType(), /*IsRowMajor=*/false)
                   : &Room,
               Outer.placeField(L.Size, *Field, Room), ClangOffset});
  }

  if (!IsDense)
    L.DenseSize = 0;
  if (Rule != Packing::Rows)
    L.Size = L.getPaddedSize();
  return L;
}

const Layout &LayoutBuilder::get(QualType T, bool IsRowMajor) {
  T = S.AST.getCanonicalType(T);
  const Layout *&Slot = Known.ByType[{T.getTypePtr(), Rule, IsRowMajor}];
  if (Slot)
    return *Slot;
  Layout L;
  if (const auto *Array = S.AST.getAsConstantArrayType(T)) {
    L = getArray(get(Array->getElementType(), IsRowMajor),
                 Array->getZExtSize());
  } else if (const auto *Vector = T->getAs<VectorType>()) {
    L = getVector(get(Vector->getElementType(), /*IsRowMajor=*/false),
                  Vector->getNumElements());
  } else if (const auto *Matrix = T->getAs<ConstantMatrixType>()) {
    L = getMatrix(*Matrix, IsRowMajor);
  } else if (T->isScalarType()) {
    L.Size = L.DenseSize = S.AST.getTypeSizeInChars(T).getQuantity();
    L.Alignment = Align(L.Size);
  } else if (T->isRecordType() && !T->isHLSLResourceRecord()) {
    L = getStruct(*T->getAsCXXRecordDecl());
  }
  L.ClangSize = S.AST.getTypeSizeInChars(T).getQuantity();
  Slot = &Known.Storage.emplace_back(std::move(L));
  return *Slot;
}

const Layout &llvm::Gen::getLayout(Shader &S, QualType T, BufferKind Kind) {
  bool IsRowMajor = S.get<Modifiers>().IsRowMajorByDefault &&
                    !(S.isVulkan() && Kind == BufferKind::ByteAddress);
  return LayoutBuilder(S, choosePacking(S, Kind)).get(T, IsRowMajor);
}

uint64_t llvm::Gen::getSizeOf(Shader &S, QualType T) {
  return LayoutBuilder(S, Packing::Scalar).get(T, /*IsRowMajor=*/false).Size;
}

Align llvm::Gen::getScalarAlignment(Shader &S, QualType T) {
  T = S.AST.getBaseElementType(T);
  if (const auto *Vector = T->getAs<VectorType>())
    T = Vector->getElementType();
  return S.AST.getTypeAlignInChars(T).getAsAlign();
}

/// Whether \p T is made of min16float or its like, which only its name tells.
static bool isMinimumPrecision(QualType T) {
  for (const auto *Name = T->getAs<TypedefType>(); Name;
       Name = Name->desugar()->getAs<TypedefType>())
    if (Name->getDecl()->getName().starts_with("min1") &&
        Name->getDecl()->getDeclContext()->isNamespace())
      return true;
  if (const auto *Vector = T->getAs<VectorType>())
    return isMinimumPrecision(Vector->getElementType());
  const auto *Matrix = T->getAs<MatrixType>();
  return Matrix && isMinimumPrecision(Matrix->getElementType());
}

static void checkOverlaps(Shader &S, ArrayRef<VarDecl *> Vars,
                          ArrayRef<Layout::Member> Members) {
  auto Order = to_vector(make_filter_range(
      llvm::seq(Vars.size()), [&](size_t I) { return Members[I].Type->Size; }));
  sort(Order, [&](size_t A, size_t B) {
    return std::pair(Members[A].Offset, A) < std::pair(Members[B].Offset, B);
  });
  for (auto [A, B] : zip(Order, drop_begin(Order, !Order.empty())))
    if (Members[A].Offset + Members[A].Type->Size > Members[B].Offset)
      S.reject(Vars[B]->getLocation(), "'" + Vars[B]->getName() +
                                           "' overlaps '" + Vars[A]->getName() +
                                           "'");
}

SmallVector<Layout::Member> llvm::Gen::layOutConstants(Shader &S,
                                                       ArrayRef<VarDecl *> Vars,
                                                       bool IsGlobals) {
  LayoutBuilder Builder(S, choosePacking(S, BufferKind::Constant));
  const Modifiers &Words = S.get<Modifiers>();
  const auto &Given = IsGlobals ? Words.Registers : Words.PackOffsets;

  // The others follow all that have an offset, but in Vulkan's cbuffers.
  uint64_t End = 0;
  for (const VarDecl *Var : Vars)
    if (Given.contains(Var->getLocation()) && (IsGlobals || !S.isVulkan()))
      End =
          std::max(End, Given.at(Var->getLocation()) + Builder.get(*Var).Size);

  SmallVector<Layout::Member> Members;
  bool HasMinimum = !S.isVulkan() && !S.AST.getLangOpts().NativeHalfType;
  bool RowIsMinimum = false;
  for (const VarDecl *Var : Vars) {
    const Layout &L = Builder.get(*Var);
    QualType T = Var->getType();
    uint64_t Offset = Given.lookup(Var->getLocation());
    if (Given.contains(Var->getLocation())) {
      if (Offset >= MaxCBufferBytes ||
          Builder.place(Offset, L, L.Size) != Offset)
        S.reject(Var->getLocation(), "'" + Var->getName() +
                                         "' cannot start at byte " +
                                         Twine(Offset) + " of its cbuffer");
    } else if (L.Size) {
      // A row does not mix minimum and full precision.
      if (HasMinimum && !T->isArrayType() &&
          RowIsMinimum != isMinimumPrecision(T)) {
        RowIsMinimum = !RowIsMinimum;
        End = alignTo(End, Row);
      }
      Offset = Builder.place(End, L, L.Size);
    }
    End = std::max(End, Offset + L.Size);
    Members.push_back({&L, Offset, 0});
  }
  checkOverlaps(S, Vars, Members);
  return Members;
}
