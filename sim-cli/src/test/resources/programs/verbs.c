/* What libibverbs promises, and rdma-core's own tests do not try. */
#include <dlfcn.h>
#include <endian.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "endpoint.h"

static struct ibv_send_wr write_to(uint64_t address, uint32_t rkey) {
  return (struct ibv_send_wr){.opcode = IBV_WR_RDMA_WRITE, .wr.rdma = {address, rkey}};
}

static void join(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void payloads(void) {
  struct endpoint end = looped(IBV_QPT_RC, 16);
  char on_stack[] = "inline, unregistered";
  post_receive(end.qp, NULL, range(&end, 100, 64));
  struct ibv_send_wr send = {
      .opcode = IBV_WR_SEND_WITH_IMM, .send_flags = IBV_SEND_INLINE, .imm_data = htobe32(7)};
  CHECK(post(end.qp, send, (struct ibv_sge){(uintptr_t)on_stack, sizeof on_stack, 0}) == 0);
  on_stack[0] = 'X';
  struct ibv_wc wc = next_receive(end.cq);
  CHECK(wc.byte_len == sizeof on_stack && be32toh(wc.imm_data) == 7);
  CHECK(strcmp(end.buffer + 100, "inline, unregistered") == 0);

  struct ibv_mr *moved = ibv_reg_mr_iova(end.pd, end.buffer + 8192, 4096, 0x7000, ALL_ACCESS);
  CHECK(moved && post(end.qp, write_to(0x7010, moved->rkey), range(&end, 100, 7)) == 0);
  CHECK(next_completion(end.cq).status == IBV_WC_SUCCESS);
  CHECK(strcmp(end.buffer + 8192 + 16, "inline,") == 0);
}

static void replies(void) {
  struct endpoint end = looped(IBV_QPT_UD, 16);
  end.address.is_global = 1;
  struct ibv_ah *ah = ibv_create_ah(end.pd, &end.address);
  for (int round = 0; round < 2; round++) {
    post_receive(end.qp, NULL, range(&end, 4096, 140));
    struct ibv_send_wr send = {.opcode = IBV_WR_SEND, .wr.ud = {ah, end.qp->qp_num, QKEY}};
    CHECK(ah && post(end.qp, send, range(&end, 0, 100)) == 0);
    struct ibv_wc wc = next_receive(end.cq);
    CHECK(wc.byte_len == 140 && (wc.wc_flags & IBV_WC_GRH) && wc.src_qp == end.qp->qp_num);
    CHECK(ibv_destroy_ah(ah) == 0);
    ah = ibv_create_ah_from_wc(end.pd, &wc, (struct ibv_grh *)(end.buffer + 4096), 1);
  }
}

static void channels(void) {
  struct endpoint end = looped(IBV_QPT_RC, 16);
  struct pollfd channel = {end.channel->fd, POLLIN, 0};
  struct ibv_cq *cq;
  void *cq_context;
  CHECK(fcntl(channel.fd, F_SETFL, O_NONBLOCK) == 0 && ibv_req_notify_cq(end.cq, 0) == 0);
  CHECK(ibv_get_cq_event(end.channel, &cq, &cq_context) == -1 && errno == EAGAIN);
  CHECK(post(end.qp, write_to((uintptr_t)end.buffer, end.mr->rkey), range(&end, 0, 8)) == 0);
  CHECK(poll(&channel, 1, 1) == 1);
  CHECK(ibv_get_cq_event(end.channel, &cq, &cq_context) == 0 && cq == end.cq);
  ibv_ack_cq_events(cq, 1);
  /* Arming before the poll, as ib_send_lat -e does, gives no second event. */
  CHECK(ibv_req_notify_cq(end.cq, 0) == 0 && poll(&channel, 1, 1) == 0);

  CHECK(ibv_destroy_comp_channel(end.channel) == EBUSY && ibv_destroy_cq(end.cq) == EBUSY);
  CHECK(ibv_dealloc_pd(end.pd) == EBUSY);
  CHECK(ibv_destroy_qp(end.qp) == 0 && ibv_destroy_cq(end.cq) == 0);
  CHECK(ibv_destroy_comp_channel(end.channel) == 0 && ibv_dereg_mr(end.mr) == 0);
  CHECK(ibv_dealloc_pd(end.pd) == 0 && ibv_close_device(end.context) == 0);
}

static void expect_event(struct ibv_context *context, enum ibv_event_type type, void *element) {
  struct ibv_async_event event;
  CHECK(ibv_get_async_event(context, &event) == 0);
  CHECK(event.event_type == type && (void *)event.element.qp == element);
  ibv_ack_async_event(&event);
}

static void events(void) {
  struct endpoint end = open_endpoint();
  struct ibv_srq_init_attr srq_init = {.attr = {8, 1, 0}};
  struct ibv_qp_init_attr_ex init = qp_attributes(&end, IBV_QPT_RC, 16);
  CHECK(init.srq = ibv_create_srq(end.pd, &srq_init));
  loop_back(&end, init);
  post_receive(NULL, init.srq, range(&end, 0, 64));
  post_receive(NULL, init.srq, range(&end, 0, 64));
  struct ibv_srq_attr limit = {.srq_limit = 2};
  CHECK(ibv_modify_srq(init.srq, &limit, IBV_SRQ_LIMIT) == 0);
  CHECK(ibv_query_srq(init.srq, &limit) == 0 && limit.srq_limit == 2 && limit.max_wr >= 8);
  CHECK(post(end.qp, (struct ibv_send_wr){.opcode = IBV_WR_SEND}, range(&end, 0, 8)) == 0);
  expect_event(end.context, IBV_EVENT_SRQ_LIMIT_REACHED, init.srq);
  next_receive(end.cq);
  CHECK(ibv_modify_qp(end.qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_ERR}, IBV_QP_STATE) == 0);
  expect_event(end.context, IBV_EVENT_QP_LAST_WQE_REACHED, end.qp);
  CHECK(ibv_destroy_srq(init.srq) == EBUSY);
  CHECK(ibv_destroy_qp(end.qp) == 0 && ibv_destroy_srq(init.srq) == 0);
}

/* The list is longer than one call to the simulator holds, and than the queue. */
static void long_list(void) {
  enum { COUNT = 8000 };
  static struct ibv_send_wr list[COUNT];
  static uint64_t numbers[COUNT];
  static struct ibv_sge sges[COUNT];
  struct endpoint end = looped(IBV_QPT_RC, 4000);
  for (int i = 0; i < COUNT; i++) {
    numbers[i] = i + 1;
    sges[i] = (struct ibv_sge){(uintptr_t)&numbers[i], 8, 0};
    list[i] = write_to((uintptr_t)end.buffer + 8UL * i, end.mr->rkey);
    list[i].wr_id = i;
    list[i].sg_list = &sges[i];
    list[i].num_sge = 1;
    list[i].send_flags = IBV_SEND_INLINE | IBV_SEND_SIGNALED;
    list[i].next = i + 1 < COUNT ? &list[i + 1] : NULL;
  }
  struct ibv_send_wr *bad = NULL;
  CHECK(ibv_post_send(end.qp, list, &bad) == ENOMEM && bad - list >= 4000);
  for (int i = 0; i < bad - list; i++) {
    CHECK(next_completion(end.cq).wr_id == (uint64_t)i);
  }
  CHECK(memcmp(end.buffer, numbers, 8 * (bad - list)) == 0);
  CHECK(((uint64_t *)end.buffer)[bad - list] == 0);
}

static int write_batch(struct endpoint *end, uint32_t count, uint64_t value) {
  struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(end->qp);
  ibv_wr_start(qp);
  for (uint32_t i = 0; i < count; i++) {
    qp->wr_id = value;
    qp->wr_flags = IBV_SEND_SIGNALED;
    ibv_wr_rdma_write(qp, end->mr->rkey, (uintptr_t)end->buffer + 8UL * i);
    ibv_wr_set_inline_data(qp, &value, 8);
  }
  return ibv_wr_complete(qp);
}

static void batches(void) {
  struct endpoint end = open_endpoint();
  struct ibv_qp_init_attr_ex init = qp_attributes(&end, IBV_QPT_RC, 16);
  init.comp_mask |= IBV_QP_INIT_ATTR_SEND_OPS_FLAGS;
  init.send_ops_flags = IBV_QP_EX_WITH_RDMA_WRITE;
  CHECK(end.qp = ibv_create_qp_ex(end.context, &init));
  connect_qp(end.qp, end.address, end.qp->qp_num);
  CHECK(write_batch(&end, init.cap.max_send_wr / 2 + 1, 1) == 0);
  CHECK(write_batch(&end, init.cap.max_send_wr, 2) == ENOMEM);
  CHECK(write_batch(&end, 1, 3) == 0);
  for (uint64_t id = 1; id != 3; id = next_completion(end.cq).wr_id) {
    CHECK(id == 1);
  }
  CHECK(((uint64_t *)end.buffer)[0] == 3 && ((uint64_t *)end.buffer)[1] == 1);
}

static void timestamps(void) {
  struct endpoint end = open_endpoint();
  struct ibv_cq_init_attr_ex attr = {.cqe = 8, .wc_flags = IBV_WC_EX_WITH_COMPLETION_TIMESTAMP};
  struct ibv_cq_ex *cq = ibv_create_cq_ex(end.context, &attr);
  CHECK(cq);
  end.cq = ibv_cq_ex_to_cq(cq);
  loop_back(&end, qp_attributes(&end, IBV_QPT_RC, 16));
  struct ibv_values_ex before = {.comp_mask = IBV_VALUES_MASK_RAW_CLOCK};
  CHECK(ibv_query_rt_values_ex(end.context, &before) == 0);
  usleep(500);
  CHECK(post(end.qp, write_to((uintptr_t)end.buffer, end.mr->rkey), range(&end, 0, 8)) == 0);
  usleep(500);
  CHECK(ibv_start_poll(cq, &(struct ibv_poll_cq_attr){0}) == 0);
  uint64_t after_ns = ibv_wc_read_completion_ts(cq) - before.raw_clock.tv_nsec;
  CHECK(after_ns > 500000 && after_ns < 600000 && ibv_next_poll(cq) == ENOENT);
  ibv_end_poll(cq);
}

struct target {
  uint32_t qpn;
  uint32_t rkey;
  uint32_t srqn;
};

/* A parent writes to its child, whose buffer has the same address as its own. */
static void two_processes(void) {
  static volatile char word[8];
  int up[2];
  int down[2];
  CHECK(pipe(up) == 0 && pipe(down) == 0);
  pid_t child = fork();
  struct endpoint end = open_endpoint();
  struct ibv_qp_init_attr_ex init = qp_attributes(&end, IBV_QPT_RC, 16);
  struct ibv_mr *mr = ibv_reg_mr(end.pd, (void *)word, sizeof word, ALL_ACCESS);
  CHECK(mr && (end.qp = ibv_create_qp_ex(end.context, &init)));
  struct target own = {end.qp->qp_num, mr->rkey, 0};
  struct target peer;
  CHECK(write(child ? down[1] : up[1], &own, sizeof own) == sizeof own);
  CHECK(read(child ? up[0] : down[0], &peer, sizeof peer) == sizeof peer);
  connect_qp(end.qp, end.address, peer.qpn);
  if (child == 0) {
    while (word[0] != 'x') {
    }
    exit(0);
  }
  usleep(1000);
  end.buffer[0] = 'x';
  CHECK(post(end.qp, write_to((uintptr_t)word, peer.rkey), range(&end, 0, 1)) == 0);
  CHECK(next_completion(end.cq).status == IBV_WC_SUCCESS && word[0] == 0);
  join(child);

  /* The child's QP and keys have gone with it. */
  usleep(1000);
  CHECK(post(end.qp, write_to((uintptr_t)word, peer.rkey), range(&end, 0, 1)) == 0);
  CHECK(next_completion(end.cq).status == IBV_WC_RETRY_EXC_ERR);
}

static struct ibv_xrcd *open_xrcd(struct endpoint *end, FILE *file, int flags) {
  struct ibv_xrcd_init_attr attr = {IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS, fileno(file),
                                    flags};
  return ibv_open_xrcd(end->context, &attr);
}

/* A child makes the target QP, its parent opens it, and it outlives the child. */
static void shared_xrc(void) {
  FILE *file = tmpfile();
  int up[2];
  int down[2];
  uint32_t qpn;
  CHECK(file && pipe(up) == 0 && pipe(down) == 0);
  pid_t child = fork();
  struct endpoint end = open_endpoint();
  if (child == 0) {
    struct ibv_qp_init_attr_ex init = {.qp_type = IBV_QPT_XRC_RECV,
                                       .comp_mask = IBV_QP_INIT_ATTR_XRCD,
                                       .xrcd = open_xrcd(&end, file, O_CREAT)};
    CHECK(end.qp = ibv_create_qp_ex(end.context, &init));
    CHECK(write(up[1], &end.qp->qp_num, 4) == 4 && read(down[0], &qpn, 4) == 4);
    exit(0);
  }
  CHECK(read(up[0], &qpn, 4) == 4 && !open_xrcd(&end, file, O_CREAT | O_EXCL));
  struct ibv_xrcd *xrcd = open_xrcd(&end, file, 0);
  struct ibv_qp_open_attr open = {IBV_QP_OPEN_ATTR_NUM | IBV_QP_OPEN_ATTR_XRCD |
                                      IBV_QP_OPEN_ATTR_TYPE,
                                  qpn, xrcd, NULL, IBV_QPT_XRC_RECV};
  struct ibv_qp *target = ibv_open_qp(end.context, &open);
  CHECK(target && write(down[1], &qpn, 4) == 4);
  join(child);
  usleep(1000);

  struct ibv_srq_init_attr_ex srq_init = {.attr = {8, 1, 0},
                                          .comp_mask =
                                              IBV_SRQ_INIT_ATTR_TYPE | IBV_SRQ_INIT_ATTR_PD |
                                              IBV_SRQ_INIT_ATTR_XRCD | IBV_SRQ_INIT_ATTR_CQ,
                                          .srq_type = IBV_SRQT_XRC,
                                          .pd = end.pd,
                                          .xrcd = xrcd,
                                          .cq = end.cq};
  struct ibv_srq *srq = ibv_create_srq_ex(end.context, &srq_init);
  struct ibv_qp_init_attr_ex init = qp_attributes(&end, IBV_QPT_XRC_SEND, 16);
  CHECK(srq && (end.qp = ibv_create_qp_ex(end.context, &init)));
  connect_qp(target, end.address, end.qp->qp_num);
  connect_qp(end.qp, end.address, qpn);
  post_receive(NULL, srq, range(&end, 1000, 100));
  struct ibv_send_wr send = {.opcode = IBV_WR_SEND};
  strcpy(end.buffer, "across");
  CHECK(ibv_get_srq_num(srq, &send.qp_type.xrc.remote_srqn) == 0);
  CHECK(post(end.qp, send, range(&end, 0, 100)) == 0);
  CHECK(next_receive(end.cq).byte_len == 100 && strcmp(end.buffer + 1000, "across") == 0);
  CHECK(ibv_close_xrcd(xrcd) == EBUSY);
}

static void bad_memory(void) {
  struct endpoint end = looped(IBV_QPT_RC, 16);
  char *pages = mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(munmap(pages + 4096, 4096) == 0 && ibv_reg_mr(end.pd, pages, 4096, 0));
  CHECK(!ibv_reg_mr(end.pd, pages, 4096, IBV_ACCESS_LOCAL_WRITE) && errno == EFAULT);
  CHECK(!ibv_reg_mr(end.pd, pages, 8192, 0) && errno == EFAULT);
  CHECK(!ibv_reg_mr(end.pd, NULL, 4096, 0) && errno == EFAULT);
  CHECK(!ibv_reg_mr(end.pd, pages, SIZE_MAX, 0) && errno == EFAULT);
  CHECK(!ibv_reg_mr(NULL, pages, 4096, 0) && errno == EINVAL);

  /* A region whose memory is unmapped afterwards still completes its transfers. */
  CHECK(mprotect(pages, 4096, PROT_READ | PROT_WRITE) == 0);
  struct ibv_mr *gone = ibv_reg_mr(end.pd, pages, 4096, ALL_ACCESS);
  CHECK(gone && munmap(pages, 4096) == 0);
  CHECK(post(end.qp, write_to((uintptr_t)pages, gone->rkey), range(&end, 0, 4096)) == 0);
  CHECK(next_completion(end.cq).status == IBV_WC_SUCCESS);

  CHECK(post(end.qp, write_to(0, 0), (struct ibv_sge){UINT64_MAX, 8, end.mr->lkey}) == 0);
  CHECK(next_completion(end.cq).status == IBV_WC_LOC_PROT_ERR);
}

static void bad_inline_pointer(void) {
  struct endpoint end = looped(IBV_QPT_RC, 16);
  struct ibv_send_wr send = {.opcode = IBV_WR_SEND, .send_flags = IBV_SEND_INLINE};
  post(end.qp, send, (struct ibv_sge){8, 8, 0});
}

static void not_modelled(void) {
  struct endpoint end = looped(IBV_QPT_UD, 16);
  for (int twice = 0; twice < 2; twice++) {
    CHECK(ibv_attach_mcast(end.qp, &end.address.grh.dgid, 0) == EOPNOTSUPP);
    CHECK(!ibv_alloc_null_mr(end.pd) && errno == EOPNOTSUPP);
  }
  CHECK(!ibv_create_cq(end.context, -1, NULL, NULL, 0) && errno == EINVAL);
}

/* The second argument is a file of names, none of which may lead to rdma-core's libraries. */
static void entry_points(void) {
  FILE *names = fopen(arguments[2], "r");
  Dl_info ours;
  Dl_info found;
  char name[100];
  CHECK(names && dladdr(dlsym(RTLD_DEFAULT, "ibv_open_device"), &ours));
  CHECK(!strstr(ours.dli_fname, "libibverbs"));
  while (fscanf(names, "%99s", name) == 1) {
    if (!dladdr(dlsym(RTLD_DEFAULT, name), &found) || found.dli_fbase != ours.dli_fbase) {
      printf("%s\n", name);
    }
  }
}

static void loaded(void) {
  void *library = dlopen("libibverbs.so.1", RTLD_NOW);
  struct ibv_device **(*list)(int *) = dlvsym(library, "ibv_get_device_list", "IBVERBS_1.1");
  int count = 0;
  CHECK(list && list(&count) && count == 1 && dlclose(library) == 0);

  /* Other files are still found from the caller's folder: this one is there, but is a program. */
  CHECK(!dlopen("$ORIGIN/verbs", RTLD_NOW) && strstr(dlerror(), "executable"));
}

static void stalls_after_traffic(void) {
  struct endpoint end = looped(IBV_QPT_RC, 16);
  for (int round = 0; round < 2; round++) {
    usleep(100000);
    CHECK(post(end.qp, write_to((uintptr_t)end.buffer, end.mr->rkey), range(&end, 0, 8)) == 0);
    CHECK(next_completion(end.cq).status == IBV_WC_SUCCESS);
  }
  pause();
}

static void on_any_adapter(void) {
  loaded();
  payloads();
  replies();
  channels();
  events();
  long_list();
  batches();
  two_processes();
  bad_memory();
}

static void on_mlx5(void) {
  timestamps();
  shared_xrc();
}

MAIN(CASE(on_any_adapter), CASE(on_mlx5), CASE(bad_inline_pointer), CASE(not_modelled),
     CASE(entry_points), CASE(stalls_after_traffic))
