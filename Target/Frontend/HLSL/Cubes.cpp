// Maps directions to the faces of a cube, and texels across its edges.

#include "Frontend/HLSL/Cubes.h"
#include "IR/Ops/Elements.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *createAbs(IRBuilderBase &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
}

// Direct3D breaks a tie in favour of z, and then of y.
CubeFace::CubeFace(IRBuilderBase &B, const Vector3 &Direction) : B(B) {
  auto [X, Y, Z] = Direction;
  Value *AbsX = createAbs(B, X), *AbsY = createAbs(B, Y);
  IsZ = B.CreateFCmpOGE(createAbs(B, Z), B.CreateMaxNum(AbsX, AbsY));
  IsY = B.CreateFCmpOGE(AbsY, AbsX);
  IsNegative = B.CreateFCmpOLT(byAxis(X, Y, Z), getReal(X, 0));
}

Value *CubeFace::byAxis(Value *X, Value *Y, Value *Z) const {
  return B.CreateSelect(IsZ, Z, B.CreateSelect(IsY, Y, X));
}

Value *CubeFace::flip(Value *V) const {
  return B.CreateSelect(IsNegative, B.CreateFNeg(V), V);
}

Value *CubeFace::getIndex() const {
  auto Get = [&](double N) { return ConstantFP::get(B.getFloatTy(), N); };
  return B.CreateFAdd(byAxis(Get(0), Get(2), Get(4)),
                      B.CreateUIToFP(IsNegative, B.getFloatTy()));
}

Vector3 CubeFace::project(const Vector3 &V) const {
  auto [X, Y, Z] = V;
  Value *FlippedX = flip(X), *FlippedZ = flip(Z), *Down = B.CreateFNeg(Y);
  return {byAxis(B.CreateFNeg(FlippedZ), X, FlippedX),
          byAxis(Down, FlippedZ, Down), byAxis(FlippedX, flip(Y), FlippedZ)};
}

Vector3 CubeFace::unproject(const Vector3 &OnFace) const {
  auto [S, T, Out] = OnFace;
  Value *FlippedS = flip(S), *Major = flip(Out), *Up = B.CreateFNeg(T);
  return {byAxis(Major, S, FlippedS), byAxis(Up, Major, Up),
          byAxis(B.CreateFNeg(FlippedS), flip(T), Major)};
}

// In half texels from the cube's centre, a face lies at Size and the centres of
// its texels reach Size - 1. One beyond the edge is at Size + 1, and so points
// at the neighbouring face. All these numbers are exact.
CubeTexel CubeFace::findTexel(Value *Column, Value *Row, Value *Size) const {
  Value *Last = B.CreateFSub(Size, getReal(Size, 1));
  auto Centre = [&](Value *Index) {
    return B.CreateFSub(B.CreateFAdd(Index, Index), Last);
  };
  auto Index = [&](Value *Centred) {
    Value *Twice = B.CreateFAdd(Centred, Last);
    return B.CreateMinNum(
        B.CreateMaxNum(B.CreateFMul(Twice, getReal(Size, 0.5)),
                       getReal(Size, 0)),
        Last);
  };
  Value *S = Centre(Column), *T = Centre(Row);
  Vector3 Direction = unproject({S, T, Size});
  CubeFace Owner(B, Direction);
  Vector3 OnOwner = Owner.project(Direction);
  Value *Nearer = createAbs(B, S);
  Nearer = B.CreateMinNum(Nearer, createAbs(B, T));
  Value *IsMissing = B.CreateFCmpOGT(Nearer, Size);
  return {{Index(OnOwner[0]), Index(OnOwner[1]), Owner.getIndex()}, IsMissing};
}
