/* Each case prints the milliseconds that it took, which arithmetic gives. */
#include "cases.h"
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <x86intrin.h>

static long start_us;
static volatile sig_atomic_t signals;

__attribute__((constructor)) static void start(void) { start_us = now_us(); }
__attribute__((destructor)) static void end(void) { printf("%ld", (now_us() - start_us) / 1000); }

static void count(int number) { signals += number == SIGALRM; }

static void catch_alarms(int flags) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = count, .sa_flags = flags}, NULL);
}

static void sleeps(void) {
  sleep(30);
  usleep(2000);
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += 4;
  CHECK(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &until, NULL) == 0);
}

static void timeouts(void) {
  CHECK(poll(NULL, 0, 1000) == 0);
  CHECK(select(0, NULL, NULL, NULL, &(struct timeval){0, 200000}) == 0);
  CHECK(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, 30) == 0);
  sem_t never;
  sem_init(&never, 0, 0);
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += 2;
  CHECK(sem_timedwait(&never, &until) < 0 && errno == ETIMEDOUT);
}

static void clock_loop(void) {
  while (now_us() - start_us < 100000) {
  }
}

static void tsc(void) {
  FILE *info = fopen("/proc/cpuinfo", "r");
  char line[4096];
  double mhz = 0;
  while (fgets(line, sizeof line, info) && sscanf(line, "cpu MHz : %lf", &mhz) != 1) {
  }
  unsigned core;
  uint64_t first = __rdtsc();
  while (__rdtscp(&core) - first < 50000 * mhz) {
  }
}

static void interrupted(void) {
  int ends[2];
  CHECK(pipe(ends) == 0);
  catch_alarms(0);
  alarm(2);
  CHECK(read(ends[0], &(char){0}, 1) < 0 && errno == EINTR && signals == 1);
  alarm(1);
  CHECK(sleep(10) >= 8 && signals == 2);
}

static int wake_fd;

static void wake(int number) { signals += write(wake_fd, &number, 1); }

static void restarted(void) {
  int ends[2];
  CHECK(pipe(ends) == 0);
  wake_fd = ends[1];
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake, .sa_flags = SA_RESTART}, NULL);
  alarm(5);
  CHECK(read(ends[0], &(char){0}, 1) == 1);
}

static void interval(void) {
  catch_alarms(0);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 7000}, {0, 7000}}, NULL);
  while (signals < 6) {
  }
}

static void suspended(void) {
  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  sigprocmask(SIG_BLOCK, &all, NULL);
  catch_alarms(0);
  timer_t timer;
  CHECK(timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0);
  CHECK(timer_settime(timer, 0, &(struct itimerspec){{1, 0}, {1, 0}}, NULL) == 0);
  CHECK(sigsuspend(&none) < 0 && signals == 1);
  CHECK(sigwaitinfo(&all, NULL) == SIGALRM && signals == 1);
}

static void timer_fd(void) {
  int fd = timerfd_create(CLOCK_MONOTONIC, 0);
  CHECK(timerfd_settime(fd, 0, &(struct itimerspec){{0, 10000000}, {0, 10000000}}, NULL) == 0);
  uint64_t expiries;
  usleep(35000);
  CHECK(read(fd, &expiries, sizeof expiries) == sizeof expiries && expiries == 3);
  CHECK(read(fd, &expiries, sizeof expiries) == sizeof expiries && expiries == 1);
}

/* A timer outlives the mark close-on-exec, but must not write to the next file with its number. */
static void closed_timer_fd(void) {
  int fd = timerfd_create(CLOCK_MONOTONIC, 0);
  CHECK(timerfd_settime(fd, 0, &(struct itimerspec){{0, 10000000}, {0, 10000000}}, NULL) == 0);
  uint64_t expiries;
  CHECK(close_range(fd, fd, CLOSE_RANGE_CLOEXEC) == 0);
  CHECK(read(fd, &expiries, sizeof expiries) == sizeof expiries);
  CHECK(close_range(fd, ~0U, 0) == 0);
  CHECK(eventfd(0, EFD_NONBLOCK) == fd);
  usleep(25000);
  CHECK(read(fd, &expiries, sizeof expiries) < 0 && errno == EAGAIN);
}

static void computing(void) {
  for (volatile long i = 0; i < 20000000; i++) {
  }
}

MAIN(CASE(sleeps), CASE(timeouts), CASE(clock_loop), CASE(tsc), CASE(interrupted), CASE(restarted),
     CASE(interval), CASE(suspended), CASE(timer_fd), CASE(closed_timer_fd), CASE(computing))
