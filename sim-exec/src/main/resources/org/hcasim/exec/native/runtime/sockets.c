#include "sockets.h"
#include "channel.h"
#include "clock.h"
#include "ports.h"
#include "transfer.h"
#include "wait.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>

/* People start a server before its client. A connect gives a server this long to listen. */
#define LISTEN_PATIENCE_PS SECOND

#define TRACKED_FDS 4096

static bool has_written_to_closed_peer[TRACKED_FDS];

void sockets_forget_fds(long first, long last) {
  for (long fd = first < 0 ? 0 : first; fd <= last && fd < TRACKED_FDS; fd++) {
    has_written_to_closed_peer[fd] = false;
  }
}

/* TCP learns from the answer to a first write that its peer has closed. A Unix socket knows. */
bool sockets_hides_error(int fd, long error) {
  if (!ports_is_inet(fd)) {
    return false;
  }
  if (!ports_is_stream(fd)) {
    return error == -ENOENT || error == -ECONNREFUSED || error == -EAGAIN;
  }
  if (error != -EPIPE || fd >= TRACKED_FDS || has_written_to_closed_peer[fd]) {
    return false;
  }
  has_written_to_closed_peer[fd] = true;
  signal_set broken_pipe = SIGNAL_BIT(SIGPIPE);
  KERNEL(SYS_rt_sigtimedwait, &broken_pipe, NULL, &(struct timespec){0}, sizeof broken_pipe);
  return true;
}

long sockets_socket(struct trap *trap) {
  int family = (int)trap->arg[0];
  int type = (int)trap->arg[1] & ~(SOCK_NONBLOCK | SOCK_CLOEXEC);
  int protocol = (int)trap->arg[2];
  if (family != AF_INET && family != AF_INET6) {
    return family == AF_UNIX ? pass(trap) : -EAFNOSUPPORT;
  }
  if ((type != SOCK_STREAM && type != SOCK_DGRAM) ||
      (protocol != 0 && protocol != IPPROTO_TCP && protocol != IPPROTO_UDP)) {
    return -EPROTONOSUPPORT;
  }
  long fd = KERNEL(SYS_socket, AF_UNIX, trap->arg[1], 0);
  ports_mark_inet(fd, family);
  return fd;
}

long sockets_bind(struct trap *trap) {
  const long *arg = trap->arg;
  return ports_is_inet(arg[0]) ? ports_bind(arg[0], (void *)arg[1], (int)arg[2]) : pass(trap);
}

long sockets_listen(struct trap *trap) {
  long bound = ports_is_inet(trap->arg[0]) ? ports_bind_any(trap->arg[0]) : 0;
  return bound < 0 ? bound : wait_pass_and_announce(trap);
}

/* The name to send to or connect to, from a socket that is given a port if it has none. */
static long destination(long fd, long address, long length, struct sockaddr_un *name) {
  long result = ports_name(fd, (void *)address, (int)length, name);
  return result < 0 ? result : ports_bind_any(fd);
}

static long connect_stream(struct trap *trap) {
  bool waits = !(KERNEL(SYS_fcntl, trap->arg[0], F_GETFL) & O_NONBLOCK);
  int64_t deadline_ps = clock_after(LISTEN_PATIENCE_PS);
  for (;;) {
    long result = transfer_receive(trap);
    if (result != -ENOENT && result != -ECONNREFUSED) {
      return result;
    }
    if (!waits) {
      wait_found_nothing(trap);
      return -ECONNREFUSED;
    }
    long over = wait_for_io(trap, deadline_ps);
    if (over) {
      return over == -ETIMEDOUT ? -ECONNREFUSED : over;
    }
  }
}

/* The name service's cache would answer with the real machine's hosts. */
static bool is_name_cache(const struct sockaddr_un *address, long length) {
  static const char PATH[] = "/var/run/nscd/socket";
  return address && length >= (long)sizeof PATH && strcmp(address->sun_path, PATH) == 0;
}

long sockets_connect(struct trap *trap) {
  long fd = trap->arg[0];
  if (!ports_is_inet(fd)) {
    return is_name_cache((void *)trap->arg[1], (int)trap->arg[2]) ? -ENOENT
                                                                  : transfer_receive(trap);
  }
  struct sockaddr_un name;
  long result = destination(fd, trap->arg[1], trap->arg[2], &name);
  if (result < 0) {
    return result;
  }
  trap->arg[1] = (long)&name;
  trap->arg[2] = sizeof name;
  if (ports_is_stream(fd)) {
    return connect_stream(trap);
  }
  /* Programs connect a UDP socket to a port where nobody is, to learn their own address. */
  result = pass(trap);
  return result == -ENOENT || result == -ECONNREFUSED ? 0 : result;
}

/* Makes a call that returns an address through two of its arguments. */
static long with_address(struct trap *trap, int argument, long (*call)(struct trap *)) {
  void *address = (void *)trap->arg[argument];
  socklen_t *length = (void *)trap->arg[argument + 1];
  if (!address || !ports_is_inet(trap->arg[0])) {
    return call(trap);
  }
  struct sockaddr_un name = {0};
  socklen_t name_length = sizeof name;
  trap->arg[argument] = (long)&name;
  trap->arg[argument + 1] = (long)&name_length;
  long result = call(trap);
  if (result >= 0) {
    ports_tell(trap->arg[0], &name, address, length);
  }
  return result;
}

long sockets_accept(struct trap *trap) {
  long fd = with_address(trap, 1, transfer_receive);
  if (fd >= 0 && ports_is_inet(trap->arg[0])) {
    ports_mark_inet(fd, ports_family(trap->arg[0]));
  }
  return fd;
}

static long at_once(struct trap *trap) { return pass(trap); }

long sockets_name(struct trap *trap) { return with_address(trap, 1, at_once); }

long sockets_recvfrom(struct trap *trap) { return with_address(trap, 4, transfer_receive); }

long sockets_recvmsg(struct trap *trap) {
  struct msghdr *given = (void *)trap->arg[1];
  if (!given || !given->msg_name || !ports_is_inet(trap->arg[0])) {
    return transfer_receive(trap);
  }
  struct sockaddr_un name = {0};
  struct msghdr message = *given;
  message.msg_name = &name;
  message.msg_namelen = sizeof name;
  trap->arg[1] = (long)&message;
  long result = transfer_receive(trap);
  if (result >= 0) {
    ports_tell(trap->arg[0], &name, given->msg_name, &given->msg_namelen);
    given->msg_controllen = message.msg_controllen;
    given->msg_flags = message.msg_flags;
  }
  return result;
}

long sockets_sendto(struct trap *trap) {
  long fd = trap->arg[0];
  if (!trap->arg[4] || !ports_is_inet(fd)) {
    return transfer_send(trap);
  }
  struct sockaddr_un name;
  long result = destination(fd, trap->arg[4], trap->arg[5], &name);
  trap->arg[4] = ports_is_stream(fd) ? 0 : (long)&name;
  trap->arg[5] = ports_is_stream(fd) ? 0 : sizeof name;
  return result < 0 ? result : transfer_send(trap);
}

long sockets_sendmsg(struct trap *trap) {
  long fd = trap->arg[0];
  const struct msghdr *given = (void *)trap->arg[1];
  if (!given || !given->msg_name || !ports_is_inet(fd)) {
    return transfer_send(trap);
  }
  struct sockaddr_un name;
  long result = destination(fd, (long)given->msg_name, given->msg_namelen, &name);
  struct msghdr message = *given;
  message.msg_name = ports_is_stream(fd) ? NULL : &name;
  message.msg_namelen = ports_is_stream(fd) ? 0 : sizeof name;
  trap->arg[1] = (long)&message;
  return result < 0 ? result : transfer_send(trap);
}

/* The options of IP and TCP, and these, have nothing to act on. */
static bool is_idle_option(const struct trap *trap) {
  int option = (int)trap->arg[2];
  return ports_is_inet(trap->arg[0]) &&
         ((int)trap->arg[1] != SOL_SOCKET || option == SO_DONTROUTE || option == SO_REUSEPORT ||
          option == SO_BINDTODEVICE);
}

/* IPV6_V6ONLY is kept in the option that ports.c reads. */
static void rename_option(struct trap *trap) {
  if ((int)trap->arg[1] == IPPROTO_IPV6 && (int)trap->arg[2] == IPV6_V6ONLY &&
      ports_family(trap->arg[0]) == AF_INET6) {
    trap->arg[1] = SOL_SOCKET;
    trap->arg[2] = MARK_IPV6_ONLY;
  }
}

long sockets_setsockopt(struct trap *trap) {
  rename_option(trap);
  return is_idle_option(trap) ? 0 : pass(trap);
}

long sockets_getsockopt(struct trap *trap) {
  rename_option(trap);
  if (is_idle_option(trap)) {
    memset((void *)trap->arg[3], 0, *(socklen_t *)trap->arg[4]);
    return 0;
  }
  long result = pass(trap);
  if (result == 0 && (int)trap->arg[2] == SO_DOMAIN && ports_is_inet(trap->arg[0])) {
    *(int *)trap->arg[3] = ports_family(trap->arg[0]);
  }
  return result;
}
