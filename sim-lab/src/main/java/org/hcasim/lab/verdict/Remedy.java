package org.hcasim.lab.verdict;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keys to change together, which is expected to relieve a resource. The verdict words it without
 * trying it, and {@code advise} runs it.
 *
 * @param changes the key that relieves the resource, and then those that must move with it
 * @param words advice that no key can express, as for a Java workload; otherwise empty
 */
public record Remedy(Kind kind, List<KeyChange> changes, String words) {
  /** Who can make a change. The later ones are harder to get. */
  public enum Kind {
    /** The program: a workload's key. */
    SOFTWARE,
    /** An administrator: an option of a driver, of firmware or of a switch. */
    SETTING,
    HARDWARE,
    /** It changes how the system is measured, and not the system: a longer run, or more load. */
    MEASUREMENT
  }

  /** Empty unless {@code main} moves. Companions that need not move are left out. */
  public static Optional<Remedy> of(Kind kind, KeyChange main, List<KeyChange> companions) {
    List<KeyChange> moving =
        Stream.concat(Stream.of(main), companions.stream()).filter(KeyChange::moves).toList();
    return main.moves() ? Optional.of(new Remedy(kind, onePerPath(moving), "")) : Optional.empty();
  }

  /** The first change is the main one. Empty if there is none. */
  public static Optional<Remedy> ofAll(Kind kind, List<KeyChange> changes) {
    return changes.stream().findFirst().flatMap(first -> of(kind, first, changes));
  }

  public static Optional<Remedy> software(KeyChange main) {
    return of(Kind.SOFTWARE, main, List.of());
  }

  public static Optional<Remedy> setting(KeyChange main, KeyChange... companions) {
    return of(Kind.SETTING, main, List.of(companions));
  }

  public static Optional<Remedy> hardware(KeyChange main, KeyChange... companions) {
    return of(Kind.HARDWARE, main, List.of(companions));
  }

  public static Optional<Remedy> inWords(Kind kind, String words) {
    return Optional.of(new Remedy(kind, List.of(), words));
  }

  /** Those of the remedies that apply, in the order given. The surest comes first. */
  @SafeVarargs
  public static List<Remedy> list(Optional<Remedy>... remedies) {
    List<Remedy> present = new ArrayList<>();
    for (Optional<Remedy> remedy : remedies) {
      remedy.ifPresent(present::add);
    }
    return List.copyOf(present);
  }

  /** Both at once. Where both change a key, this one's value holds. */
  public Remedy with(Remedy other) {
    return new Remedy(
        Comparators.max(kind, other.kind),
        onePerPath(Stream.concat(changes.stream(), other.changes.stream()).toList()),
        words.isEmpty() ? other.words : words);
  }

  public boolean changes(String path) {
    return changes.stream().anyMatch(change -> change.path().equals(path));
  }

  private static List<KeyChange> onePerPath(List<KeyChange> changes) {
    Map<String, KeyChange> byPath = new LinkedHashMap<>();
    changes.forEach(change -> byPath.putIfAbsent(change.path(), change));
    return List.copyOf(byPath.values());
  }
}
