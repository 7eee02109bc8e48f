package org.hcasim.lab.laws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.laws.draw.RandomScenario;

/** A range of seeds held to the laws. {@code bench/laws} runs {@link #main}. */
public final class Survey {
  static final ImmutableList<Law> LAWS =
      ImmutableList.of(
          new WireLaw(),
          new BusLaw(),
          new CpuLaw(),
          new LatencyLaw(),
          new StageLaw(),
          new LittleLaw(),
          new MessageLaw(),
          new ByteLaw(),
          new QueueLaw(),
          new DeliveryLaw(),
          new BystanderLaw(),
          new KeyOrderLaw(),
          new WarmupLaw(),
          new NoEffectLaw(),
          new ExchangeLaw(),
          new OffloadLaw(),
          new PartitionLaw());

  /** Where failing scenarios are saved, beside the traces that they name. */
  static final Path FOLDER = Checkout.path("sim-lab/target/laws");

  private final List<Law> laws;
  private final int count;
  private final Map<String, Integer> applied = new HashMap<>();

  /** The seeds that break each rule of each law. */
  private final Map<String, Map<String, SortedSet<Long>>> broken = new HashMap<>();

  Survey(List<Law> laws, long firstSeed, int count) {
    this.laws = laws;
    this.count = count;
    LongStream.range(firstSeed, firstSeed + count).parallel().forEach(this::run);
  }

  /** Takes a count of scenarios, the first seed, and the names of laws if not all are wanted. */
  public static void main(String[] args) {
    List<String> names = List.of(args).subList(2, args.length);
    List<Law> laws =
        LAWS.stream().filter(law -> names.isEmpty() || names.contains(law.name())).toList();
    if (laws.size() < names.size()) {
      System.err.println("The laws are " + LAWS.stream().map(Law::name).toList());
      System.exit(2);
    }
    Survey survey = new Survey(laws, Long.parseLong(args[1]), Integer.parseInt(args[0]));
    List<String> reported =
        Stream.concat(Stream.of(Trial.RUNS), laws.stream().map(Law::name)).toList();
    reported.forEach(law -> survey.failures(law).forEach(System.out::println));
    for (String law : reported) {
      System.out.printf(
          Locale.ROOT,
          "%-13s applied to %5.1f%% of %d scenarios, and failed on %d%n",
          law,
          100 * survey.share(law),
          survey.count,
          survey.rules(law).values().stream().flatMap(Set::stream).distinct().count());
    }
    System.exit(survey.broken.isEmpty() ? 0 : 1);
  }

  double share(String law) {
    return applied.getOrDefault(law, 0) / (double) count;
  }

  /** For each rule that was broken, the seeds and the first one's scenario, made small. */
  List<String> failures(String law) {
    return rules(law).entrySet().stream()
        .map(rule -> describe(law, rule.getKey(), rule.getValue()))
        .toList();
  }

  private Map<String, SortedSet<Long>> rules(String law) {
    return broken.getOrDefault(law, Map.of());
  }

  private void run(long seed) {
    RandomScenario scenario = RandomScenario.withAnyKey(seed);
    scenario.writeFiles(FOLDER);
    new Trial(scenario.json(), FOLDER, laws)
        .found.forEach((law, checks) -> tally(seed, law, checks));
  }

  private synchronized void tally(long seed, String law, Checks checks) {
    applied.merge(law, checks.applied ? 1 : 0, Integer::sum);
    for (Checks.Breach breach : checks.breaches) {
      broken
          .computeIfAbsent(law, unused -> new TreeMap<>())
          .computeIfAbsent(breach.rule(), unused -> new TreeSet<>())
          .add(seed);
    }
  }

  private String describe(String law, String rule, SortedSet<Long> seeds) {
    List<Law> only = laws.stream().filter(each -> each.name().equals(law)).toList();
    ObjectNode scenario = RandomScenario.withAnyKey(seeds.first()).json();
    // Taking a key out can cause a refusal of its own.
    if (!rule.equals(Trial.NOT_REFUSED)) {
      scenario = Shrinker.shrink(scenario, each -> new Trial(each, FOLDER, only).breaks(law, rule));
    }
    Path file = FOLDER.resolve(seeds.first() + "-" + rule.replaceAll("\\W+", "-") + ".json");
    try {
      Files.writeString(file, scenario.toPrettyString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String detail =
        new Trial(scenario, FOLDER, only)
            .found.get(law).breaches.stream()
                .filter(breach -> breach.rule().equals(rule))
                .map(Checks.Breach::detail)
                .findFirst()
                .orElse("it held when run again");
    return String.format(
        Locale.ROOT,
        "%s: \"%s\" fails on %d seeds, first %s%n  %s%n  hcasim run %s%n  %s%n",
        law,
        rule,
        seeds.size(),
        seeds.stream().limit(5).toList(),
        detail,
        file,
        scenario);
  }
}
