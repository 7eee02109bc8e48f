package org.hcasim.lab.nccl;

import java.math.BigDecimal;
import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;

/** Reads the JSON that nccl-tests itself writes with {@code -J}. */
final class OutputFileReader {
  private OutputFileReader() {}

  static boolean recognises(Input json) {
    return json.isObject() && json.get("nccl_version") != null;
  }

  static MeasuredTable read(Input json, String source, Nodes stated) {
    PrintedRun run = new PrintedRun();
    json.require("args").items().stream()
        .limit(1)
        .forEach(path -> run.program = TestLine.programIn(path.text()));
    json.require("env").items().stream()
        .map(Input::text)
        .filter(each -> each.matches("NCCL_\\w+=.+"))
        .forEach(run.variables::add);
    addRanks(json.require("config"), run);
    Input results = json.require("results");
    List<PrintedRow> rows =
        results.items().stream().map(OutputFileReader::row).filter(row -> row.bytes() > 0).toList();
    if (rows.isEmpty()) {
      throw results.error("there is no result of a size above 0");
    }
    return results.placing(() -> run.table(rows, source, source, stated));
  }

  /** The file lists only the first GPU of each process. */
  private static void addRanks(Input config, PrintedRun run) {
    long gpus =
        whole(config.require("nthreads"), Nodes.MAX_GPUS)
            * whole(config.require("ngpus"), Nodes.MAX_GPUS);
    if (gpus > Nodes.MAX_GPUS) {
      throw config.error("a process has at most " + Nodes.MAX_GPUS + " GPUs");
    }
    int rank = 0;
    for (Input process : config.require("devices").items()) {
      for (int gpu = 0; gpu < gpus; gpu++) {
        run.addRank(
            rank++,
            whole(process.require("group"), Integer.MAX_VALUE) == 0,
            process.require("hostname").text(),
            process.require("device_info").text().strip());
      }
    }
  }

  private static PrintedRow row(Input result) {
    Input measured = result.require("out_of_place");
    if (measured.get("cpu_time") != null) {
      throw measured.error("the time is the CPU's; run the test without -C 1");
    }
    PrintedRow row =
        new PrintedRow(
            whole(result.require("size"), TestLine.MAX_BYTES),
            whole(result.require("count"), TestLine.MAX_BYTES),
            !result.require("redop").text().equals("none"),
            !result.require("root").text().strip().equals("-1"),
            null);
    PrintedRow.Figures figures =
        new PrintedRow.Figures(
            figure(measured.require("time")),
            figure(measured.require("alg_bw")),
            figure(measured.require("bus_bw")));
    return measured.placing(() -> row.with(figures));
  }

  private static BigDecimal figure(Input number) {
    return number.amount(Unit.NONE);
  }

  private static long whole(Input number, long most) {
    return Params.wholeAmount(number, Unit.NONE, 0, most);
  }
}
