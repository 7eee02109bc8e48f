package org.hcasim.lab.perftest.output;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.loop.PerftestQp;
import org.hcasim.lab.perftest.loop.Testbed;

/** What a perftest client prints above its table, and the same as {@code test_info}. */
final class Header {
  static final String RULE = "-".repeat(87) + "\n";
  private static final int LABEL_WIDTH = 16;

  private final Settings settings;
  private final StringBuilder text = new StringBuilder();
  private final ObjectNode json = JsonNodeFactory.instance.objectNode();

  Header(Perftest test) {
    settings = test.settings;
    Testbed bed = new Testbed(test.scenario, settings, settings.sizes.get(0));
    text.append(RULE).append(" ".repeat(20)).append(title()).append('\n');
    json.put("test", title().replace(' ', '_'));
    describeConnection();
    describeQueues();
    describePath(bed.client.inlineBytes());
    text.append(RULE);
    bed.client.qps.forEach(qp -> describeAddress("local", qp));
    bed.server.qps.forEach(qp -> describeAddress("remote", qp));
    text.append(RULE);
  }

  String text() {
    return text.toString();
  }

  ObjectNode json() {
    return json;
  }

  private String title() {
    String immediate = settings.opcode.hasImmediate() ? "_imm" : "";
    String verb =
        switch (settings.verb()) {
          case SEND -> "Send" + immediate;
          case WRITE -> "RDMA_Write" + immediate;
          case READ -> "RDMA_Read";
          case ATOMIC -> "Atomic " + settings.atomicType();
        };
    return verb
        + (settings.has(Flag.BIDIRECTIONAL) ? " Bidirectional" : "")
        + (settings.postList > 1 ? " Post List" : "")
        + (settings.measuresLatency() ? " Latency Test" : " BW Test");
  }

  private void describeConnection() {
    String device = Names.printable(settings.command.text(Flag.IB_DEV, settings.device.name()));
    if (settings.has(Flag.EVENTS)) {
      int vector = settings.command.count(Flag.VECTOR, 0, 0, 2048);
      text.append(" Test with events. Using " + device + "_comp" + vector + "\n");
    }
    int qps = settings.command.count(Flag.QP, 1, 1, 16384) * settings.command.printedQpsPerQp();
    pair(
        field("Dual-port", "Dual_port", onOff(settings.has(Flag.DUALPORT))),
        field("Device", "Device", device));
    pair(
        field("Number of qps", "Number_of_qps", qps),
        field("Transport type", "Transport_type", "IB"));
    pair(
        field("Connection type", "Connection_type", settings.transport),
        field("Using SRQ", "Using_SRQ", onOff(settings.usesSrq())));
    pair(
        field(
            "PCIe relax order",
            "PCIe_relax_order",
            settings.has(Flag.DISABLE_PCIE_RELAXED) || settings.command.alwaysOrdersStrictly()
                ? "OFF"
                : "ON"),
        "Lock-free      : OFF");
    pair(
        field("ibv_wr* API", "ibv_wr_API", onOff(settings.device.entry().postsByBuilder())),
        "Using Enhanced Reorder      : OFF");
  }

  private void describeQueues() {
    line("TX depth", "TX_depth", settings.txDepth);
    if (settings.postList > 1) {
      line("Post List", "Post_List", settings.postList);
    }
    if (settings.receivePostList > 1) {
      line("Recv Post List", "Recv_Post_List", settings.receivePostList);
    }
    if (settings.isTwoWaySend()) {
      line("RX depth", "RX_depth", settings.rxDepth);
    }
    if (!settings.measuresLatency()) {
      line("CQ Moderation", "CQ_Moderation", settings.cqModeration);
      line("CQE Poll Batch", "", settings.pollsDynamically() ? "Dynamic" : settings.pollBatch);
    }
  }

  private void describePath(int inlineBytes) {
    line("Mtu", "", settings.mtuBytes + "[B]");
    json.put("Mtu", settings.mtuBytes);
    line("Link type", "Link_type", settings.device.layer() == Layer.IB ? "IB" : "Ethernet");
    if (usesGid()) {
      line("GID index", "GID_index", settings.command.count(Flag.GID_INDEX, 3, 0, 255));
    }
    if (settings.verb().isReadOrAtomic()) {
      line("Outstand reads", "Outstand_reads", settings.outstandingReads);
    } else {
      line("Max inline data", "", inlineBytes + "[B]");
      json.put("Max_inline_data", inlineBytes);
    }
    boolean rdmaCm = settings.has(Flag.RDMA_CM);
    text.append(" rdma_cm QPs\t : ").append(onOff(rdmaCm)).append('\n');
    json.put("rdma_cm_QPs", onOff(rdmaCm));
    boolean overRdmaCm = rdmaCm || settings.has(Flag.COMM_RDMA_CM);
    text.append(' ')
        .append(field("Data ex. method", "Data_ex_method", overRdmaCm ? "rdma_cm" : "Ethernet"));
    if (settings.has(Flag.TOS)) {
      int tos = settings.command.count(Flag.TOS, 0, 0, 255);
      text.append(" \tTOS    : ").append(tos);
      json.put("TOS", tos);
    }
    text.append('\n');
  }

  private void describeAddress(String end, PerftestQp qp) {
    int lid = settings.device.layer() == Layer.IB ? qp.endpoint().lid() : 0;
    text.append(
        Format.format(
            " %s address: LID %s", end, lid == 0 ? "0000" : Format.format("0x%02x", lid)));
    text.append(Format.format(" QPN 0x%04x PSN 000000", qp.endpoint().qp.number()));
    if (settings.verb().isReadOrAtomic()) {
      text.append(Format.format(" OUT 0x%02x", settings.outstandingReads));
    }
    if (!settings.opcode.isSend()) {
      text.append(
          Format.format(" RKey 0x%06x VAddr 0x%014x", qp.sendArea().region().rkey(), qp.address()));
    }
    text.append('\n');
    if (usesGid()) {
      text.append(" GID: ").append("00:".repeat(10));
      text.append(Format.format("255:255:192:00:02:%02d\n", qp.endpoint().lid()));
    }
  }

  private boolean usesGid() {
    return settings.device.layer() == Layer.ROCE || settings.has(Flag.GID_INDEX);
  }

  private void pair(String left, String right) {
    text.append(' ').append(left).append("\t\t").append(right).append('\n');
  }

  private void line(String label, String key, Object value) {
    text.append(' ').append(field(label, key, value)).append('\n');
  }

  /** Returns the field as it is printed, and adds it to the JSON unless {@code key} is empty. */
  private String field(String label, String key, Object value) {
    if (!key.isEmpty() && value instanceof Integer number) {
      json.put(key, number);
    } else if (!key.isEmpty()) {
      json.put(key, value.toString());
    }
    boolean isSecond = List.of("Device", "Transport type", "Using SRQ").contains(label);
    return Strings.padEnd(label, LABEL_WIDTH - (isSecond ? 1 : 0), ' ') + ": " + value;
  }

  private static String onOff(boolean on) {
    return on ? "ON" : "OFF";
  }
}
