/*
 * TCP and UDP between the simulated hosts. Each socket is a Unix socket in the run's folder, named
 * for its host and port, so nothing leaves the machine and no two runs or hosts share a port.
 */
#ifndef HCASIM_SOCKETS_H
#define HCASIM_SOCKETS_H

#include "dispatch.h"

/* Whether a write that failed so would have seemed to succeed over TCP or UDP. */
bool sockets_hides_error(int fd, long error);
void sockets_forget_fds(long first, long last);

long sockets_socket(struct trap *trap);
long sockets_bind(struct trap *trap);
long sockets_listen(struct trap *trap);
long sockets_connect(struct trap *trap);
long sockets_accept(struct trap *trap);
long sockets_name(struct trap *trap);
long sockets_setsockopt(struct trap *trap);
long sockets_getsockopt(struct trap *trap);
long sockets_sendto(struct trap *trap);
long sockets_sendmsg(struct trap *trap);
long sockets_recvfrom(struct trap *trap);
long sockets_recvmsg(struct trap *trap);

#endif
