package org.hcasim.lab.workload.example;

import org.hcasim.hca.verbs.Access;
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
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.api.JavaWorkload;

/** Two hosts pass a counter to and fro by RDMA write, each spinning on its own memory. */
record WritePingPong(int rounds) implements JavaWorkload {
  @Override
  public void setUp(Hosts hosts) {
    Player client = new Player(hosts.one("client").open(0), 1);
    Player server = new Player(hosts.one("server").open(0), 0);
    client.connect(server);
    server.connect(client);
    hosts.one("client").start(client, 0);
    hosts.one("server").start(server, 0);
  }

  private final class Player implements Task {
    private final Context context;
    private final CompletionQueue cq;
    private final QueuePair qp;
    private final MemoryRegion words; // The first is written by the peer, and the second sent.
    private final SendRequest write = new SendRequest();
    private final WorkCompletion[] completions = WorkCompletion.array(4);
    private final int lead;
    private long sent;
    private long completed;

    Player(Context context, int lead) {
      this.context = context;
      this.lead = lead;
      cq = context.createCq(8);
      qp = context.createQp(new QpInit(QpType.RC, new QpCaps(8, 1, 1, 1, 8), cq, cq));
      words = context.register(context.memory().allocate(16), 16, Access.ALL);
    }

    void connect(Player peer) {
      QpAttributes attributes = new QpAttributes();
      attributes.destinationLid = peer.context.lid(0);
      attributes.destinationQpn = peer.qp.number();
      qp.connect(attributes);
      write.opcode = Opcode.RDMA_WRITE;
      write.flags = SendFlags.SIGNALED | SendFlags.INLINE;
      write.sges.add(words.address() + 8, 8, words.lkey());
      write.remoteAddress = peer.words.address();
      write.rkey = peer.words.rkey();
    }

    @Override
    public Next step(Cpu cpu) {
      if (sent == 0) {
        cpu.watch(words.address());
      }
      if (sent < rounds && context.memory().readLongLe(words.address()) + lead > sent) {
        context.memory().writeLongLe(words.address() + 8, ++sent);
        return qp.postSend(write) ? Next.AGAIN : Next.DONE;
      }
      int found = cq.poll(completions, completions.length);
      completed += found;
      return completed == rounds ? Next.DONE : found > 0 ? Next.AGAIN : Next.SPIN;
    }
  }
}
