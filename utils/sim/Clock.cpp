// A vector clock: for each thread of a launch, the last of its epochs that is
// known to lie in the past.

#include "Clock.h"
#include <algorithm>
#include <array>
#include <variant>

using namespace gensim;

static constexpr unsigned LeafBits = 5, BranchBits = 3;

struct Clock::Node {
  using Leaf = std::array<Epoch, 1 << LeafBits>;
  using Branches = std::array<Tree, 1 << BranchBits>;
  std::variant<Leaf, Branches> Content;
};

static uint64_t getCapacity(unsigned Height) {
  return uint64_t(1) << (LeafBits + Height * BranchBits);
}

static unsigned getBranch(ThreadNumber Thread, unsigned Height) {
  return Thread % getCapacity(Height) / getCapacity(Height - 1);
}

Clock::Clock(ThreadNumber Thread, Epoch Time) {
  Node::Leaf Times = {};
  Times[Thread % Times.size()] = Time;
  Root = std::make_shared<Node>(Node{Times});
  while (Thread >= getCapacity(Height)) {
    Node::Branches Branches;
    Branches[getBranch(Thread, ++Height)] = std::move(Root);
    Root = std::make_shared<Node>(Node{std::move(Branches)});
  }
}

Epoch Clock::get(ThreadNumber Thread) const {
  const Node *At = Thread < getCapacity(Height) ? Root.get() : nullptr;
  for (unsigned Level = Height; At && Level; --Level)
    At = std::get<Node::Branches>(At->Content)[getBranch(Thread, Level)].get();
  return At ? std::get<Node::Leaf>(At->Content)[Thread % getCapacity(0)] : 0;
}

void Clock::growTo(unsigned NewHeight) {
  for (; Height < NewHeight; ++Height)
    if (Root)
      Root = std::make_shared<Node>(Node{Node::Branches{std::move(Root)}});
}

Clock::Tree Clock::join(const Tree &A, const Tree &B) {
  if (!A || !B || A == B)
    return A ? A : B;
  Node Joined;
  if (const auto *Times = std::get_if<Node::Leaf>(&A->Content))
    std::transform(Times->begin(), Times->end(),
                   std::get<Node::Leaf>(B->Content).begin(),
                   std::get<Node::Leaf>(Joined.Content).begin(),
                   [](Epoch X, Epoch Y) { return std::max(X, Y); });
  else
    std::transform(std::get<Node::Branches>(A->Content).begin(),
                   std::get<Node::Branches>(A->Content).end(),
                   std::get<Node::Branches>(B->Content).begin(),
                   Joined.Content.emplace<Node::Branches>().begin(),
                   [](const Tree &X, const Tree &Y) { return join(X, Y); });
  // Of two equal trees every join keeps the same one, so that they merge.
  const auto &[First, Second] = std::minmax(A, B);
  if (Joined.Content == First->Content)
    return First;
  if (Joined.Content == Second->Content)
    return Second;
  return std::make_shared<Node>(std::move(Joined));
}

void Clock::join(Clock Other) {
  growTo(Other.Height);
  Other.growTo(Height);
  Root = join(Root, Other.Root);
}

void LazyClock::add(const Clock &Part) {
  constexpr size_t MaxParts = 64;
  if (Part.isEmpty() || (!Parts.empty() && Parts.back().isCopyOf(Part)))
    return;
  if (Parts.size() == MaxParts)
    join();
  Parts.push_back(Part);
}

void LazyClock::add(const LazyClock &Other) {
  for (const Clock &Part : Other.Parts)
    add(Part);
}

bool LazyClock::covers(ThreadNumber Thread, Epoch Time) const {
  return std::any_of(Parts.begin(), Parts.end(), [&](const Clock &Part) {
    return Time <= Part.get(Thread);
  });
}

Clock LazyClock::join() {
  for (; Parts.size() > 1; Parts.pop_back())
    Parts.front().join(Parts.back());
  return Parts.empty() ? Clock() : Parts.front();
}
