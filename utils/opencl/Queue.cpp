// Command queues and events. There is no worker thread: a command runs in the
// call that enqueues it, or in the one that completes its last user event.

#include "Objects.h"
#include <deque>

using namespace gensim;
using namespace gensim::opencl;

using EventCallback = void (*)(cl_event, cl_int, void *);

/// A user event, or a command and its state.
struct opencl::Event : Object<Event, cl_event, CL_INVALID_EVENT> {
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

  /// Until the command runs: what it does, the events that must succeed, and
  /// how many of those and of the earlier commands that it follows are not
  /// over.
  Action Work;
  std::vector<Ref<Event>> WaitList;
  size_t BlockerCount = 0;
  /// The commands that count this event among their blockers.
  std::vector<Ref<Event>> Followers;

  bool isOver() const { return Status <= CL_COMPLETE; }
  void notify(Listener L);
  void finish(cl_int Result);
  void follow(Event &Earlier);
  void execute();
};

/// The device's time in nanoseconds. It passes only while commands run.
static cl_ulong Clock = 1;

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

void Event::follow(Event &Earlier) {
  if (Earlier.isOver())
    return;
  Earlier.Followers.emplace_back(*this);
  ++BlockerCount;
}

static void requireSuccess(const std::vector<Ref<Event>> &List) {
  for (const Ref<Event> &E : List)
    require(E->Status == CL_COMPLETE,
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void Event::execute() {
  Started = Clock;
  cl_int Result = CL_COMPLETE;
  Action Task = std::exchange(Work, nullptr);
  try {
    requireSuccess(std::exchange(WaitList, {}));
    Clock += Task ? Task() : 0;
  } catch (const Failure &Error) {
    Result = Error.Code;
  }
  Ended = Clock;
  finish(Result);
}

/// Runs all that waited only for \p Over, or for the commands that then run.
static void runFollowers(Event &Over) {
  for (std::deque<Ref<Event>> Ended = {Over}; !Ended.empty();
       Ended.pop_front()) {
    for (const Ref<Event> &Next : std::exchange(Ended.front()->Followers, {})) {
      if (--Next->BlockerCount)
        continue;
      Next->execute();
      Queue &Q = *Next->Source;
      --Q.Owner->WaitingCommands;
      Q.Latest.erase(&*Next);
      if (Q.Barrier == &*Next)
        Q.Barrier = nullptr;
      if (!Q.UnreportedError &&
          Next->Status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        Q.UnreportedError = Next->Status;
      Ended.push_back(Next);
    }
  }
}

/// Runs a new command, or holds it back. In an in-order queue each command is
/// a barrier that follows all before it.
static void schedule(Event &Command) {
  Queue &Q = *Command.Source;
  bool InOrder = !(Q.Flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  bool IsBarrier = InOrder || Command.Type == CL_COMMAND_BARRIER;
  bool FollowsAll =
      InOrder || (Command.WaitList.empty() &&
                  (IsBarrier || Command.Type == CL_COMMAND_MARKER));
  for (const Ref<Event> &Earlier : Command.WaitList)
    Command.follow(*Earlier);
  if (FollowsAll)
    for (Event *Earlier : std::exchange(Q.Latest, {}))
      Command.follow(*Earlier);
  else if (Q.Barrier)
    Command.follow(*Q.Barrier);
  if (!Command.BlockerCount)
    return Command.execute();
  ++Q.Owner->WaitingCommands;
  Q.Latest.insert(&Command);
  if (IsBarrier)
    Q.Barrier = &Command;
}

void opencl::enqueue(Queue &Target, cl_command_type Type, Events Sync,
                     Action Work, bool Blocking) {
  Ref Done = *new Event;
  Done->Owner = Target.Owner;
  Done->Source = Target;
  Done->Type = Type;
  Done->Status = CL_QUEUED;
  Done->Queued = Clock;
  Done->Work = std::move(Work);
  require(!Sync.WaitCount == !Sync.WaitList, CL_INVALID_EVENT_WAIT_LIST);
  for (cl_uint I = 0; I != Sync.WaitCount; ++I) {
    Done->WaitList.push_back(
        Event::from(Sync.WaitList[I], CL_INVALID_EVENT_WAIT_LIST));
    require(Done->WaitList.back()->Owner == Target.Owner, CL_INVALID_CONTEXT);
  }

  schedule(*Done);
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
  require(!(Flags & ~HostQueueProperties), CL_INVALID_QUEUE_PROPERTIES);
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
  waitUntil([&] { return Q->Latest.empty(); });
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

static void enqueueBarrier(cl_command_queue Handle) {
  enqueueNothing<CL_COMMAND_BARRIER>(Handle, 0, nullptr, nullptr);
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
  runFollowers(E);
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

/// The host's timer is the device's too. A run time that converts between the
/// two then agrees with the times of events.
static void getTimer(cl_device_id Dev, cl_ulong *Time) {
  checkDevice(Dev);
  require(Time);
  *Time = Clock;
}

static void getBothTimers(cl_device_id Dev, cl_ulong *OnDevice,
                          cl_ulong *OnHost) {
  getTimer(Dev, OnDevice);
  getTimer(Dev, OnHost);
}

void opencl::addQueueEntries(EntryTable &T) {
  T.clCreateCommandQueue = Entry<createQueue>::call;
  T.clCreateCommandQueueWithProperties = Entry<createQueueWithProperties>::call;
  T.clRetainCommandQueue = Entry<Queue::retainHandle>::call;
  T.clReleaseCommandQueue = Entry<Queue::releaseHandle>::call;
  T.clGetCommandQueueInfo = Entry<getQueueInfo>::call;
  T.clFlush = Entry<flush>::call;
  T.clEnqueueBarrier = Entry<enqueueBarrier>::call;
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
  T.clGetHostTimer = Entry<getTimer>::call;
  T.clGetDeviceAndHostTimer = Entry<getBothTimers>::call;
}
