// Lets a generated kernel compile as C for the host, where each work-item is a
// coroutine. An operand of these macros has no side effects.

#include <stdint.h>
#include <string.h>
#include <ucontext.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 half;

#define VECTORS(T)                                                             \
  typedef T T##2 __attribute__((ext_vector_type(2)));                          \
  typedef T T##3 __attribute__((ext_vector_type(3)));                          \
  typedef T T##4 __attribute__((ext_vector_type(4)))
VECTORS(uchar);
VECTORS(ushort);
VECTORS(uint);
VECTORS(ulong);
VECTORS(float);

#define kernel static
#define global
#define constant const
#define local static
#define intel_reqd_sub_group_size(Size)

enum { MaxItems = 128, StackBytes = 1 << 17 };
static uint GroupSize, SubGroupSize, Group, Item;
static ucontext_t Scheduler, Items[MaxItems];

#define get_local_id(D) Item
#define get_local_size(D) GroupSize
#define get_group_id(D) Group
#define get_global_id(D) (Group * GroupSize + Item)
#define barrier(Flags) swapcontext(&Items[Item], &Scheduler)

#define atomic_add(P, X) __atomic_fetch_add(P, X, __ATOMIC_RELAXED)
#define atomic_sub(P, X) __atomic_fetch_sub(P, X, __ATOMIC_RELAXED)
#define atomic_xor(P, X) __atomic_fetch_xor(P, X, __ATOMIC_RELAXED)
#define atomic_or(P, X) __atomic_fetch_or(P, X, __ATOMIC_RELAXED)
#define atomic_max(P, X) __atomic_fetch_max(P, X, __ATOMIC_RELAXED)
#define atomic_xchg(P, X) __atomic_exchange_n(P, X, __ATOMIC_RELAXED)
#define atomic_cmpxchg(P, Old, New) __sync_val_compare_and_swap(P, Old, New)

#define BITS(X) (8 * sizeof(X))
#define WIDE(X) ((__int128)(X))
#define UNSIGNED(X) ((ulong)(X) & ~0ul >> (64 - BITS(X)))
#define min(A, B) ((A) < (B) ? (A) : (B))
#define max(A, B) ((A) > (B) ? (A) : (B))
#define abs(A) (WIDE(A) < 0 ? -WIDE(A) : WIDE(A))
#define hadd(A, B) ((WIDE(A) + (B)) >> 1)
#define mul_hi(A, B) ((unsigned __int128)(A) * (B) >> BITS(A))
#define popcount(A) __builtin_popcountl(UNSIGNED(A))
#define clz(A) (__builtin_clzg(UNSIGNED(A), 64) - 64 + BITS(A))
#define rotate(A, B)                                                           \
  (UNSIGNED(A) << ((B) & (BITS(A) - 1)) |                                      \
   UNSIGNED(A) >> (-UNSIGNED(B) & (BITS(A) - 1)))
#define add_sat(A, B) __builtin_elementwise_add_sat(A, B)
#define sub_sat(A, B) __builtin_elementwise_sub_sat(A, B)
#define fma __builtin_elementwise_fma
#define fabs __builtin_elementwise_abs
#define floor __builtin_elementwise_floor
#define sqrt __builtin_elementwise_sqrt
#define as_ulong(X) __builtin_bit_cast(ulong, X)

// Every item of the group takes part in a sub-group operation.
static uint Shared[MaxItems];

/// Returns what the sub-group's items passed.
static const uint *share(uint Value) {
  barrier(0);
  Shared[Item] = Value;
  barrier(0);
  return Shared + Item / SubGroupSize * SubGroupSize;
}

static uint combine(uint Value, uint Count, int TakesMaximum) {
  const uint *Values = share(Value);
  uint Result = 0;
  for (uint I = 0; I != Count; ++I)
    Result = TakesMaximum ? max(Result, Values[I]) : Result + Values[I];
  return Result;
}

#define sub_group_reduce_add(X) combine(X, SubGroupSize, 0)
#define sub_group_reduce_max(X) combine(X, SubGroupSize, 1)
#define sub_group_scan_exclusive_add(X) combine(X, Item % SubGroupSize, 0)
#define sub_group_scan_inclusive_max(X) combine(X, Item % SubGroupSize + 1, 1)
#define sub_group_any(X) combine((X) != 0, SubGroupSize, 1)
#define sub_group_broadcast(X, Lane) share(X)[Lane]
#define intel_sub_group_shuffle(X, Lane) share(X)[Lane]

kernel void test(ulong *, uint *, uint *, const uint *, const uint *, uint,
                 ulong);

static struct {
  void **Buffers;
  uint First;
  ulong Second;
} Arguments;
static uint Running;

static void runItem(void) {
  void **B = Arguments.Buffers;
  test(B[0], B[1], B[2], B[3], B[4], Arguments.First, Arguments.Second);
  --Running;
}

void launch(uint Groups, uint Size, uint Width, void **Buffers, uint First,
            ulong Second) {
  static char Stacks[MaxItems][StackBytes];
  Arguments.Buffers = Buffers;
  Arguments.First = First;
  Arguments.Second = Second;
  GroupSize = Size;
  SubGroupSize = Width;
  for (Group = 0; Group != Groups; ++Group) {
    for (Item = 0; Item != Size; ++Item) {
      getcontext(&Items[Item]);
      Items[Item].uc_stack.ss_sp = Stacks[Item];
      Items[Item].uc_stack.ss_size = StackBytes;
      Items[Item].uc_link = &Scheduler;
      makecontext(&Items[Item], runItem, 0);
    }
    // All items pass the same barriers, so all end in the same round.
    for (Running = Size; Running;)
      for (Item = 0; Item != Size; ++Item)
        swapcontext(&Scheduler, &Items[Item]);
  }
}
