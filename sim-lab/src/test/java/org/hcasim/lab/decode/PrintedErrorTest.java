package org.hcasim.lab.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.lab.decode.Decoder.Known;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each line is filled in from its printer's format string. */
class PrintedErrorTest {
  private static final List<String> WRAPPINGS =
      List.of(
          "%s",
          "It failed again:\r\n```\r\n%s\r\n```\r\nAny ideas?",
          "> > [1,3]<stderr>:%s",
          "Mar 14 10:11:12 node12 kernel: [ 812.100001] %s",
          "- `%s`",
          "\u001b[31m12: **%s**\u001b[0m",
          "{\"log\":\"started\\n%s\\n\",\"stream\":\"stderr\"}",
          "%s\n==== backtrace ====\n 0 0x000000000002cf1c poll()\n 1 0x000000000003ea00 main()\n"
              + " 2 0x000000000003ea10 a()\n 3 0x000000000003ea20 b()\nimage "
              + "3f".repeat(32)
              + " exited with status 1");

  private static final String UCX_STATUS =
      "[n1:%d:0:77] ib_mlx5_log.c:179  %s on mlx5_2:1/RoCE (synd 0x%x vend 0x%x hw_synd 0/0)\n";
  private static final String UCX_QP =
      "[n1:%d:0:77] ib_mlx5_log.c:179  RC QP 0x%x wqe[%d]: %s s-- [rva 0x7f00 rkey 0x99] [rqpn 0x5]\n";

  private static List<ObjectNode> all(String text) {
    return new LogDecoder(null, Known.NOTHING).decode(text, "log").json();
  }

  private static ObjectNode one(String text) {
    List<ObjectNode> found = all(text);
    assertThat(found).as(text).hasSize(1);
    return found.get(0);
  }

  private static String summary(ObjectNode error) {
    return error.get("status").asText() + " " + error.get("vendor_err") + " " + error.get("qpn");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          NCCL | LOC_PROT_ERR 81 null | n1:7:9 [0] net_ib.cu:788 NCCL WARN NET/IB : Got completion with error 4, opcode 1, len 9, vendor err 81
          NCCL | RETRY_EXC_ERR 81 null | NET/IB : Got completion from peer 10.0.0.2<4000> with error 12, opcode 0, len 0, vendor err 81 (Recv)
          NCCL | WR_FLUSH_ERR 249 null | NET/IB: Got completion from peer fe80::1%ib0<4000> with status=5 opcode=32611 len=0 vendor err 249 (Send) hca mlx5_1
          NCCL | REM_ACCESS_ERR 136 null | NET/IB: Got completion from peer n2<4000> with status=IBV_WC_REM_ACCESS_ERR(10) opcode=IBV_WC_SEND(0) reqSize=8 vendor_err=136 req_type=Send
          NCCL | RNR_RETRY_EXC_ERR null 300 | NET/IB: f: Got completion with error (devIndex=0, wc->status=(IBV_WC_RNR_RETRY_EXC_ERR)13, wc->opcode=(IBV_WC_SEND)0, wc->wr_id=3, wc->qp_num=300, wc->byte_len=0)
          UCX | REM_INV_REQ_ERR 138 4660 | ib_mlx5_log.c:113  UCX  ERROR Error on QP 0x1234 wqe[9]: Invalid request (synd 0x12 vend 0x8a) opcode SEND
          UCX | REM_ACCESS_ERR 136 null | ib_mlx5_log.c:139  Remote access on mlx5_0:1/IB (synd 0x13 vend 0x88 hw_synd 0/0)
          UCX | RETRY_EXC_ERR 129 4660 | send completion with error: transport retry counter exceeded [qpn 0x1234 wrid 0x3 vendor_err 0x81]
          UCX | RETRY_EXC_ERR 129 4660 | UCX  ERROR Send completion with error on qp 0x1234: transport retry counter exceeded syndrome 0x81
          UCX | GENERAL_ERR 0 null | Fatal: receive completion[0] with error on mlx5_2/0x55aa00001000: general error, vendor_err 0x0 wr_id 0x55aa00002000
          libfabric | REM_ACCESS_ERR null null | libfabric:7:ofi_rxm:cq:f():9<warn> fi_cq_readerr: err: Input/output error (5), prov_err: remote access error (10)
          libfabric | RETRY_EXC_ERR null null | [error] fabtests:common/shared.c:9: cq_readerr 5 (Input/output error), provider errno: 12 (transport retry counter exceeded)
          libfabric | LOC_PROT_ERR null null | read failed: err 5, prov_errno 4
          SPDK | WR_FLUSH_ERR null null | rdma.c:9:poll: *ERROR*: Error on CQ 0x55aa00001000, (qp state 2, in_error 0) request 0x94000000001, type RECV, status: (5): Work Request Flushed Error
          SPDK | LOC_PROT_ERR null null | nvme_rdma.c:9:f: *ERROR*: CQ error on Queue Pair 0xa2a000, Response Index 12 (4): local protection error
          SPDK | REM_OP_ERR 137 4660 | mlx5_dma.c:9:f: *WARNING*: Error on QP 0x1234 wqe[007]: Remote QP (synd 0x14 vend 0x89 hw 0x0) opcode SEND
          perftest | RETRY_EXC_ERR 129 null | Failed status 12: wr_id 0 syndrom 0x81
          perftest | REM_OP_ERR 137 300 | Failed status 11: qp_num 300 wr_id 0 syndrom 0x89
          perftest | REM_ACCESS_ERR 136 null | Failed status-remote access error (10): wr_id 0 syndrom 0x88
          perftest | RNR_RETRY_EXC_ERR null 300 | Poll send CQ error status=13 qp 300 credit=1 scredit=2
          rdma-core's examples | RETRY_EXC_ERR null null | Failed status transport retry counter exceeded (12) for wr_id 2
          Open MPI | RETRY_EXC_ERR 129 null | error polling LP CQ with status RETRY EXCEEDED ERROR status number 12 for wr_id 1a00 opcode 1  vendor error 129 qp_idx 3
          a kernel ULP | RETRY_EXC_ERR 129 null | ib0: failed cm send event (status=12, wrid=5 vend_err 81)
          a kernel ULP | WR_FLUSH_ERR 249 null | isert: isert_print_wc: recv failure: WR flushed (5) vend_err f9
          a kernel ULP | LOC_QP_OP_ERR 104 null | iser: iser_err_comp: command failure: local QP operation error (2) vend_err 68
          a kernel ULP | MW_BIND_ERR null null | nvme nvme0: MEMREG for CQE 0x00000000a1b2c3d4 failed with status memory management operation error (6)
          a kernel ULP | WR_FLUSH_ERR null null | scsi host7: ib_srp: failed receive status 5
          a kernel ULP | REM_ACCESS_ERR 136 null | svcrdma: Send: remote access error (10/0x88)
          a kernel ULP | RETRY_EXC_ERR 129 null | RDS/IB: send completion on <::1,::2,0> had status 12 (transport retry counter exceeded), vendor err 0x81, disconnecting
          the mlx5 kernel driver | WR_FLUSH_ERR 249 null | infiniband rocep1s0: mlx5_poll_one:530:(pid 0): syndrome 0x5, vendor syndrome 0xf9
          the mlx5 kernel driver | LOC_LEN_ERR 142 300 | rocep1s0/1: QP 300 error: local length error (0x8e 0x0 0x0)
          the mlx5 kernel driver | LOC_ACCESS_ERR 51 300 | mlx5_0/1: QP 300 error: invalid EE context number (0x33 0x0 0x0)
          the mthca or mlx4 driver | LOC_QP_OP_ERR 121 72 | mlx4: local QP operation err (QPN 000048, WQE index 0, vendor syndrome 79, opcode = 5e)
          a program | RETRY_EXC_ERR 129 null | got bad completion with status: 0xc, vendor syndrome: 0x81
          a program | RETRY_EXC_ERR 129 null | wc.status=12 wc.vendor_err=129
          a program | RETRY_EXC_ERR 129 null | wc.status=c wc.vendor_err=81
          a program | REM_ACCESS_ERR 136 4660 | CQE ERR: QPN 0x1234 status 0x13 vendor syndrome 0x88
          a program | REM_INV_REQ_ERR 138 null | poll_cq failed, vendor_err: 8a, status: 9
          a program | RNR_RETRY_EXC_ERR 135 300 | WC error: RNR retry counter exceeded\\n  vendor_err=0x87, qp_num=300
          a program | REM_OP_ERR 137 null | wr_id: 1\\nstatus: 11\\nopcode: 0\\nvendorErr: 137
          a program | LOC_PROT_ERR 81 null | error 4, opcode 0, len 0, vendor err 81
          a program | REM_OP_ERR null null | Work completion error 11
          a program | GENERAL_ERR null null | Process failed for slice (opcode: 0, length: 4096, retry_cnt: 0): general error
          a program | LOC_LEN_ERR null null | we keep getting IBV_WC_LOC_LEN_ERR
          a program | null 136 null | it says vendor_err 0x88
          """)
  void aLineIsReadInItsPrintersBase(String printer, String expected, String line) {
    for (String wrapping : WRAPPINGS) {
      ObjectNode error = one(wrapping.formatted(line));
      if (!line.contains("\\n") || wrapping.equals("%s")) {
        assertThat(summary(error)).as(wrapping).isEqualTo(expected);
        assertThat(error.get("printer").asText()).isEqualTo(printer);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Process exited with status 12",
        "RDMA test: exit status 1",
        "gcc: fatal error: no input files",
        "ibv_poll_cq: wc.status=0 vendor_err=0",
        "HTTP completion failed with status 503",
        "mlx5_core 0000:02:00.0: CQ error on CQN 0x407, syndrome 0x1",
        "vendor_id: 0x02c9, vendor_part_id: 4123, vendor 0x15b3",
        "cq_readerr 5 (Input/output error), provider errno: 12 (Unresponsive receiver)",
        "*ERROR*: CQ error, abort requests after transport retry counter exceeded"
      })
  void otherErrorsAreNoCompletions(String line) {
    assertThatThrownBy(() -> all(line)).hasMessageContaining("no line that reports a failed");
  }

  @Test
  void aBaseThatCannotBeToldGivesBothReadings() {
    ObjectNode error = one("wc status 2, vendor_err 68");
    assertThat(summary(error)).isEqualTo("LOC_QP_OP_ERR null null");
    assertThat(error.get("vendor_err_readings")).hasToString("{\"decimal\":68,\"hex\":104}");
    assertThat(error.get("notes").toString()).contains("cannot be told", "0x44", "0x68");
    assertThat(one("wc status 12").get("notes").toString()).contains("in hex it would be INV_EEC");
  }

  @Test
  void theStatusCanFavourOneBaseAndThenBothAreStillGiven() {
    ObjectNode hex = one("wc status 12, vendor_err 81");
    assertThat(hex.get("vendor_err").asInt()).isEqualTo(0x81);
    assertThat(hex.get("notes").toString()).contains("0x51 if decimal", "read as hex");
    assertThat(one("wc status 4, vendor_err 81").get("vendor_err").asInt()).isEqualTo(81);
  }

  @Test
  void aVendorCodeIsExplainedOnlyForItsFamily() {
    String line =
        "Got completion from peer n2<1> with status=12 opcode=0 len=0 vendor err %d hca %s";
    assertThat(one(line.formatted(129, "mlx5_0")).toString())
        .contains("\"family\":\"mlx5\"", "Vendor code 0x81 is the usual one when no ACK");
    assertThat(one(line.formatted(10, "bnxt_re0")).toString())
        .contains("own number for this status");
    assertThat(one(line.formatted(129, "erdma_0")).toString())
        .contains("\"family\":null", "knows no meaning for vendor code 0x81");
    assertThat(one(line.formatted(129, "nic0")).toString())
        .contains("\"family\":null", "0x81 of mlx5", "does not show the adapter's family");
    assertThat(one(line.formatted(129, "nic0")).has("opcode")).isFalse();
    assertThat(
            new LogDecoder("thor", Known.NOTHING)
                .decode(line.formatted(129, "mlx5_0"), "log")
                .notices())
        .singleElement()
        .asString()
        .contains("another family than --family");
  }

  @Test
  void theSecondLineOfUcxBelongsToItsOwnProcess() {
    List<ObjectNode> errors =
        all(
            UCX_STATUS.formatted(1, "Transport retry count exceeded", 0x15, 0x81)
                + UCX_STATUS.formatted(2, "Remote access error", 0x13, 0x88)
                + UCX_QP.formatted(1, 0x1a2b, 77, "SEND")
                + UCX_QP.formatted(2, 0x40, 3, "RDMA_READ"));
    assertThat(errors)
        .extracting(
            each ->
                summary(each) + " " + each.get("opcode").asText() + " " + each.get("wqe_counter"))
        .containsExactly("RETRY_EXC_ERR 129 6699 SEND 77", "REM_ACCESS_ERR 136 64 RDMA_READ 3");
  }

  @Test
  void repeatsAreCountedWithTheirPeers() {
    String line =
        "NET/IB: Got completion from peer %s<1> with status=%d opcode=0 len=0 vendor err %d";
    String flush = line.formatted("n2", 5, 249);
    String text =
        String.join(
            "\n",
            line.formatted("n2", 12, 129),
            flush + flush,
            line.formatted("n3", 5, 249),
            "so IBV_WC_RETRY_EXC_ERR again");
    List<ObjectNode> errors = all(text);
    assertThat(errors)
        .extracting(
            each -> each.get("status").asText() + " " + each.get("count") + " " + each.get("line"))
        .containsExactly("RETRY_EXC_ERR 1 1", "WR_FLUSH_ERR 3 2");
    assertThat(errors.get(1).at("/all/peer")).hasToString("[\"n2\",\"n3\"]");
    assertThat(new LogDecoder(null, Known.NOTHING).decode(text, "log").text())
        .contains("from line 2, 3 times", "n2, n3", "249 (0xf9)");
  }
}
