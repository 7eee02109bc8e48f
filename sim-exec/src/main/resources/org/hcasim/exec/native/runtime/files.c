#include "files.h"
#include "channel.h"
#include "clock.h"
#include "ids.h"
#include "sockets.h"
#include "start.h"
#include "timers.h"
#include "wait.h"
#include <fcntl.h>
#include <limits.h>
#include <linux/close_range.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>

/* Paths that start so are looked up in the host's own folder, which HostFiles.java fills. */
static const char *const OF_THE_HOST[] = {
    "/sys/class/infiniband",
    "/sys/class/net",
    "/dev/infiniband",
    "/etc/hosts",
    "/etc/hostname",
    "/etc/nsswitch.conf",
    "/proc/cpuinfo",
    "/proc/sys/kernel/hostname",
    "/proc/sys/kernel/random/boot_id",
};

static bool redirect(const char *path, char *into, size_t size) {
  for (size_t i = 0; i < COUNT(OF_THE_HOST); i++) {
    if (strncmp(path, OF_THE_HOST[i], strlen(OF_THE_HOST[i])) == 0) {
      return snprintf(into, size, "%s/host%x%s", run_folder, process.address, path) < (int)size;
    }
  }
  if (strncmp(path, "/proc/", strlen("/proc/")) != 0) {
    return false;
  }
  const char *rest = path + strlen("/proc/");
  int id = 0;
  while (*rest >= '0' && *rest <= '9' && id < INT_MAX / 100) {
    id = 10 * id + *rest++ - '0';
  }
  return id > 0 && snprintf(into, size, "/proc/%d%s", ids_real(id), rest) < (int)size;
}

static long with_path(struct trap *trap, int argument) {
  char other[512];
  const char *path = (const char *)trap->arg[argument];
  struct trap redirected = *trap;
  if (path && path[0] == '/' && redirect(path, other, sizeof other)) {
    redirected.arg[argument] = (long)other;
  }
  return pass(&redirected);
}

long files_by_path(struct trap *trap) { return with_path(trap, 0); }

long files_at_path(struct trap *trap) { return with_path(trap, 1); }

static void forget(long first, long last) {
  timers_forget_fds(first, last);
  sockets_forget_fds(first, last);
}

long files_close(struct trap *trap) {
  if (channel_owns((int)trap->arg[0])) {
    return -EBADF;
  }
  forget((int)trap->arg[0], (int)trap->arg[0]);
  return wait_pass_and_announce(trap);
}

long files_close_range(struct trap *trap) {
  long last = (unsigned)trap->arg[1];
  self->deeds |= DID_IO;
  for (long from = (unsigned)trap->arg[0], kept; from <= last; from = kept + 1) {
    kept = channel_first_socket_from(from);
    long result =
        kept == from ? 0 : KERNEL(trap->number, from, kept <= last ? kept - 1 : last, trap->arg[2]);
    if (result < 0) {
      return result;
    }
  }
  if (!(trap->arg[2] & CLOSE_RANGE_CLOEXEC)) {
    forget((unsigned)trap->arg[0], last);
  }
  return 0;
}

long files_dup(struct trap *trap) {
  if ((int)trap->arg[0] != (int)trap->arg[1]) {
    channel_vacate((int)trap->arg[1]);
    forget((int)trap->arg[1], (int)trap->arg[1]);
  }
  return wait_pass_and_announce(trap);
}

static long lock(struct trap *trap, bool waits) {
  for (;;) {
    long result = pass(trap);
    if (result != -EAGAIN) {
      self->deeds |= DID_IO;
      return result;
    }
    if (!waits) {
      wait_found_nothing(trap);
      return result;
    }
    long over = wait_for_io(trap, NEVER);
    if (over) {
      return over;
    }
  }
}

long files_flock(struct trap *trap) {
  bool waits = !(trap->arg[1] & LOCK_NB);
  trap->arg[1] |= LOCK_NB;
  return lock(trap, waits);
}

long files_fcntl(struct trap *trap) {
  switch ((int)trap->arg[1]) {
  case F_SETLK:
  case F_OFD_SETLK:
    return lock(trap, false);
  case F_SETLKW:
    trap->arg[1] = F_SETLK;
    return lock(trap, true);
  case F_OFD_SETLKW:
    trap->arg[1] = F_OFD_SETLK;
    return lock(trap, true);
  case F_SETOWN:
    trap->arg[2] = ids_real((int)trap->arg[2]);
    return pass(trap);
  default:
    return channel_owns((int)trap->arg[0]) ? -EBADF : pass(trap);
  }
}
