package org.hcasim.lab.laws.draw;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A small, valid scenario that follows from a seed. Each topic's keys are drawn by one class of
 * this package, so a new key is a line in the class of its topic.
 *
 * @param files the text of each file that the scenario names, by its name
 */
public record RandomScenario(ObjectNode json, ImmutableMap<String, String> files) {
  /** Draws the keys that users commonly set, on adapters that are close to the built-in ones. */
  public static RandomScenario of(long seed) {
    return finished(draw(draft(seed)));
  }

  /** The same scenario, to which any of the other keys may be added. */
  public static RandomScenario withAnyKey(long seed) {
    Draft draft = draw(draft(seed));
    MemoryKeys.placeExchange(draft);
    ExchangeWorkloads.varySteps(draft);
    ProfileKeys.draw(draft);
    SwitchKeys.draw(draft);
    return finished(draft);
  }

  public static RandomScenario of(long seed, Conditions conditions) {
    return finished(draw(new Draft(seed, new Dice(seed), conditions)));
  }

  /** Writes the files that the scenario names into the folder from which it will be run. */
  public void writeFiles(Path folder) {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<String, String> file : files.entrySet()) {
        Files.writeString(folder.resolve(file.getKey()), file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Draft draft(long seed) {
    Dice dice = new Dice(seed);
    return new Draft(
        seed,
        dice,
        dice.pick(Conditions.ORDINARY, Conditions.ORDINARY, Conditions.STEADY, Conditions.HARSH));
  }

  private static Draft draw(Draft draft) {
    draft.top.set("seed", draft.seed);
    if (draft.isHarsh() ? !draft.dice.oneIn(4) : draft.dice.oneIn(12)) {
      draft.top.set("verify_data", true);
    }
    HostKeys.draw(draft);
    FabricKeys.draw(draft);
    TopologyKeys.draw(draft);
    int workloads = draft.isSteady() ? 1 : draft.dice.pick(1, 1, 1, 2, 3);
    for (int i = 0; i < workloads; i++) {
      WorkloadDraft workload = new WorkloadDraft(draft, "w" + i);
      PatternKeys.draw(workload);
      MessageKeys.draw(workload);
      PostingKeys.draw(workload);
      MemoryKeys.draw(workload);
      CompletionKeys.draw(workload);
      TransportKeys.draw(workload);
      ReceiverKeys.draw(workload);
      PaceKeys.draw(workload);
      MemoryKeys.place(workload);
    }
    FaultKeys.draw(draft);
    ExchangeWorkloads.draw(draft);
    FabricKeys.drawWatch(draft);
    return draft;
  }

  private static RandomScenario finished(Draft draft) {
    return new RandomScenario(draft.top.json, ImmutableMap.copyOf(draft.files));
  }
}
