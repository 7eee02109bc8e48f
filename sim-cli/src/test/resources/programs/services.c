/* Whole programs of the kinds that users write, each on QPs that are connected to themselves. */
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "cases.h"
#include "endpoint.h"

enum { THREADS = 4, ROUNDS = 50 };

static struct endpoint end;

static void write_once(struct ibv_qp *qp, uint64_t id, uint32_t bytes) {
  struct ibv_send_wr request = {
      .wr_id = id, .opcode = IBV_WR_RDMA_WRITE, .wr.rdma = {(uintptr_t)end.buffer, end.mr->rkey}};
  CHECK(post(qp, request, range(&end, 0, bytes)) == 0);
}

static void write_stream(struct ibv_qp *qp, int count, int depth, uint32_t bytes) {
  for (int posted = 0, done = 0; done < count; done++) {
    for (; posted < count && posted - done < depth; posted++) {
      write_once(qp, 0, bytes);
    }
    CHECK(next_completion(end.cq).status == IBV_WC_SUCCESS);
  }
}

static struct ibv_qp *another_qp(struct ibv_srq *srq) {
  struct ibv_qp_init_attr_ex attributes = qp_attributes(&end, IBV_QPT_RC, 64);
  attributes.srq = srq;
  loop_back(&end, attributes);
  return end.qp;
}

/* phases COUNT DEPTH BYTES PHASES: streams that are 1 ms apart, and then work on the receive queue.
 */
static void phases(void) {
  end = looped(IBV_QPT_RC, 4096);
  for (int phase = 0; phase < atoi(arguments[5]); phase++) {
    usleep(1000);
    write_stream(end.qp, atoi(arguments[2]), atoi(arguments[3]), atoi(arguments[4]));
  }
  for (int i = 0; i < 4096; i++) {
    post_receive(end.qp, NULL, range(&end, 0, 8));
  }
}

/* A deep stream between two messages on a control QP, whose send queue is nearly always empty. */
static void control(void) {
  end = open_endpoint();
  struct ibv_qp *control_qp = another_qp(NULL);
  struct ibv_qp *data_qp = another_qp(NULL);
  write_stream(control_qp, 1, 1, 8);
  struct ibv_send_wr read = {.opcode = IBV_WR_RDMA_READ,
                             .wr.rdma = {(uintptr_t)end.buffer, end.mr->rkey}};
  for (int i = 0; i < 64; i++) {
    CHECK(post(data_qp, read, range(&end, 0, 64)) == 0);
  }
  for (int i = 0; i < 64; i++) {
    CHECK(next_completion(end.cq).status == IBV_WC_SUCCESS);
  }
  write_stream(control_qp, 1, 1, 8);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
static struct ibv_qp *qp_of[THREADS];
static int done_by[THREADS];

static void *write_and_sleep(void *argument) {
  uintptr_t id = (uintptr_t)argument;
  for (int round = 0; round < ROUNDS; round++) {
    write_once(qp_of[id], id, 256);
    pthread_mutex_lock(&lock);
    while (done_by[id] == round) {
      pthread_cond_wait(&progress, &lock);
    }
    pthread_mutex_unlock(&lock);
  }
  return NULL;
}

static void *take_events(void *unused) {
  for (;;) {
    struct ibv_cq *cq;
    void *context;
    CHECK(ibv_get_cq_event(end.channel, &cq, &context) == 0);
    ibv_ack_cq_events(cq, 1);
    CHECK(ibv_req_notify_cq(cq, 0) == 0);
    for (struct ibv_wc wc; ibv_poll_cq(cq, 1, &wc) == 1;) {
      CHECK(wc.status == IBV_WC_SUCCESS);
      pthread_mutex_lock(&lock);
      done_by[wc.wr_id]++;
      pthread_cond_broadcast(&progress);
      pthread_mutex_unlock(&lock);
    }
  }
  return unused;
}

/* Four threads share a CQ, and two more sleep on its channel until they are cancelled. */
static void shared_cq(void) {
  end = open_endpoint();
  CHECK(ibv_req_notify_cq(end.cq, 0) == 0);
  pthread_t threads[THREADS + 2];
  for (int i = 0; i < THREADS; i++) {
    qp_of[i] = another_qp(NULL);
  }
  for (uintptr_t i = 0; i < THREADS + 2; i++) {
    CHECK(pthread_create(&threads[i], NULL, i < THREADS ? write_and_sleep : take_events,
                         (void *)i) == 0);
  }
  for (int i = 0; i < THREADS + 2; i++) {
    CHECK((i < THREADS || pthread_cancel(threads[i]) == 0) && pthread_join(threads[i], NULL) == 0);
  }
  for (int i = 0; i < THREADS; i++) {
    CHECK(ibv_destroy_qp(qp_of[i]) == 0);
  }
  CHECK(ibv_destroy_cq(end.cq) == 0 && ibv_destroy_comp_channel(end.channel) == 0);
  printf("%d\n", done_by[0] + done_by[1] + done_by[2] + done_by[3]);
}

static struct ibv_srq *srq;
static int refills;

static void fill_srq(int count) {
  for (int i = 0; i < count; i++) {
    post_receive(NULL, srq, range(&end, 4096, 64));
  }
  CHECK(ibv_modify_srq(srq, &(struct ibv_srq_attr){.srq_limit = 16}, IBV_SRQ_LIMIT) == 0);
}

static void *refill_on_events(void *unused) {
  for (struct ibv_async_event event; ibv_get_async_event(end.context, &event) == 0;) {
    CHECK(event.event_type == IBV_EVENT_SRQ_LIMIT_REACHED && event.element.srq == srq);
    ibv_ack_async_event(&event);
    refills++;
    fill_srq(32);
  }
  return unused;
}

/* 200 sends, for which a thread posts 32 more receives whenever fewer than 16 are left. */
static void srq_limit(void) {
  end = open_endpoint();
  CHECK(srq = ibv_create_srq(end.pd, &(struct ibv_srq_init_attr){.attr = {64, 1}}));
  fill_srq(48);
  struct ibv_qp *qps[] = {another_qp(srq), another_qp(srq)};
  pthread_t refiller;
  CHECK(pthread_create(&refiller, NULL, refill_on_events, NULL) == 0);
  for (int i = 0; i < 200; i++) {
    CHECK(post(qps[i % 2], (struct ibv_send_wr){.opcode = IBV_WR_SEND}, range(&end, 0, 64)) == 0);
    CHECK(next_receive(end.cq).qp_num == qps[i % 2]->qp_num);
  }
  printf("%d\n", refills);
}

/* reconnect COUNT: makes a CQ and a QP, uses them and destroys them, again and again. */
static void reconnect(void) {
  end = open_endpoint();
  for (int i = atoi(arguments[2]); i > 0; i--) {
    CHECK(end.cq = ibv_create_cq(end.context, 1024, NULL, NULL, 0));
    loop_back(&end, qp_attributes(&end, IBV_QPT_RC, 1024));
    write_stream(end.qp, 2, 2, 64);
    CHECK(ibv_destroy_qp(end.qp) == 0 && ibv_destroy_cq(end.cq) == 0);
  }
  if (arguments[3]) {
    for (;;)
      usleep(1000);
  }
}

/* Lets its CQ overrun, and waits to be told. */
static void overrun(void) {
  end = open_endpoint();
  CHECK(end.cq = ibv_create_cq(end.context, 4, NULL, NULL, 0));
  another_qp(NULL);
  for (int i = 0; i < 32; i++) {
    write_once(end.qp, 0, 8);
  }
  struct ibv_async_event event;
  CHECK(ibv_get_async_event(end.context, &event) == 0 && event.event_type == IBV_EVENT_CQ_ERR);
}

static long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* paced HOW NS: a write every NS. It waits by "clock", "polling", "timerfd" or "timeout". */
static void paced(void) {
  end = looped(IBV_QPT_RC, 64);
  const char *how = arguments[2];
  struct timespec period = {0, atol(arguments[3])};
  int timer = strcmp(how, "timerfd") == 0 ? timerfd_create(CLOCK_MONOTONIC, 0) : -1;
  CHECK(timer < 0 || timerfd_settime(timer, 0, &(struct itimerspec){period, period}, NULL) == 0);
  bool polls = strcmp(how, "polling") == 0;
  struct ibv_wc wc;
  uint64_t expiries;
  for (long i = 0, due_ns = now_ns(); i < 60; i++, due_ns += period.tv_nsec) {
    if (timer >= 0) {
      CHECK(read(timer, &expiries, sizeof expiries) == sizeof expiries);
    } else if (strcmp(how, "timeout") == 0) {
      CHECK(ppoll(&(struct pollfd){end.channel->fd, POLLIN, 0}, 1, &period, NULL) == 0);
    }
    while (now_ns() < due_ns) {
      CHECK(!polls || ibv_poll_cq(end.cq, 1, &wc) >= 0);
    }
    write_once(end.qp, 0, 8);
    CHECK(polls || next_completion(end.cq).status == IBV_WC_SUCCESS);
  }
}

/* One write at a time, with an eye on the clock in case its completion never comes. */
static void wary(void) {
  end = looped(IBV_QPT_RC, 64);
  for (int i = 0; i < 60; i++) {
    write_once(end.qp, 0, 8);
    long until_ns = now_ns() + 1000000;
    for (struct ibv_wc wc; ibv_poll_cq(end.cq, 1, &wc) == 0;) {
      CHECK(now_ns() < until_ns);
    }
  }
}

MAIN(CASE(phases), CASE(control), CASE(shared_cq), CASE(srq_limit), CASE(reconnect), CASE(overrun),
     CASE(paced), CASE(wary))
