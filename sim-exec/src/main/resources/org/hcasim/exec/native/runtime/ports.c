#include "ports.h"
#include "channel.h"
#include "start.h"
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int option_of(long fd, int option) {
  int value = 0;
  KERNEL(SYS_getsockopt, fd, SOL_SOCKET, option, &value, &(socklen_t){sizeof value});
  return value;
}

bool ports_is_inet(long fd) { return option_of(fd, MARK_INET); }

void ports_mark_inet(long fd, int family) {
  KERNEL(SYS_setsockopt, fd, SOL_SOCKET, MARK_INET, &(int){1}, sizeof(int));
  KERNEL(SYS_setsockopt, fd, SOL_SOCKET, MARK_IPV6, &(int){family == AF_INET6}, sizeof(int));
}

int ports_family(long fd) { return option_of(fd, MARK_IPV6) ? AF_INET6 : AF_INET; }

bool ports_is_stream(long fd) { return option_of(fd, SO_TYPE) == SOCK_STREAM; }

static struct sockaddr_un name_of(long fd, uint32_t host, unsigned port) {
  struct sockaddr_un name = {.sun_family = AF_UNIX};
  snprintf(name.sun_path, sizeof name.sun_path, "%s/%s.%08x.%04x", run_folder,
           ports_is_stream(fd) ? "tcp" : "udp", host, port);
  return name;
}

/* The first address of the host that has this one, or a negated errno. */
static int64_t host_at(in_addr_t address) {
  uint32_t ip = ntohl(address);
  return ip == INADDR_ANY || ip >> 24 == IN_LOOPBACKNET ? process.address : ASK("host_of", ip);
}

static bool is_ipv6(long fd, const struct sockaddr_in6 *address, long length) {
  return address && length >= (long)sizeof *address && address->sin6_family == AF_INET6 &&
         ports_family(fd) == AF_INET6;
}

/* The same for an address that the program gives. No host has an IPv6 address. */
static int64_t host_of(long fd, const void *address, long length) {
  if (is_ipv6(fd, address, length)) {
    const struct in6_addr *ip = &((const struct sockaddr_in6 *)address)->sin6_addr;
    return IN6_IS_ADDR_V4MAPPED(ip) && !option_of(fd, MARK_IPV6_ONLY) ? host_at(ip->s6_addr32[3])
                                                                      : -ENETUNREACH;
  }
  const struct sockaddr_in *inet = address;
  if (!inet || length < (long)sizeof *inet) {
    return -EINVAL;
  }
  return inet->sin_family == AF_INET ? host_at(inet->sin_addr.s_addr) : -EAFNOSUPPORT;
}

/* The port is at the same place in both families. */
static unsigned port_of(const struct sockaddr_in *address) { return ntohs(address->sin_port); }

long ports_name(long fd, const void *address, long length, struct sockaddr_un *name) {
  int64_t host = host_of(fd, address, length);
  if (host < 0) {
    return host;
  }
  *name = name_of(fd, (uint32_t)host, port_of(address));
  return 0;
}

static void tell(const void *own, socklen_t own_length, void *address, socklen_t *length) {
  memcpy(address, own, *length < own_length ? *length : own_length);
  *length = own_length;
}

void ports_tell(long fd, const struct sockaddr_un *name, void *address, socklen_t *length) {
  if (!address || !length) {
    return;
  }
  struct sockaddr_in inet = {.sin_family = AF_INET};
  if (name->sun_path[0]) {
    char *rest;
    const char *host = name->sun_path + strlen(run_folder) + strlen("/tcp.");
    inet.sin_addr.s_addr = htonl((uint32_t)strtoul(host, &rest, 16));
    inet.sin_port = htons((uint16_t)strtoul(rest + 1, NULL, 16));
  }
  if (ports_family(fd) == AF_INET) {
    tell(&inet, sizeof inet, address, length);
    return;
  }
  struct sockaddr_in6 mapped = {.sin6_family = AF_INET6, .sin6_port = inet.sin_port};
  mapped.sin6_addr.s6_addr32[2] = inet.sin_addr.s_addr ? htonl(0xffff) : 0;
  mapped.sin6_addr.s6_addr32[3] = inet.sin_addr.s_addr;
  tell(&mapped, sizeof mapped, address, length);
}

/* A name outlives its socket. A connection of the wrong type shows which, and disturbs nobody. */
static bool is_abandoned(long fd, const struct sockaddr_un *name) {
  long probe = KERNEL(SYS_socket, AF_UNIX, ports_is_stream(fd) ? SOCK_DGRAM : SOCK_STREAM, 0);
  long result = KERNEL(SYS_connect, probe, name, sizeof *name);
  KERNEL(SYS_close, probe);
  return result == -ECONNREFUSED;
}

static long bind_port(long fd, unsigned port) {
  struct sockaddr_un name = name_of(fd, process.address, port);
  if (option_of(fd, MARK_IPV6_ONLY)) {
    /* It leaves the IPv4 port free, and nobody can reach it. */
    strcat(name.sun_path, ".6");
  }
  if (is_abandoned(fd, &name)) {
    KERNEL(SYS_unlink, name.sun_path);
  }
  return KERNEL(SYS_bind, fd, &name, sizeof name);
}

#define EPHEMERAL_PORTS 28232

long ports_bind_any(long fd) {
  struct sockaddr_un name = {0};
  KERNEL(SYS_getsockname, fd, &name, &(socklen_t){sizeof name});
  long result = name.sun_path[0] ? 0 : -EADDRINUSE;
  for (int tries = 0; result == -EADDRINUSE && tries < EPHEMERAL_PORTS; tries++) {
    result = bind_port(fd, 32768 + (unsigned)(ASK("next_port") % EPHEMERAL_PORTS));
  }
  return result;
}

long ports_bind(long fd, const void *address, long length) {
  bool is_any = is_ipv6(fd, address, length) &&
                IN6_IS_ADDR_UNSPECIFIED(&((const struct sockaddr_in6 *)address)->sin6_addr);
  int64_t host = is_any ? process.address : host_of(fd, address, length);
  if (host != process.address) {
    return host == -EINVAL || host == -EAFNOSUPPORT ? host : -EADDRNOTAVAIL;
  }
  return port_of(address) ? bind_port(fd, port_of(address)) : ports_bind_any(fd);
}
