package org.hcasim.lab.workload.example;

import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.DatDispatcher;
import org.hcasim.hca.verbs.DatEndpoint;
import org.hcasim.hca.verbs.DatReturn;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.api.JavaWorkload;

/**
 * With uDAPL's own calls, a client binds a window and then writes in batches. It sleeps until a
 * whole batch has completed, peeks to see how many completions wait, and takes them one at a time.
 */
public record DatBatches(int batches, int writesEach) implements JavaWorkload {
  private static final int BYTES = 64;

  @Override
  public void setUp(Hosts hosts) {
    Context server = hosts.one("server").open(0);
    CompletionQueue unused = server.createCq(1);
    QueuePair peer =
        server.createQp(new QpInit(QpType.RC, new QpCaps(1, 1, 1, 1, 0), unused, unused));
    MemoryRegion target = server.register(server.memory().allocate(BYTES), BYTES, Access.ALL);

    Context client = hosts.one("client").open(0);
    CompletionQueue cq = client.createCq(writesEach + 1);
    QueuePair qp =
        client.createQp(new QpInit(QpType.RC, new QpCaps(writesEach + 1, 1, 1, 1, 0), cq, cq));
    Connections.connect(client, qp, server, peer);
    hosts.one("client").start(new Writer(client, qp.dat(), cq, target), 0);
  }

  private final class Writer implements Task {
    private final DatEndpoint endpoint;
    private final CompletionQueue cq;
    private final DatDispatcher events;
    private final MemoryRegion source;
    private final SendRequest write = new SendRequest();
    private final WorkCompletion completion = new WorkCompletion();
    private int window;
    private int batch;
    private int unposted;
    private int inFlight;
    private int toTake;

    Writer(Context context, DatEndpoint endpoint, CompletionQueue cq, MemoryRegion target) {
      this.endpoint = endpoint;
      this.cq = cq;
      events = cq.dat();
      source = context.register(context.memory().allocate(BYTES), BYTES, Access.ALL);
      window = context.allocateKey(KeyKind.WINDOW_TYPE_1, 1);
      write.opcode = Opcode.RDMA_WRITE;
      write.flags = SendFlags.SIGNALED;
      write.sges.add(source.address(), BYTES, source.lkey());
      write.remoteAddress = target.address();
      write.rkey = target.rkey();
    }

    @Override
    public Next step(Cpu cpu) {
      if (inFlight == 0) {
        return batch++ == batches ? Next.DONE : bind();
      }
      if (unposted > 0) {
        require(endpoint.post(write, BYTES, /* quiet= */ true));
        inFlight++;
        if (--unposted == 0) {
          events.notifyAfter(inFlight);
        }
      } else if (toTake > 0) {
        require(events.pollOne(completion));
        toTake--;
        inFlight--;
      } else if (cq.takeEvent()) {
        toTake = events.peek();
        if (toTake < inFlight) {
          // With dapl_event_bit, the bind raises an event of its own before the batch has ended.
          events.notifyAfter(inFlight - toTake);
        }
      } else {
        return Next.BLOCK;
      }
      return Next.AGAIN;
    }

    /** The new key is known at once, so a real client could send it in this very batch. */
    private Next bind() {
      window =
          endpoint
              .bind(0, window, source, source.address(), BYTES, Access.REMOTE_READ)
              .orElseThrow();
      inFlight = 1;
      unposted = writesEach;
      return Next.AGAIN;
    }

    private void require(DatReturn result) {
      if (result != DatReturn.SUCCESS) {
        throw new IllegalStateException("a uDAPL call returned " + result);
      }
    }
  }
}
