package org.hcasim.lab.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.hcasim.core.Engine.Threads;
import org.hcasim.fabric.partition.Partitioning;
import org.hcasim.lab.capture.Tshark.Frame;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.RunOptions;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.trace.TraceWindow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureTest {
  private static final ScenarioSource VERBS =
      ScenarioSource.parse(
          """
          {"verify_data": true,
           "hosts": {"a": {"adapter": "connectx-6"}, "b": {"adapter": "connectx-6"}},
           "fabric": {"mtu": 1024, "rate": "100Gbps"},
           "workloads": {
             "write": {"from": "a", "to": "b", "size": 2501, "messages_per_qp": 4},
             "imm": {"from": "a", "to": "b", "op": "write_imm", "size": {"9": 1, "3000": 1}, "messages_per_qp": 8},
             "send": {"from": "a", "to": "b", "op": "send", "size": {"64": 1, "3000": 1}, "messages_per_qp": 8},
             "read": {"from": "a", "to": "b", "op": "read", "size": {"1": 1, "3000": 1}, "messages_per_qp": 8},
             "add": {"from": "a", "to": "b", "op": "fetch_add", "messages_per_qp": 3},
             "swap": {"from": "a", "to": "b", "op": "compare_swap", "messages_per_qp": 3},
             "uc": {"from": "a", "to": "b", "size": 3000, "messages_per_qp": 2, "qp": {"type": "uc"}},
             "xrc": {"from": "a", "to": "b", "op": "send", "size": 3000, "messages_per_qp": 2, "qp": {"type": "xrc"}},
             "ud": {"from": "a", "to": "b", "op": "send", "size": 100, "messages_per_qp": 2, "qp": {"type": "ud"}}}}
          """);
  private static final ScenarioSource INCAST =
      ScenarioSource.parse(
          """
          {"hosts": {"node": {"count": 6, "adapter": "connectx-6"}},
           "fabric": {"layer": "roce", "rate": "100Gbps", "mtu": 1024, "topology": "leaf_spine", "hosts_per_leaf": 3, "spines": 1,
                      "link_delay": "1us", "congestion_control": "dcqcn", "pfc": {"xoff": "32KiB"}, "loss": 0.002},
           "workloads": {"w": {"from": "node[0-4]", "to": "node[5]", "size": "32KiB", "messages_per_qp": 4, "qp": {"sl": 3, "timeout": 8}}}}
          """);
  private static final CaptureRequest ALL_SWITCHES =
      request(CaptureRequest.DEFAULT_LIMIT_BYTES, "leaf0", "leaf1");

  @TempDir Path folder;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Captured(Result result, byte[] bytes, String notice) {}

  @ParameterizedTest
  @CsvSource({"roce, 58, 24", "ib, 26, 0"})
  void aRunsCaptureHasThePsnsAndLengthsThatItSent(String layer, int fixedBytes, int uncapturedBytes)
      throws Exception {
    Captured run =
        capture(
            VERBS.withAll(List.of("fabric.layer=" + layer)),
            request(1 << 20, "a"),
            RunOptions.QUIET);

    List<Frame> frames = Tshark.read(run.bytes(), folder);

    assertThat(frames)
        .noneMatch(
            frame -> frame.has("_ws.malformed") || frame.text("ip.checksum.status").equals("0"));
    assertThat(frames.size())
        .isEqualTo(
            (int)
                (run.result().number("fabric.counters.data_packets")
                    + run.result().number("fabric.counters.ack_packets")));
    List<Frame> sent = on(frames, "a -> switch");
    assertThat(sent.stream().mapToLong(frame -> frame.number("frame.len") + uncapturedBytes).sum())
        .isEqualTo(
            run.result().fields().fabric().hottestLinks().stream()
                .filter(link -> link.link().equals("a -> switch"))
                .findAny()
                .orElseThrow()
                .wireBytes());
    assertThat(sent)
        .extracting(CaptureTest::timeNs)
        .isSorted()
        .allMatch(ns -> ns > 500 && ns < run.result().number("simulated_ns"));
    // Each write of 2,501 bytes is 1,024 with a RETH, 1,024, and 453 padded to 456.
    long qp =
        sent.stream()
            .filter(frame -> frame.text("reth.dmalen").equals("2501"))
            .findAny()
            .orElseThrow()
            .number("bth.destqp");
    List<Frame> writes = sent.stream().filter(frame -> frame.number("bth.destqp") == qp).toList();
    long first = writes.get(0).number("bth.psn");
    assertThat(writes)
        .extracting(frame -> frame.number("bth.psn"))
        .isEqualTo(LongStream.range(first, first + 12).boxed().toList());
    for (int i = 0; i < writes.size(); i++) {
      assertThat(writes.get(i).number("frame.len") - fixedBytes)
          .isEqualTo(List.of(1040L, 1024L, 456L).get(i % 3));
    }
  }

  @Test
  void pausesMarksCnpsAndLossesAreThoseThatTheResultCounts() throws Exception {
    Captured run = capture(INCAST, ALL_SWITCHES, RunOptions.QUIET);

    List<Frame> frames = Tshark.read(run.bytes(), folder);

    assertThat(frames).noneMatch(frame -> frame.has("_ws.malformed"));
    assertThat(frames).extracting(CaptureTest::timeNs).isSorted();
    assertThat(count(frames, "macc.cbfc.pause_time.c3", "65535"))
        .isPositive()
        .isEqualTo(run.result().number("fabric.counters.pauses"));
    assertThat(count(frames, "macc.cbfc.enbv", "0x0008"))
        .isEqualTo(2 * run.result().number("fabric.counters.pauses"));
    assertThat(count(frames, "frame.comment", "Lost on this link"))
        .isPositive()
        .isEqualTo(run.result().number("fabric.counters.drops"));
    assertThat(count(on(frames, "node[5] -> leaf1"), "bth.opcode", "129"))
        .isPositive()
        .isEqualTo(run.result().number("hosts.node.counters.cnps_sent"));
    List<Frame> full = on(frames, "leaf1 -> node[5]");
    assertThat(count(full, "ip.dsfield.ecn", "3")).isPositive();
    // While the link is full, frames follow each other by their time on the wire: 0.08 ns a byte.
    assertThat(timeNs(full.get(60)) - timeNs(full.get(20)))
        .isCloseTo(
            full.subList(20, 60).stream()
                .mapToDouble(frame -> 0.08 * (frame.number("frame.len") + 24))
                .sum(),
            within(1.01));
  }

  @Test
  void theFileIsTheSameOnAnyThreadsAndChangesNoResult() {
    Captured one = capture(INCAST, ALL_SWITCHES, RunOptions.ONE_PARTITION);
    RunOptions divided =
        RunOptions.QUIET
            .dividedBy(Partitioning.atRandom(1), Threads.exactly(2))
            .watchedBy(done -> {}, engine -> assertThat(engine.mostThreads()).isEqualTo(2));

    assertThat(capture(INCAST, ALL_SWITCHES, divided).bytes()).isEqualTo(one.bytes());
    assertThat(one.result().text()).isEqualTo(Runner.run(INCAST.check()).text());
  }

  @Test
  void aFileThatReachesItsLimitIsTheStartOfTheWholeOne() {
    Captured cut = capture(INCAST, request(100_000, "leaf0", "leaf1"), RunOptions.QUIET);

    assertThat(cut.bytes().length).isBetween(100_000 - 1200, 100_000);
    assertThat(capture(INCAST, ALL_SWITCHES, RunOptions.QUIET).bytes()).startsWith(cut.bytes());
    assertThat(cut.notice()).contains("where it reached its limit of 100,000 bytes");
  }

  private static CaptureRequest request(long limitBytes, String... links) {
    return new CaptureRequest(List.of(links), TraceWindow.WHOLE_RUN, limitBytes);
  }

  private static Captured capture(
      ScenarioSource source, CaptureRequest request, RunOptions options) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    AtomicReference<Capture> capture = new AtomicReference<>();
    Result result =
        Runner.run(
            source.check(),
            options.startingWith(
                (cluster, workloads) ->
                    capture.set(new Capture(request, cluster.fabric(), "", file::writeBytes))));
    String notice = capture.get().finish();
    return new Captured(result, file.toByteArray(), notice);
  }

  private static List<Frame> on(List<Frame> frames, String link) {
    return frames.stream()
        .filter(frame -> frame.text("frame.interface_name").equals(link))
        .toList();
  }

  private static double count(List<Frame> frames, String field, String value) {
    return (double) frames.stream().filter(frame -> frame.text(field).equals(value)).count();
  }

  private static double timeNs(Frame frame) {
    return 1e9 * Double.parseDouble(frame.text("frame.time_epoch"));
  }
}
