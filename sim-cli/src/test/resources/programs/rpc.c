/* A pipelined RPC over librdmacm. "serve" works for 2 us on each call; "call DEPTH" prints its p99.
 */
#include <rdma/rdma_verbs.h>

#include "cases.h"

enum { CALLS = 300, SLOTS = 32, SERVICE_NS = 2000 };

static long slots[SLOTS];
static struct ibv_mr *mr;

static long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static struct rdma_cm_id *endpoint(const char *server) {
  struct rdma_addrinfo *address,
      hints = {.ai_flags = server ? 0 : RAI_PASSIVE, .ai_port_space = RDMA_PS_TCP};
  struct ibv_qp_init_attr attributes = {.cap = {2 * SLOTS, SLOTS, 1, 1, sizeof(long)},
                                        .sq_sig_all = 1};
  struct rdma_cm_id *id;
  CHECK(rdma_getaddrinfo(server, "7471", &hints, &address) == 0);
  CHECK(rdma_create_ep(&id, address, NULL, &attributes) == 0);
  return id;
}

static void post_receives(struct rdma_cm_id *id) {
  CHECK(mr = rdma_reg_msgs(id, slots, sizeof slots));
  for (int i = 0; i < SLOTS; i++) {
    CHECK(rdma_post_recv(id, &slots[i], &slots[i], sizeof(long), mr) == 0);
  }
}

static void send_value(struct rdma_cm_id *id, long value) {
  struct ibv_wc done[SLOTS];
  CHECK(ibv_poll_cq(id->send_cq, SLOTS, done) >= 0);
  CHECK(rdma_post_send(id, NULL, &value, sizeof value, NULL, IBV_SEND_INLINE) == 0);
}

static long receive_value(struct rdma_cm_id *id) {
  struct ibv_wc wc;
  while (ibv_poll_cq(id->recv_cq, 1, &wc) == 0) {
  }
  CHECK(wc.status == IBV_WC_SUCCESS);
  long *slot = (long *)wc.wr_id;
  long value = *slot;
  CHECK(rdma_post_recv(id, slot, slot, sizeof *slot, mr) == 0);
  return value;
}

static void serve(void) {
  struct rdma_cm_id *id, *listener = endpoint(NULL);
  CHECK(rdma_listen(listener, 1) == 0 && rdma_get_request(listener, &id) == 0);
  post_receives(id);
  CHECK(rdma_accept(id, NULL) == 0);
  for (int i = 0; i < CALLS; i++) {
    long sent_ns = receive_value(id);
    for (long until_ns = now_ns() + SERVICE_NS; now_ns() < until_ns;) {
    }
    send_value(id, sent_ns);
  }
  struct rdma_cm_event *disconnected;
  CHECK(rdma_get_cm_event(id->channel, &disconnected) == 0);
}

static int ascending(const void *a, const void *b) { return (int)(*(long *)a - *(long *)b); }

static void call(void) {
  static long took_ns[CALLS];
  struct rdma_cm_id *id = endpoint("server");
  post_receives(id);
  CHECK(rdma_connect(id, NULL) == 0);
  for (int sent = 0, done = 0; done < CALLS; done++) {
    for (; sent < CALLS && sent - done < atoi(arguments[2]); sent++) {
      send_value(id, now_ns());
    }
    long sent_ns = receive_value(id);
    took_ns[done] = now_ns() - sent_ns;
  }
  qsort(took_ns, CALLS, sizeof(long), ascending);
  printf("%ld %ld\n", took_ns[CALLS / 2], took_ns[CALLS * 99 / 100]);
  CHECK(rdma_disconnect(id) == 0);
}

MAIN(CASE(serve), CASE(call))
