package org.hcasim.lab.calibration.input;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.paste.PasteNotices;

/** Reads the file of perftest's {@code --out_json}, as the header and row that it stands for. */
final class PerftestJsonReader {
  /** The title's other underscores are printed too, as in RDMA_Write. */
  private static final Pattern TITLE_SPACE =
      Pattern.compile("_(?=FETCH|CMP|Bidirectional|Post|List|Multicast|BW|Latency|Test)");

  private static final ImmutableMap<String, String> LATENCY_HEADINGS =
      ImmutableMap.of(
          "t_typical", "t_typical[usec]",
          "t_avg", "t_avg[usec]",
          "percentile_99", "99% percentile[usec]",
          "percentile_99.9", "99.9% percentile[usec]");

  private PerftestJsonReader() {}

  static boolean recognises(Input json) {
    return json.get("test_info") != null || json.get("results") != null;
  }

  static MeasuredRun read(Input json, String id, String file, Consumer<String> notices) {
    if (json.get("test_info") == null) {
      throw json.error("it does not say which test it is; run perftest without --output");
    }
    PastedHeader header = header(json.require("test_info"));
    PastedTable table = table(json.require("results"));
    notices.accept(
        file
            + ": perftest's JSON has only the last size, and no flag that its header does not show,"
            + (table.isLatency() ? " such as --use_cuda or -C" : " such as --use_cuda"));
    return json.placing(
        () ->
            new PastedRun(1, null, header, table, false, new PasteNotices(file))
                .toRun(id, file, notice -> notices.accept(file + ": " + notice)));
  }

  private static PastedHeader header(Input info) {
    Input test = info.require("test");
    PastedHeader header = PastedHeader.titled(TITLE_SPACE.matcher(test.text()).replaceAll(" "));
    if (header == null) {
      throw test.expected("a test's title, such as RDMA_Write_BW_Test");
    }
    for (Map.Entry<String, Input> field : info.members().entrySet()) {
      String label = field.getKey().replace("Dual_port", "Dual-port").replace('_', ' ');
      header.read(label + " : " + field.getValue().text());
    }
    return header;
  }

  private static PastedTable table(Input results) {
    List<String> headings = new ArrayList<>(List.of("#bytes", "#iterations"));
    List<Input> cells =
        new ArrayList<>(List.of(results.require("MsgSize"), results.require("n_iterations")));
    if (results.get("BW_average") != null) {
      headings.addAll(List.of("BW average[" + unitOf(results) + "]", "MsgRate[Mpps]"));
      cells.addAll(List.of(results.require("BW_average"), results.require("MsgRate")));
    }
    LATENCY_HEADINGS.forEach(
        (key, heading) -> {
          if (results.get(key) != null) {
            headings.add(heading);
            cells.add(results.require(key));
          }
        });
    if (cells.size() == 2) {
      throw results.error("expected BW_average, t_typical or t_avg");
    }
    List<String> row = cells.stream().map(cell -> figure(cell).toPlainString()).toList();
    return results.placing(
        () -> {
          PastedTable table = new PastedTable(String.join(" ", headings));
          table.addRow(String.join(" ", row));
          return table;
        });
  }

  /** The file does not name it, but a figure in MiB/sec is 119 times that in Gb/sec. */
  private static String unitOf(Input results) {
    double gbps =
        MeasuredPoint.gbpsOf(
            figure(results.require("MsgRate")).doubleValue(),
            figure(results.require("MsgSize")).intValue());
    return figure(results.require("BW_average")).doubleValue() > 10 * gbps ? "MiB/sec" : "Gb/sec";
  }

  private static BigDecimal figure(Input number) {
    BigDecimal amount = number.amount(Unit.NONE);
    if (amount.signum() < 0 || amount.doubleValue() > 1e14) {
      throw number.expected("a number from 0 to 1e14");
    }
    return amount.setScale(9, RoundingMode.HALF_EVEN).stripTrailingZeros();
  }
}
