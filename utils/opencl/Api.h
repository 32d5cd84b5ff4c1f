// What all entry points share: the lock, errors, handles and info queries.
//
// An entry point is written as a function that throws Failure and has no error
// parameter. `Entry` wraps it in the signature that OpenCL wants.

#ifndef GEN_OPENCL_API_H
#define GEN_OPENCL_API_H

#include <CL/cl_icd.h>
#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace gensim::opencl {

struct Failure {
  cl_int Code;
};

inline void require(bool Holds, cl_int Otherwise = CL_INVALID_VALUE) {
  if (!Holds)
    throw Failure{Otherwise};
}

/// Runs \p Body under the platform's one lock, and returns its error code.
cl_int guard(void (*Body)(void *), void *State);

template <typename Callable> cl_int guard(Callable Body) {
  return guard([](void *State) { (*static_cast<Callable *>(State))(); }, &Body);
}

/// Runs a callback of the host once the current call has let go of the lock
/// and, if it was made by a callback, that one has returned.
void defer(std::function<void()> Callback);

/// Lets other threads make calls until \p IsDone holds.
void waitUntil(const std::function<bool()> &IsDone);

template <auto Function> struct Entry;

template <typename... Ts, void (*Function)(Ts...)> struct Entry<Function> {
  static cl_int call(Ts... Values) {
    return guard([&] { Function(Values...); });
  }
};

template <typename R, typename... Ts, R *(*Function)(Ts...)>
struct Entry<Function> {
  static R *call(Ts... Values, cl_int *Error) {
    R *Result = nullptr;
    cl_int Code = guard([&] { Result = Function(Values...); });
    if (Error)
      *Error = Code;
    return Result;
  }
};

/// The loader's table, and the functions that hosts ask for by name.
struct EntryTable : cl_icd_dispatch {
  std::unordered_map<std::string_view, void *> ByName;

  template <auto Function> void add(std::string_view Name) {
    ByName[Name] = reinterpret_cast<void *>(Entry<Function>::call);
  }
};

const EntryTable &getDispatchTable();
void addKernelEntries(EntryTable &Table);
void addMemoryEntries(EntryTable &Table);
void addPlatformEntries(EntryTable &Table);
void addPointerEntries(EntryTable &Table);
void addProgramEntries(EntryTable &Table);
void addQueueEntries(EntryTable &Table);
void addTransferEntries(EntryTable &Table);

/// The base of what a handle points to. The ICD loader wants the dispatch table
/// first, so no such class has virtual functions.
template <typename T, typename Handle, cl_int Invalid> class Object {
public:
  Object() { getLive().insert(this); }
  Object(const Object &) : Object() {}
  ~Object() { getLive().erase(this); }

  static T &from(Handle H, cl_int Otherwise = Invalid) {
    require(getLive().count(H), Otherwise);
    return *reinterpret_cast<T *>(H);
  }
  Handle handle() { return reinterpret_cast<Handle>(this); }

  cl_uint getReferences() const { return References; }
  void retain() { ++References; }
  void keepForever() { References += 1 << 30; }
  void release() {
    if (--References == 0)
      delete static_cast<T *>(this);
  }
  static void retainHandle(Handle H) { from(H).retain(); }
  static void releaseHandle(Handle H) { from(H).release(); }

private:
  /// Never destroyed: hosts release objects from their own exit handlers.
  static std::unordered_set<const void *> &getLive() {
    static auto *Live = new std::unordered_set<const void *>;
    return *Live;
  }

  [[maybe_unused]] const cl_icd_dispatch *Dispatch = &getDispatchTable();
  cl_uint References = 0;
};

/// A counted reference to an Object.
template <typename T> class Ref {
public:
  Ref() = default;
  Ref(T &Target) : Target(&Target) { Target.retain(); }
  Ref(const Ref &Other) : Target(Other.Target) {
    if (Target)
      Target->retain();
  }
  Ref &operator=(Ref Other) {
    std::swap(Target, Other.Target);
    return *this;
  }
  ~Ref() {
    if (Target)
      Target->release();
  }

  explicit operator bool() const { return Target; }
  bool operator==(const Ref &Other) const { return Target == Other.Target; }
  T &operator*() const { return *Target; }
  T *operator->() const { return Target; }
  auto handle() const { return Target ? Target->handle() : nullptr; }
  /// Returns a handle that the host must release.
  auto giveToHost() const {
    Target->retain();
    return handle();
  }

private:
  T *Target = nullptr;
};

/// The last three parameters of a clGet*Info function.
struct Reply {
  size_t Capacity;
  void *Out;
  size_t *SizeOut;

  void bytes(const void *Data, size_t Size) const;
  void text(const std::string &Text) const {
    bytes(Text.c_str(), Text.size() + 1);
  }
  template <typename T> void value(const T &Value) const {
    bytes(&Value, sizeof(T));
  }
  template <typename T> void list(const std::vector<T> &Values) const {
    bytes(Values.data(), Values.size() * sizeof(T));
  }
};

/// Copies a list of keys and values with its final zero; null gives nothing.
template <typename T> std::vector<T> copyProperties(const T *List) {
  if (!List)
    return {};
  const T *End = List;
  for (; *End; End += 2)
    for (const T *Earlier = List; Earlier != End; Earlier += 2)
      require(*Earlier != *End, CL_INVALID_PROPERTY);
  return {List, End + 1};
}

} // namespace gensim::opencl

#endif // GEN_OPENCL_API_H
