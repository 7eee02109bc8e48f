#include "timers.h"
#include "channel.h"
#include "clock.h"
#include "ids.h"
#include <poll.h>
#include <string.h>

#define MAX_TIMERS 128

/* The first three are those of setitimer. */
#define INTERVAL_TIMERS 3
static const int INTERVAL_SIGNALS[INTERVAL_TIMERS] = {SIGALRM, SIGVTALRM, SIGPROF};

enum delivery { UNUSED, SILENT, BY_SIGNAL, BY_DESCRIPTOR };

static struct timer {
  enum delivery delivery;
  bool running;
  clockid_t clock;
  int64_t due_ps;
  int64_t interval_ps;
  int signal;
  union sigval value;
  int thread; /* its real id, or 0 for any */
  int fd;
  int overruns;
} timers[MAX_TIMERS];

static int64_t next_ps = NEVER;

int64_t timers_next_ps(void) { return next_ps; }

static void find_next(void) {
  next_ps = NEVER;
  for (const struct timer *timer = timers; timer < timers + MAX_TIMERS; timer++) {
    if (timer->running && timer->due_ps < next_ps) {
      next_ps = timer->due_ps;
    }
  }
}

static void deliver(struct timer *timer, uint64_t expiries) {
  if (timer->delivery == BY_DESCRIPTOR) {
    KERNEL(SYS_write, timer->fd, &expiries, sizeof expiries);
  } else if (timer->delivery == BY_SIGNAL) {
    timer->overruns = (int)(expiries - 1);
    siginfo_t info = {.si_signo = timer->signal, .si_code = SI_TIMER};
    info.si_timerid = (int)(timer - timers);
    info.si_overrun = timer->overruns;
    info.si_value = timer->value;
    if (timer->thread) {
      KERNEL(SYS_rt_tgsigqueueinfo, KERNEL(SYS_getpid), timer->thread, timer->signal, &info);
    } else {
      KERNEL(SYS_rt_sigqueueinfo, KERNEL(SYS_getpid), timer->signal, &info);
    }
  }
}

void timers_fire_due(void) {
  int64_t now_ps = clock_now_ps();
  if (now_ps < next_ps) {
    return;
  }
  for (struct timer *timer = timers; timer < timers + MAX_TIMERS; timer++) {
    if (timer->running && timer->due_ps <= now_ps) {
      timer->running = timer->interval_ps > 0 && timer->interval_ps != NEVER;
      int64_t expiries = timer->running ? 1 + (now_ps - timer->due_ps) / timer->interval_ps : 1;
      timer->due_ps += timer->running ? expiries * timer->interval_ps : 0;
      deliver(timer, (uint64_t)expiries);
    }
  }
  self->deeds |= DID_FIRE_TIMER;
  find_next();
}

void timers_clear(void) {
  memset(timers, 0, sizeof timers);
  next_ps = NEVER;
}

static void start(struct timer *timer, bool running, int64_t due_ps, int64_t interval_ps) {
  timer->running = running;
  timer->due_ps = due_ps;
  timer->interval_ps = interval_ps;
  find_next();
}

static int64_t left_ps(const struct timer *timer) {
  return timer->running ? clock_until(timer->due_ps) : 0;
}

static void start_interval_timer(int which, int64_t span_ps, int64_t interval_ps) {
  timers[which].delivery = BY_SIGNAL;
  timers[which].signal = INTERVAL_SIGNALS[which];
  start(&timers[which], span_ps > 0, clock_after(span_ps), interval_ps);
}

long timers_alarm(struct trap *trap) {
  int64_t before_ps = left_ps(&timers[ITIMER_REAL]);
  start_interval_timer(ITIMER_REAL, clock_span_ps(&(struct timespec){(unsigned)trap->arg[0], 0}),
                       0);
  return before_ps / SECOND + (before_ps % SECOND > 0);
}

long timers_itimer(struct trap *trap) {
  bool sets = trap->number == SYS_setitimer;
  unsigned which = (unsigned)trap->arg[0];
  if (which >= INTERVAL_TIMERS) {
    return -EINVAL;
  }
  struct itimerval before = {clock_timeval(timers[which].interval_ps),
                             clock_timeval(left_ps(&timers[which]))};
  if (sets) {
    struct itimerval given =
        trap->arg[1] ? *(struct itimerval *)trap->arg[1] : (struct itimerval){0};
    start_interval_timer((int)which, clock_timeval_ps(&given.it_value),
                         clock_timeval_ps(&given.it_interval));
  }
  struct itimerval *old = (void *)trap->arg[sets ? 2 : 1];
  if (old) {
    *old = before;
  }
  return 0;
}

static struct timer *allocate(enum delivery delivery, long clock) {
  for (struct timer *timer = timers + INTERVAL_TIMERS; timer < timers + MAX_TIMERS; timer++) {
    if (timer->delivery == UNUSED) {
      *timer = (struct timer){.delivery = delivery, .clock = (clockid_t)clock, .signal = SIGALRM};
      return timer;
    }
  }
  return NULL;
}

long timers_create(struct trap *trap) {
  const struct sigevent *event = (void *)trap->arg[1];
  bool silent = event && event->sigev_notify == SIGEV_NONE;
  struct timer *timer = allocate(silent ? SILENT : BY_SIGNAL, trap->arg[0]);
  if (!timer) {
    return -EAGAIN;
  }
  timer->value.sival_int = (int)(timer - timers);
  if (event) {
    timer->signal = event->sigev_signo;
    timer->value = event->sigev_value;
    timer->thread = event->sigev_notify & SIGEV_THREAD_ID ? ids_real(event->_sigev_un._tid) : 0;
  }
  *(int *)trap->arg[2] = (int)(timer - timers);
  return 0;
}

/* An eventfd reads and polls as a timerfd does. */
long timers_create_fd(struct trap *trap) {
  long fd = KERNEL(SYS_eventfd2, 0, trap->arg[1]);
  if (fd < 0) {
    return fd;
  }
  struct timer *timer = allocate(BY_DESCRIPTOR, trap->arg[0]);
  if (!timer) {
    KERNEL(SYS_close, fd);
    return -EMFILE;
  }
  timer->fd = (int)fd;
  return fd;
}

static struct timer *of_descriptor(int fd) {
  for (struct timer *timer = timers; timer < timers + MAX_TIMERS; timer++) {
    if (timer->delivery == BY_DESCRIPTOR && timer->fd == fd) {
      return timer;
    }
  }
  return NULL;
}

static struct timer *named_by(const struct trap *trap) {
  int id = (int)trap->arg[0];
  if (trap->number == SYS_timerfd_settime || trap->number == SYS_timerfd_gettime) {
    return of_descriptor(id);
  }
  return id >= INTERVAL_TIMERS && id < MAX_TIMERS && timers[id].delivery != UNUSED ? &timers[id]
                                                                                   : NULL;
}

static long discard(struct timer *timer) {
  if (!timer) {
    return -EINVAL;
  }
  *timer = (struct timer){0};
  find_next();
  return 0;
}

void timers_forget_fds(long first, long last) {
  for (struct timer *timer = timers; timer < timers + MAX_TIMERS; timer++) {
    if (timer->delivery == BY_DESCRIPTOR && timer->fd >= first && timer->fd <= last) {
      discard(timer);
    }
  }
}

long timers_delete(struct trap *trap) { return discard(named_by(trap)); }

static void describe(const struct timer *timer, struct itimerspec *into) {
  if (into) {
    *into = (struct itimerspec){clock_timespec(timer->interval_ps), clock_timespec(left_ps(timer))};
  }
}

long timers_set(struct trap *trap) {
  struct timer *timer = named_by(trap);
  if (!timer || !trap->arg[2]) {
    return -EINVAL;
  }
  struct itimerspec given = *(struct itimerspec *)trap->arg[2];
  if (!clock_is_valid(&given.it_value) || !clock_is_valid(&given.it_interval)) {
    return -EINVAL;
  }
  describe(timer, (void *)trap->arg[3]);
  uint64_t unread;
  if (timer->delivery == BY_DESCRIPTOR &&
      KERNEL(SYS_poll, (&(struct pollfd){timer->fd, POLLIN, 0}), 1, 0) > 0) {
    KERNEL(SYS_read, timer->fd, &unread, sizeof unread);
  }
  int64_t span_ps = clock_span_ps(&given.it_value);
  start(timer, span_ps > 0,
        trap->arg[1] & TIMER_ABSTIME ? clock_when(timer->clock, &given.it_value)
                                     : clock_after(span_ps),
        clock_span_ps(&given.it_interval));
  timers_fire_due();
  return 0;
}

long timers_get(struct trap *trap) {
  const struct timer *timer = named_by(trap);
  if (!timer) {
    return -EINVAL;
  }
  describe(timer, (void *)trap->arg[1]);
  return 0;
}

long timers_overrun(struct trap *trap) {
  const struct timer *timer = named_by(trap);
  return timer ? timer->overruns : -EINVAL;
}
