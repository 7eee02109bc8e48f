package org.hcasim.lab.workload.example;

import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Protection;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.api.JavaWorkload;

/**
 * Storage writes with T10-DIF, one at a time. For each, the client registers a signature key over
 * plain data, writes through it so that the adapter adds eight bytes to each block, and invalidates
 * it. The whole is recorded as the operation "write".
 */
public record ProtectedWrites(int writes, int blocksEach) implements JavaWorkload {
  private static final int BLOCK_BYTES = 512;

  @Override
  public void setUp(Hosts hosts) {
    Context server = hosts.one("server").open(0);
    CompletionQueue unused = server.createCq(1);
    QueuePair peer =
        server.createQp(new QpInit(QpType.RC, new QpCaps(1, 1, 1, 1, 0), unused, unused));
    long wireBytes = (long) blocksEach * (BLOCK_BYTES + Protection.BYTES);
    MemoryRegion disk = server.register(server.memory().allocate(wireBytes), wireBytes, Access.ALL);

    Context client = hosts.one("client").open(0);
    CompletionQueue cq = client.createCq(4);
    QpInit init = new QpInit(QpType.RC, new QpCaps(4, 1, 1, 1, 0), cq, cq);
    init.signatureOffload = true;
    QueuePair qp = client.createQp(init);
    Connections.connect(client, qp, server, peer);
    hosts.one("client").start(new Writer(hosts.one("client"), client, qp, cq, disk), 0);
  }

  private final class Writer implements Task {
    private final Host host;
    private final Context context;
    private final QueuePair qp;
    private final CompletionQueue cq;
    private final MemoryRegion disk;
    private final SgList data = new SgList();
    private final WorkCompletion[] completions = WorkCompletion.array(1);
    private int key;
    private int finished;
    private long startPs = -1;

    Writer(Host host, Context context, QueuePair qp, CompletionQueue cq, MemoryRegion disk) {
      this.host = host;
      this.context = context;
      this.qp = qp;
      this.cq = cq;
      this.disk = disk;
      long bytes = (long) blocksEach * BLOCK_BYTES;
      MemoryRegion plain = context.register(context.memory().allocate(bytes), bytes, Access.ALL);
      data.add(plain.address(), bytes, plain.lkey());
      key = context.allocateKey(KeyKind.SIGNATURE, 1);
    }

    @Override
    public Next step(Cpu cpu) {
      if (startPs < 0) {
        startPs = cpu.nowPs();
        key = context.nextKey(key);
        if (qp.postSend(new SendRequest[] {register(), write(), invalidate()}, 3) < 3) {
          throw new IllegalStateException("a post was refused with " + qp.refusal());
        }
        return Next.AGAIN;
      }
      if (cq.poll(completions, 1) == 0) {
        return Next.SPIN;
      }
      if (completions[0].status != Status.SUCCESS || context.checkSignature(key) != null) {
        return Next.DONE;
      }
      host.recordOperation("write", startPs, cpu.nowPs());
      startPs = -1;
      return ++finished == writes ? Next.DONE : Next.AGAIN;
    }

    private SendRequest register() {
      Protection onWire = Protection.type1(BLOCK_BYTES, 0, finished * blocksEach);
      SendRequest request = new SendRequest();
      request.opcode = Opcode.REG_SIG_MR;
      request.keyOperation =
          new KeyOperation.RegisterSignature(
              key, Access.LOCAL_READ, data, null, onWire, Protection.CHECK_ALL);
      return request;
    }

    /** The key starts at address 0, and counts the bytes on the wire. */
    private SendRequest write() {
      SendRequest request = new SendRequest();
      request.opcode = Opcode.RDMA_WRITE;
      request.sges.add(0, disk.lengthBytes(), key);
      request.remoteAddress = disk.address();
      request.rkey = disk.rkey();
      return request;
    }

    /** The fence holds it, on FreeBSD, until the write has completed. */
    private SendRequest invalidate() {
      SendRequest request = new SendRequest();
      request.opcode = Opcode.LOCAL_INV;
      request.flags = SendFlags.SIGNALED | SendFlags.FENCE;
      request.invalidateKey = key;
      return request;
    }
  }
}
