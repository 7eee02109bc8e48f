package org.hcasim.lab.workload.example;

import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.Segmentation;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.api.JavaWorkload;

/**
 * Datagrams as IPoIB sends them: each has a header and {@code MSS} bytes. With LSO the client posts
 * several in one request, and the adapter cuts it up.
 */
public record LargeSends(int requests, int segmentsEach) implements JavaWorkload {
  public static final int MSS = 1024;
  private static final int HEADER_BYTES = 44;
  private static final int GRH_BYTES = 40;
  private static final int DEPTH = 16;

  @Override
  public void setUp(Hosts hosts) {
    Context server = hosts.one("server").open(0);
    int serverQpn = listen(hosts.one("server"), server);

    Context client = hosts.one("client").open(0);
    CompletionQueue cq = client.createCq(DEPTH);
    QpInit init = new QpInit(QpType.UD, new QpCaps(DEPTH, 0, 1, 0, 0), cq, cq);
    init.maxTsoHeaderBytes = HEADER_BYTES;
    QueuePair qp = client.createQp(init);
    qp.connect(new QpAttributes());

    int bytes = HEADER_BYTES + segmentsEach * MSS;
    MemoryRegion data = client.register(client.memory().allocate(bytes), bytes, Access.ALL);
    SendRequest send = new SendRequest();
    send.opcode = Opcode.TSO;
    send.flags = SendFlags.SIGNALED;
    send.segmentation = new Segmentation(data.address(), HEADER_BYTES, MSS);
    send.sges.add(data.address() + HEADER_BYTES, bytes - HEADER_BYTES, data.lkey());
    send.addressHandle = client.createAddressHandle(AddressAttributes.of(server.lid(0), 0));
    send.remoteQpn = serverQpn;

    WorkCompletion[] completions = WorkCompletion.array(DEPTH);
    hosts
        .one("client")
        .start(
            new Task() {
              private int posted;
              private int completed;

              @Override
              public Next step(Cpu cpu) {
                if (posted < requests && posted - completed < DEPTH && qp.postSend(send)) {
                  posted++;
                  return Next.AGAIN;
                }
                int found = cq.poll(completions, DEPTH);
                completed += found;
                return completed == requests ? Next.DONE : found > 0 ? Next.AGAIN : Next.SPIN;
              }
            },
            0);
  }

  /** Posts a receive for each datagram, and waits for them all. Returns the QP's number. */
  private int listen(Host host, Context context) {
    int datagrams = requests * segmentsEach;
    CompletionQueue cq = context.createCq(datagrams);
    QueuePair qp =
        context.createQp(new QpInit(QpType.UD, new QpCaps(0, datagrams, 0, 1, 0), cq, cq));
    qp.connect(new QpAttributes());
    int bytes = GRH_BYTES + HEADER_BYTES + MSS;
    MemoryRegion buffer = context.register(context.memory().allocate(bytes), bytes, Access.ALL);
    ReceiveRequest receive = new ReceiveRequest();
    receive.sges.add(buffer.address(), bytes, buffer.lkey());
    for (int i = 0; i < datagrams; i++) {
      qp.postReceive(receive);
    }
    WorkCompletion[] completions = WorkCompletion.array(DEPTH);
    int[] arrived = {0};
    host.start(
        cpu -> {
          int found = cq.poll(completions, DEPTH);
          arrived[0] += found;
          return arrived[0] == datagrams
              ? Task.Next.DONE
              : found > 0 ? Task.Next.AGAIN : Task.Next.SPIN;
        },
        0);
    return qp.number();
  }
}
