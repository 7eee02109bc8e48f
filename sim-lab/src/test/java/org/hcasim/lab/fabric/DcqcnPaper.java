package org.hcasim.lab.fabric;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.hcasim.lab.workload.Runs.example;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.hcasim.fabric.report.WatchedLink;
import org.hcasim.lab.fabric.PublishedDcqcn.Marking;
import org.hcasim.lab.fabric.PublishedDcqcn.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;

/** Prints the predictions for the DCQCN paper's experiments, for {@code docs/accuracy.md}. */
public final class DcqcnPaper {
  /** A packet of 1,024 bytes on the wire. */
  private static final double PACKET_BITS = 1106 * 8;

  private static final int PFC_SEEDS = 31;
  private static final int DCQCN_SEEDS = 9;

  private DcqcnPaper() {}

  public static void main(String[] args) {
    System.out.println(
        "Incast: Gb/s on the wire; queue's median, 95th percentile and peak in KB; marks, and the fluid model's");
    for (int senders : new int[] {1, 2, 3, 4, 6, 8, 12, 16, 19, 20}) {
      printIncast(senders);
    }
    printIncast(20, "fabric.ecn.pmax=0.1");
    printIncast(20, "fabric.dcqcn.additive_increase=5Mbps", "fabric.dcqcn.hyper_increase=5Mbps");
    printIncast(20, "fabric.dcqcn.clamp_target=false");

    System.out.println("The paper's algorithm alone, in the same columns");
    for (int senders : new int[] {2, 3, 4, 8, 16, 19, 20}) {
      for (Marking marking : Marking.values()) {
        printRow(senders, PublishedDcqcn.incast(senders, marking, 1), marking.name());
      }
    }

    System.out.println("Gb/s of payload over seeds: least, median, most");
    for (boolean dcqcn : new boolean[] {false, true}) {
      String with = dcqcn ? "DCQCN: " : "PFC only: ";
      // ECMP hashes differently with each seed.
      int seeds = dcqcn ? DCQCN_SEEDS : PFC_SEEDS;
      UnaryOperator<ScenarioSource> setup = dcqcn ? source -> source : DcqcnPaper::pfcOnly;
      List<Result> fair = overSeeds(setup.apply(example("dcqcn-unfairness")), seeds);
      print(with + "near sender", fair, run -> run.number("workloads.near.gbps"));
      print(with + "fastest far sender", fair, run -> run.number("workloads.far.flows.gbps.max"));
      print(with + "slowest far sender", fair, run -> run.number("workloads.far.flows.gbps.min"));
      ScenarioSource victim = setup.apply(example("dcqcn-victim"));
      print(
          with + "victim of 4",
          overSeeds(victim.with("workloads.others", "null"), seeds),
          DcqcnPaper::victimGbps);
      print(with + "victim of 4 and 2", overSeeds(victim, seeds), DcqcnPaper::victimGbps);
    }
    printVictimSteps();
  }

  /** The victim's rate takes a few values only, so its median depends on how often each comes. */
  private static void printVictimSteps() {
    ScenarioSource source = pfcOnly(example("dcqcn-victim")).with("workloads.*.duration", "9ms");
    System.out.println(
        "PFC only: victim of 4 and 2, seeds of 201 at each rate: "
            + overSeeds(source, 201).stream()
                .map(run -> Math.round(10 * victimGbps(run)) / 10.0)
                .collect(groupingBy(gbps -> gbps, TreeMap::new, counting())));
  }

  static List<Result> overSeeds(ScenarioSource source, int seeds) {
    return IntStream.rangeClosed(1, seeds)
        .mapToObj(seed -> Runs.run(source, "seed=" + seed))
        .toList();
  }

  /** Without DCQCN a run is steady much sooner. */
  static ScenarioSource pfcOnly(ScenarioSource source) {
    return source.withAll(
        List.of(
            "fabric.congestion_control=none",
            "workloads.*.warmup=3ms",
            "workloads.*.duration=20ms"));
  }

  static double victimGbps(Result run) {
    return run.number("workloads.victim.gbps");
  }

  /** The share of the packets after the warm-up that the full link marked. */
  static double markedShare(Result incast) {
    WatchedLink link = incast.fields().fabric().watched().get(0);
    double fromNs = incast.number("simulated_ns") - incast.number("workloads.incast.duration_ns");
    long marks =
        link.series().stream()
            .filter(each -> each.timeNs() > fromNs)
            .mapToLong(each -> each.marks())
            .sum();
    return marks * PACKET_BITS / (link.gbps() * incast.number("workloads.incast.duration_ns"));
  }

  /**
   * The marks at the fixed point of the paper's fluid model, without its byte counter. If x is the
   * chance of a CNP in a timer period, then x^3 = (increase / rate) (1 - x)^5.
   */
  static double fluidMarkedShare(int senders) {
    double rate = 40e9 / senders;
    double x = 0;
    for (int i = 0; i < 100; i++) {
      x = Math.cbrt(40e6 / rate * Math.pow(1 - x, 5));
    }
    return -Math.log(1 - x) / (55e-6 * rate / PACKET_BITS);
  }

  private static void printIncast(int senders, String... settings) {
    Result run =
        Runs.run(example("dcqcn-incast").with("hosts.sender.count", "" + senders), settings);
    WatchedLink link = run.fields().fabric().watched().get(0);
    printRow(
        senders,
        new Outcome(
            link.gbps(), link.p50Bytes(), link.p95Bytes(), link.peakBytes(), markedShare(run)),
        settings.length > 0
            ? String.join(" ", settings)
            : senders == 1 ? "" : "%.2f%%".formatted(100 * fluidMarkedShare(senders)));
  }

  private static void printRow(int senders, Outcome outcome, String note) {
    System.out.printf(
        "%2d:1  %5.2f  %3.0f %3.0f %3.0f  %5.2f%%  %s%n",
        senders,
        outcome.gbps(),
        outcome.p50Bytes() / 1e3,
        outcome.p95Bytes() / 1e3,
        outcome.peakBytes() / 1e3,
        100 * outcome.markedShare(),
        note);
  }

  private static void print(String what, List<Result> runs, ToDoubleFunction<Result> figure) {
    double[] values = runs.stream().mapToDouble(figure).sorted().toArray();
    System.out.printf(
        "%-32s %5.2f %5.2f %5.2f%n",
        what, values[0], Quantiles.median().compute(values), values[values.length - 1]);
  }
}
