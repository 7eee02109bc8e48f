/* TCP and UDP between hosts. */
#include "cases.h"
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

#define PORT 18515
#define BYTES (4 << 20)

static char data[BYTES];

static struct sockaddr_in address_of(const char *name) {
  struct addrinfo *found;
  CHECK(getaddrinfo(name, "18515", &(struct addrinfo){.ai_family = AF_INET}, &found) == 0);
  return *(struct sockaddr_in *)found->ai_addr;
}

static int bound(int type) {
  int fd = socket(AF_INET, type, 0);
  struct sockaddr_in any = {.sin_family = AF_INET, .sin_port = htons(PORT)};
  return bind(fd, (void *)&any, sizeof any) == 0 ? fd : -1;
}

static int connected(struct sockaddr_in to) {
  int fd = socket(AF_INET, SOCK_STREAM, 0);
  CHECK(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
  return connect(fd, (void *)&to, sizeof to) == 0 ? fd : -1;
}

/* Listens late, and takes more than a socket holds. */
static void serve(void) {
  usleep(300000);
  int listener = bound(SOCK_STREAM);
  CHECK(listen(listener, 1) == 0);
  struct sockaddr_in peer;
  int fd = accept(listener, (void *)&peer, &(socklen_t){sizeof peer});
  CHECK(peer.sin_addr.s_addr == address_of("client").sin_addr.s_addr);
  CHECK(recv(fd, data, BYTES, MSG_WAITALL) == BYTES && data[BYTES - 1] == 42);
}

static void call(void) {
  CHECK(bound(SOCK_STREAM) >= 0); /* each host has its own ports */
  int fd = connected(address_of("server"));
  data[BYTES - 1] = 42;
  CHECK(write(fd, data, BYTES) == BYTES);
  CHECK(read(fd, data, 1) == 0);
  CHECK(write(fd, "done", 4) == 4); /* as TCP allows once, and perftest needs */
  CHECK(send(fd, "more", 4, MSG_NOSIGNAL) < 0 && errno == EPIPE);
}

static void echo(void) {
  int fd = bound(SOCK_DGRAM);
  struct sockaddr_in peer;
  CHECK(recvfrom(fd, data, BYTES, 0, (void *)&peer, &(socklen_t){sizeof peer}) == 4);
  CHECK(sendto(fd, "pong", 4, 0, (void *)&peer, sizeof peer) == 4);
}

static void ping(void) {
  int fd = socket(AF_INET, SOCK_DGRAM, 0);
  struct sockaddr_in server = address_of("server");
  CHECK(sendto(fd, "ping", 4, 0, (void *)&server, sizeof server) == 4);
  CHECK(recv(fd, data, BYTES, 0) == 4 && memcmp(data, "pong", 4) == 0);
}

static void ports(void) {
  int first = bound(SOCK_STREAM);
  CHECK(first >= 0 && bound(SOCK_STREAM) < 0 && errno == EADDRINUSE);
  close(first);
  CHECK(bound(SOCK_STREAM) >= 0);
  CHECK(connected(address_of("server")) < 0 && errno == ECONNREFUSED);
}

/* The test itself listens on this port of the real machine. */
static void real_loopback(void) {
  struct sockaddr_in real = address_of("localhost");
  real.sin_port = htons(atoi(arguments[2]));
  CHECK(connected(real) < 0 && errno == ECONNREFUSED);
  struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = real.sin_port};
  CHECK(inet_pton(AF_INET6, "::ffff:127.0.0.1", &six.sin6_addr) == 1);
  CHECK(connect(socket(AF_INET6, SOCK_STREAM, 0), (void *)&six, sizeof six) < 0 &&
        errno == ECONNREFUSED);
  six.sin6_addr = in6addr_loopback;
  CHECK(connect(socket(AF_INET6, SOCK_STREAM, 0), (void *)&six, sizeof six) < 0 &&
        errno == ENETUNREACH);
}

/* A listener on :: takes IPv4 connections, unless it is for IPv6 only. */
static void dual_stack(void) {
  struct sockaddr_in6 any = {.sin6_family = AF_INET6, .sin6_port = htons(PORT)};
  int only = socket(AF_INET6, SOCK_STREAM, 0);
  CHECK(setsockopt(only, IPPROTO_IPV6, IPV6_V6ONLY, &(int){1}, sizeof(int)) == 0);
  CHECK(bind(only, (void *)&any, sizeof any) == 0 && listen(only, 1) == 0);
  CHECK(connected(address_of("client")) < 0 && errno == ECONNREFUSED);
  int ipv4 = bound(SOCK_STREAM);
  CHECK(ipv4 >= 0 && close(ipv4) == 0 && close(only) == 0);

  int both = socket(AF_INET6, SOCK_STREAM, 0);
  CHECK(bind(both, (void *)&any, sizeof any) == 0 && listen(both, 1) == 0);
  CHECK(bound(SOCK_STREAM) < 0 && errno == EADDRINUSE);
  CHECK(connected(address_of("client")) >= 0);
  struct sockaddr_in6 peer;
  CHECK(accept(both, (void *)&peer, &(socklen_t){sizeof peer}) >= 0);
  CHECK(peer.sin6_family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&peer.sin6_addr));
  CHECK(peer.sin6_addr.s6_addr32[3] == address_of("client").sin_addr.s_addr);
}

static void interfaces(void) {
  struct ifaddrs *all;
  CHECK(getifaddrs(&all) == 0);
  for (struct ifaddrs *each = all; each; each = each->ifa_next) {
    printf("%s %s\n", each->ifa_name, inet_ntoa(((struct sockaddr_in *)each->ifa_addr)->sin_addr));
  }
  freeifaddrs(all);
}

MAIN(CASE(serve), CASE(call), CASE(echo), CASE(ping), CASE(ports), CASE(real_loopback),
     CASE(dual_stack), CASE(interfaces))
