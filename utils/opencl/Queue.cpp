// Command queues and events. There is no worker thread: a command runs in the
// call that enqueues it, or in the one that completes its last user event.

#include "Objects.h"
#include <algorithm>
#include <list>
#include <unordered_map>

using namespace gensim;
using namespace gensim::opencl;

namespace {

using EventCallback = void (*)(cl_event, cl_int, void *);

struct Event : Object<Event, cl_event, CL_INVALID_EVENT> {
  struct Listener {
    cl_int Status;
    EventCallback Callback;
    void *Data;
  };

  Ref<Context> Owner;
  /// Null for a user event.
  Ref<Queue> Source;
  cl_command_type Type = CL_COMMAND_USER;
  cl_int Status = CL_SUBMITTED;
  cl_ulong Queued = 0, Started = 0, Ended = 0;
  std::vector<Listener> Listeners;
  /// The queues whose next command waits for this event.
  std::vector<Queue *> Blocked;

  bool isOver() const { return Status <= CL_COMPLETE; }
  void notify(Listener L);
  void finish(cl_int Result);
};

struct Command {
  Ref<Event> Done;
  std::vector<Ref<Event>> WaitsFor;
  Action Work;
  /// How many at the start of WaitsFor are known to be over.
  size_t NumOver = 0;

  Event *findBlocker();
};

} // namespace

/// The device's time in nanoseconds. It passes only while commands run.
static cl_ulong Clock = 1;

/// The commands that a user event holds back, for each queue that has any.
static std::unordered_map<Queue *, std::list<Command>> &getWaiting() {
  static auto *Waiting = new std::unordered_map<Queue *, std::list<Command>>;
  return *Waiting;
}

static bool isIdle(Queue &Q) { return !getWaiting().count(&Q); }

/// Calls \p L if the event has got far enough, or else keeps it.
void Event::notify(Listener L) {
  if (Status > L.Status)
    return Listeners.push_back(L);
  retain();
  defer([L, Handle = handle(), Seen = Status < 0 ? Status : L.Status] {
    L.Callback(Handle, Seen, L.Data);
    Entry<Event::releaseHandle>::call(Handle);
  });
}

void Event::finish(cl_int Result) {
  Status = Result;
  for (Listener L : std::exchange(Listeners, {}))
    notify(L);
}

Event *Command::findBlocker() {
  while (NumOver != WaitsFor.size() && WaitsFor[NumOver]->isOver())
    ++NumOver;
  return NumOver == WaitsFor.size() ? nullptr : &*WaitsFor[NumOver];
}

static void requireSuccess(const std::vector<Ref<Event>> &List) {
  for (const Ref<Event> &E : List)
    require(E->Status == CL_COMPLETE,
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void execute(Command &C) {
  Event &Done = *C.Done;
  Done.Started = Clock;
  cl_int Result = CL_COMPLETE;
  try {
    requireSuccess(C.WaitsFor);
    Clock += C.Work ? C.Work() : 0;
  } catch (const Failure &Error) {
    Result = Error.Code;
  }
  Done.Ended = Clock;
  Done.finish(Result);
}

/// Runs all that waited only for \p Over, or for the commands that then run.
static void resumeQueues(Event &Over) {
  std::vector<Queue *> Ready = std::exchange(Over.Blocked, {});
  for (size_t Next = 0; Next != Ready.size(); ++Next) {
    Ref Q = *Ready[Next];
    std::list<Command> &Commands = getWaiting().at(&*Q);
    for (; !Commands.empty(); Commands.pop_front()) {
      if (Event *Blocker = Commands.front().findBlocker()) {
        Blocker->Blocked.push_back(&*Q);
        break;
      }
      execute(Commands.front());
      Event &Done = *Commands.front().Done;
      if (Done.Status == CL_OUT_OF_RESOURCES)
        Q->UnreportedError = CL_OUT_OF_RESOURCES;
      Ready.insert(Ready.end(), Done.Blocked.begin(), Done.Blocked.end());
    }
    if (Commands.empty())
      getWaiting().erase(&*Q);
  }
}

void opencl::enqueue(Queue &Target, cl_command_type Type, Events Sync,
                     Action Work, bool Blocking) {
  Ref Done = *new Event;
  Done->Owner = Target.Owner;
  Done->Source = Target;
  Done->Type = Type;
  Done->Status = CL_QUEUED;
  Done->Queued = Clock;
  Command C = {Done, {}, std::move(Work)};
  require(!Sync.WaitCount == !Sync.WaitList, CL_INVALID_EVENT_WAIT_LIST);
  for (cl_uint I = 0; I != Sync.WaitCount; ++I) {
    C.WaitsFor.push_back(
        Event::from(Sync.WaitList[I], CL_INVALID_EVENT_WAIT_LIST));
    require(C.WaitsFor.back()->Owner == Target.Owner, CL_INVALID_CONTEXT);
  }

  Event *Blocker = C.findBlocker();
  if (Blocker && isIdle(Target))
    Blocker->Blocked.push_back(&Target);
  if (Blocker || !isIdle(Target))
    getWaiting()[&Target].push_back(std::move(C));
  else
    execute(C);
  if (Blocking)
    waitUntil([&] { return Done->isOver(); });
  // A fault in a kernel is reported at once, so that no host can miss it.
  if (Blocking || Done->Status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    require(Done->Status >= 0, Done->Status);
  if (Sync.Out)
    *Sync.Out = Done.giveToHost();
}

static cl_command_queue createQueue(cl_context Owner, cl_device_id Dev,
                                    cl_command_queue_properties Flags) {
  Ref Result = *new Queue;
  Result->Owner = Context::from(Owner);
  checkDevice(Dev);
  require(Flags < 2 * CL_QUEUE_ON_DEVICE_DEFAULT);
  require(!(Flags & ~CL_QUEUE_PROFILING_ENABLE), CL_INVALID_QUEUE_PROPERTIES);
  Result->Flags = Flags;
  return Result.giveToHost();
}

static cl_command_queue
createQueueWithProperties(cl_context Owner, cl_device_id Dev,
                          const cl_queue_properties *List) {
  std::vector<cl_queue_properties> Properties = copyProperties(List);
  cl_command_queue_properties Flags = 0;
  for (; List && *List; List += 2) {
    require(*List == CL_QUEUE_PROPERTIES);
    Flags = List[1];
  }
  cl_command_queue Result = createQueue(Owner, Dev, Flags);
  Queue::from(Result).Properties = Properties;
  return Result;
}

static void getQueueInfo(cl_command_queue Handle, cl_command_queue_info Name,
                         size_t Capacity, void *Out, size_t *SizeOut) {
  Queue &Q = Queue::from(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_QUEUE_CONTEXT:
    return R.value(Q.Owner.handle());
  case CL_QUEUE_DEVICE:
    return R.value(getDeviceHandle());
  case CL_QUEUE_REFERENCE_COUNT:
    return R.value(Q.getReferences());
  case CL_QUEUE_PROPERTIES:
    return R.value(Q.Flags);
  case CL_QUEUE_PROPERTIES_ARRAY:
    return R.list(Q.Properties);
  case CL_QUEUE_DEVICE_DEFAULT:
    return R.value<cl_command_queue>(nullptr);
  case CL_QUEUE_SIZE:
    throw Failure{CL_INVALID_COMMAND_QUEUE};
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void flush(cl_command_queue Handle) { Queue::from(Handle); }

static void finish(cl_command_queue Handle) {
  Ref Q = Queue::from(Handle);
  waitUntil([&] { return isIdle(*Q); });
  if (cl_int Error = std::exchange(Q->UnreportedError, CL_SUCCESS))
    throw Failure{Error};
}

template <cl_command_type Type>
static void enqueueNothing(cl_command_queue Handle, cl_uint Count,
                           const cl_event *List, cl_event *Out) {
  enqueue(Queue::from(Handle), Type, {Count, List, Out}, nullptr);
}

static void enqueueMarker(cl_command_queue Handle, cl_event *Out) {
  Queue::from(Handle);
  require(Out);
  enqueueNothing<CL_COMMAND_MARKER>(Handle, 0, nullptr, Out);
}

static void enqueueWait(cl_command_queue Handle, cl_uint Count,
                        const cl_event *List) {
  require(Count && List);
  enqueueNothing<CL_COMMAND_BARRIER>(Handle, Count, List, nullptr);
}

static void waitForEvents(cl_uint Count, const cl_event *List) {
  require(Count && List);
  std::vector<Ref<Event>> All;
  for (cl_uint I = 0; I != Count; ++I) {
    All.push_back(Event::from(List[I]));
    require(All.back()->Owner == All.front()->Owner, CL_INVALID_CONTEXT);
  }
  for (const Ref<Event> &E : All)
    waitUntil([&] { return E->isOver(); });
  requireSuccess(All);
}

static cl_event createUserEvent(cl_context Owner) {
  Ref Result = *new Event;
  Result->Owner = Context::from(Owner);
  return Result.giveToHost();
}

static void setUserEventStatus(cl_event Handle, cl_int Status) {
  Event &E = Event::from(Handle);
  require(!E.Source, CL_INVALID_EVENT);
  require(Status <= CL_COMPLETE);
  require(!E.isOver(), CL_INVALID_OPERATION);
  E.finish(Status);
  resumeQueues(E);
}

static void setEventCallback(cl_event Handle, cl_int Status,
                             EventCallback Callback, void *Data) {
  Event &E = Event::from(Handle);
  require(Callback && Status >= CL_COMPLETE && Status <= CL_SUBMITTED);
  E.notify({Status, Callback, Data});
}

static void getEventInfo(cl_event Handle, cl_event_info Name, size_t Capacity,
                         void *Out, size_t *SizeOut) {
  Event &E = Event::from(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_EVENT_COMMAND_QUEUE:
    return R.value(E.Source.handle());
  case CL_EVENT_CONTEXT:
    return R.value(E.Owner.handle());
  case CL_EVENT_COMMAND_TYPE:
    return R.value(E.Type);
  case CL_EVENT_COMMAND_EXECUTION_STATUS:
    return R.value(E.Status);
  case CL_EVENT_REFERENCE_COUNT:
    return R.value(E.getReferences());
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void getProfilingInfo(cl_event Handle, cl_profiling_info Name,
                             size_t Capacity, void *Out, size_t *SizeOut) {
  Event &E = Event::from(Handle);
  require(E.Source && E.Source->Flags & CL_QUEUE_PROFILING_ENABLE &&
              E.Status == CL_COMPLETE,
          CL_PROFILING_INFO_NOT_AVAILABLE);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_PROFILING_COMMAND_QUEUED:
    return R.value(E.Queued);
  case CL_PROFILING_COMMAND_SUBMIT:
  case CL_PROFILING_COMMAND_START:
    return R.value(E.Started);
  case CL_PROFILING_COMMAND_END:
  case CL_PROFILING_COMMAND_COMPLETE:
    return R.value(E.Ended);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

void opencl::addQueueEntries(cl_icd_dispatch &T) {
  T.clCreateCommandQueue = Entry<createQueue>::call;
  T.clCreateCommandQueueWithProperties = Entry<createQueueWithProperties>::call;
  T.clRetainCommandQueue = Entry<Queue::retainHandle>::call;
  T.clReleaseCommandQueue = Entry<Queue::releaseHandle>::call;
  T.clGetCommandQueueInfo = Entry<getQueueInfo>::call;
  // An in-order queue needs no barrier.
  T.clFlush = T.clEnqueueBarrier = Entry<flush>::call;
  T.clFinish = Entry<finish>::call;
  T.clEnqueueMarker = Entry<enqueueMarker>::call;
  T.clEnqueueWaitForEvents = Entry<enqueueWait>::call;
  T.clEnqueueMarkerWithWaitList =
      Entry<enqueueNothing<CL_COMMAND_MARKER>>::call;
  T.clEnqueueBarrierWithWaitList =
      Entry<enqueueNothing<CL_COMMAND_BARRIER>>::call;
  T.clWaitForEvents = Entry<waitForEvents>::call;
  T.clCreateUserEvent = Entry<createUserEvent>::call;
  T.clSetUserEventStatus = Entry<setUserEventStatus>::call;
  T.clSetEventCallback = Entry<setEventCallback>::call;
  T.clRetainEvent = Entry<Event::retainHandle>::call;
  T.clReleaseEvent = Entry<Event::releaseHandle>::call;
  T.clGetEventInfo = Entry<getEventInfo>::call;
  T.clGetEventProfilingInfo = Entry<getProfilingInfo>::call;
}
