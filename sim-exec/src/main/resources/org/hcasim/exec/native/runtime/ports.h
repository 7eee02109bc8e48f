/* The names in the run's folder that stand for IPv4 addresses and ports. An AF_INET6 socket reaches
 * the same ones, through mapped addresses. */
#ifndef HCASIM_PORTS_H
#define HCASIM_PORTS_H

#include "kernel.h"
#include <sys/socket.h>
#include <sys/un.h>

/* Options that mean nothing to a Unix socket serve as marks, which outlast dup, fork and exec. */
enum { MARK_INET = SO_DONTROUTE, MARK_IPV6 = SO_NO_CHECK, MARK_IPV6_ONLY = SO_SELECT_ERR_QUEUE };

/* Whether the program made this socket as an AF_INET or AF_INET6 one. */
bool ports_is_inet(long fd);
void ports_mark_inet(long fd, int family);
int ports_family(long fd);

bool ports_is_stream(long fd);

/* The name of the socket that an address of the program's means. Returns 0 or a negated errno. */
long ports_name(long fd, const void *address, long length, struct sockaddr_un *name);

/* Gives the program the address that a name stands for, as accept and getsockname do. */
void ports_tell(long fd, const struct sockaddr_un *name, void *address, socklen_t *length);

long ports_bind(long fd, const void *address, long length);

/* Binds to a free port, unless the socket has one. */
long ports_bind_any(long fd);

#endif
