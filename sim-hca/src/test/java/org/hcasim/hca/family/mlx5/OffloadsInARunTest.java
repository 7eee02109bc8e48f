package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.driver.DriverKind.KERNEL;
import static org.hcasim.hca.driver.DriverKind.USER;

import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.host.cpu.CpuActivity;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.Segmentation;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** LSO, management QPs, scatter to CQE, and what posting costs a thread. */
class OffloadsInARunTest {
  private static final int GRH_BYTES = 40;

  @Test
  void lsoSendsEachSegmentBehindTheHeader() {
    TwoHosts hosts =
        filled(Benches.twoHosts(KERNEL, ""))
            .connectWith(QpType.UD, init -> init.maxTsoHeaderBytes = 64);
    for (int i = 0; i < 4; i++) {
      hosts.b.postReceive(2048 * i, 2048);
    }
    SendRequest send = datagram(hosts, Opcode.TSO, 2000);
    send.segmentation = new Segmentation(hosts.a.at(3000), 54, 900);

    assertThat(hosts.a.run(send)).containsExactly(Status.SUCCESS);

    assertThat(hosts.b.poll())
        .extracting(wc -> wc.byteCount - GRH_BYTES)
        .containsExactly(954L, 954L, 254L);
    for (int i = 0; i < 3; i++) {
      int length = i < 2 ? 900 : 200;
      assertThat(hosts.b.read(2048 * i + GRH_BYTES, 54 + length))
          .isEqualTo(Bytes.concat(hosts.a.read(3000, 54), hosts.a.read(900 * i, length)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SMI", "GSI"})
  void aManagementQpCarriesADatagram(QpType type) {
    TwoHosts hosts = filled(Benches.twoHosts(KERNEL, "")).connect(type);
    hosts.b.postReceive(0, 1024);

    assertThat(hosts.a.run(datagram(hosts, Opcode.SEND, 256))).containsExactly(Status.SUCCESS);
    assertThat(hosts.b.read(GRH_BYTES, 256)).isEqualTo(hosts.a.read(0, 256));
  }

  @ParameterizedTest
  @CsvSource({
    "'', 32, true",
    "'', 33, false",
    "'''cqe_size'': 128', 64, true",
    "'''cqe_size'': 128', 65, false",
    "'''scatter_to_cqe'': false', 8, false"
  })
  void aScatteredSendReachesItsBufferOnlyWhenPolled(String options, int length, boolean scattered) {
    TwoHosts hosts = filled(Benches.twoHosts(USER, options)).connect(QpType.RC);
    hosts.b.postReceive(0, 100);
    byte[] data = hosts.a.read(0, length);

    hosts.a.run(hosts.a.transfer(Opcode.SEND, 0, 0, length));

    assertThat(hosts.b.read(0, length)).isEqualTo(scattered ? new byte[length] : data);
    assertThat(hosts.b.poll()).hasSize(1);
    assertThat(hosts.b.read(0, length)).isEqualTo(data);
  }

  @ParameterizedTest
  @CsvSource({"RDMA_READ, 32, true", "ATOMIC_FETCH_AND_ADD, 8, true", "RDMA_READ, 32, false"})
  void aResultIsScatteredOnlyWhereEveryRequestIsSignalled(
      Opcode opcode, int length, boolean signalAll) {
    TwoHosts hosts =
        filled(Benches.twoHosts(USER, ""))
            .connectWith(QpType.RC, init -> init.signalAll = signalAll);
    byte[] data = hosts.a.read(0, length);

    hosts.b.qp.postSend(hosts.b.transfer(opcode, hosts.a.region.rkey(), hosts.a.at(0), length));
    hosts.scheduler.run();

    assertThat(hosts.b.read(0, length)).isEqualTo(signalAll ? new byte[length] : data);
    assertThat(hosts.b.poll()).extracting(wc -> wc.byteCount).containsExactly((long) length);
    assertThat(hosts.b.read(0, length)).isEqualTo(data);
  }

  /** A post is 140 ns, of which the doorbell is 98, and each 64 bytes copied are 6 ns. */
  @ParameterizedTest
  @CsvSource({
    "'',                        1, false, 146", // one block by BlueFlame
    "'''blueflame'': false',     1, false, 140",
    "'',                        1, true,  155", // 32 bytes inline, then two blocks
    "'',                        4, false, 266",
    "'''wqe_signature'': true',  4, false, 284", // and four sums of 48 bytes
  })
  void postingCostsTheThread(String options, int count, boolean inline, long expectedNs) {
    TwoHosts hosts = Benches.twoHosts(USER, options).connect(QpType.RC);
    SendRequest write = write(hosts);
    write.flags = inline ? SendFlags.INLINE : 0;

    CpuThread thread = postOnce(hosts, new SendRequest[] {write, write, write, write}, count);
    hosts.scheduler.run();

    assertThat(
            thread.spentPs(CpuActivity.POST)
                + thread.spentPs(CpuActivity.DOORBELL)
                + thread.spentPs(CpuActivity.COPY))
        .isEqualTo(1000 * expectedNs);
  }

  @ParameterizedTest
  @CsvSource({"0, 1, 3", "0, 2, 2", "1, 1, 2", "3, 1, 0"})
  void threadsWaitOnlyOnARegisterThatTheirQpsShare(int dedicated, int shared, long waiting) {
    TwoHosts hosts =
        Benches.twoHosts(
            USER, "'dedicated_registers': " + dedicated + ", 'shared_registers': " + shared);
    List<CpuThread> threads = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      threads.add(postOnce(hosts.connect(QpType.RC), new SendRequest[] {write(hosts)}, 1));
    }
    hosts.scheduler.run();

    assertThat(threads.stream().filter(thread -> thread.spentPs(CpuActivity.LOCK) > 0).count())
        .isEqualTo(waiting);
    assertThat(hosts.a.poll()).hasSize(4);
  }

  private static CpuThread postOnce(TwoHosts hosts, SendRequest[] list, int count) {
    QueuePair qp = hosts.a.qp;
    Task task =
        cpu -> {
          qp.postSend(list, count);
          return Task.Next.DONE;
        };
    return hosts.a.host.processor().start(task, 0);
  }

  private static SendRequest write(TwoHosts hosts) {
    return hosts.a.transfer(Opcode.RDMA_WRITE, hosts.b.region.rkey(), hosts.b.at(0), 32);
  }

  private static TwoHosts filled(TwoHosts hosts) {
    byte[] bytes = new byte[4096];
    new Random(1).nextBytes(bytes);
    hosts.a.write(0, bytes);
    return hosts;
  }

  private static SendRequest datagram(TwoHosts hosts, Opcode opcode, int lengthBytes) {
    SendRequest send = hosts.a.transfer(opcode, 0, 0, lengthBytes);
    send.addressHandle =
        hosts.a.context.createAddressHandle(AddressAttributes.of(hosts.b.context.lid(0), 0));
    send.remoteQpn = hosts.b.qp.number();
    return send;
  }
}
