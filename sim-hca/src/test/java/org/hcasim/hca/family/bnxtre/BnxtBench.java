package org.hcasim.hca.family.bnxtre;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.family.bnxtre.inspect.BnxtInspector;
import org.hcasim.hca.family.bnxtre.layout.BnxtOptions;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;

/** A bnxt_re bench whose QP starts at PSN 100 with an MTU of 1024. */
final class BnxtBench {
  static final String VARIABLE = "{'chip': 'p7', 'wqe_mode': 'variable', 'msn_table': true}";

  final Bench<BnxtOptions> bench;

  BnxtBench(DriverKind driver, String options) {
    this(driver, options, 4096);
  }

  BnxtBench(DriverKind driver, String options, long pageBytes) {
    BnxtOptions bound = Params.bind(BnxtOptions.class, options);
    bench =
        new Bench<>(new BenchSetup<>(new BnxtInspector(), bound, driver, Layer.ROCE, pageBytes));
    bench.createCq(64);
  }

  BnxtBench connect(int depth) {
    return connect(QpType.RC, new QpCaps(depth, 8, 2, 1, 96));
  }

  BnxtBench connect(QpType type, QpCaps caps) {
    QpAttributes attributes = new QpAttributes();
    attributes.sendPsn = 100;
    attributes.pathMtuBytes = 1024;
    bench.createQp(new QpInit(type, caps, bench.cq(), bench.cq())).connect(attributes);
    return this;
  }

  static SendRequest write(long wrId, int lengthBytes, int flags) {
    SendRequest request = new SendRequest();
    request.wrId = wrId;
    request.opcode = Opcode.RDMA_WRITE;
    request.flags = flags;
    request.sges.add(0x5000, lengthBytes, 0x77);
    return request;
  }

  static SendRequest write(long wrId) {
    return write(wrId, 64, SendFlags.SIGNALED);
  }

  static ReceiveRequest receive(long wrId) {
    ReceiveRequest request = new ReceiveRequest();
    request.wrId = wrId;
    request.sges.add(0x5000, 256, 0x77);
    return request;
  }

  void post(SendRequest... requests) {
    assertThat(bench.qp().postSend(requests, requests.length)).isEqualTo(requests.length);
  }

  void post(int count, SendRequest request) {
    post(Collections.nCopies(count, request).toArray(SendRequest[]::new));
  }

  String sendBytes(long offset, int count) {
    return HexFormat.of()
        .formatHex(bench.ring(QueueKind.SEND).buffer().read(bench.memory(), offset, count));
  }

  List<String> stores() {
    return bench.device().takeStores().stream().map(MmioStore::hex).toList();
  }

  /** Each completion of one poll, as its id and status. */
  List<String> poll(int max) {
    return bench.poll(max).stream().map(wc -> wc.wrId + " " + wc.status).toList();
  }
}
